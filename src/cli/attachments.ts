import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import type { TaskFile } from "../core/content.ts";
import { messageOf, TeamError } from "../core/errors.ts";
import { mediaTypeOf } from "../core/media-types.ts";

/** Base64 makes this a third larger, which still fits an agent's limit on a request. */
const MAX_ATTACHED_BYTES = 45_000_000;

export function readAttachments(paths: readonly string[]): TaskFile[] {
  let total = 0;
  return paths.map((path) => {
    try {
      const stats = statSync(path);
      total += stats.size;
      if (!stats.isFile()) throw new Error("it is not a file");
      if (total > MAX_ATTACHED_BYTES)
        throw new Error(`a request takes at most ${MAX_ATTACHED_BYTES / 1e6} MB of files`);
      return { name: basename(path), mediaType: mediaTypeOf(path), bytes: readFileSync(path) };
    } catch (error) {
      throw new TeamError("usage", `${path} cannot be attached: ${messageOf(error)}.`, {
        hint: "Check the path and the file's size.",
      });
    }
  });
}
