import { readFileSync, statSync } from "node:fs";
import { basename, extname, resolve, sep } from "node:path";
import type { TaskFile } from "../core/agent/content.ts";
import { messageOf, TeamError } from "../core/errors.ts";
import { mediaTypeOf } from "../core/text/media-types.ts";
import { folded } from "../services/files/file-store.ts";

/** Base64 makes this a third larger, which still fits an agent's limit on a request. */
const MAX_ATTACHED_BYTES = 45_000_000;

/** Each path's last step. Those that would clash keep their folders, from where the paths part. */
function namesOf(paths: readonly string[]): string[] {
  const counts = new Map<string, number>();
  const keyOf = (path: string): string => folded(basename(path));
  for (const path of paths) counts.set(keyOf(path), (counts.get(keyOf(path)) ?? 0) + 1);
  const clashes = (path: string): boolean => counts.get(keyOf(path)) !== 1;
  const folders = paths.filter(clashes).map((path) => path.split(sep).slice(0, -1));
  const [first = []] = folders;
  const parting = first.findIndex((step, depth) => folders.some((steps) => steps[depth] !== step));
  const shared = parting === -1 ? first.length : parting;
  return paths.map((path) => (clashes(path) ? path.split(sep).slice(shared).join("/") : basename(path)));
}

/** Numbers the names that differ only in case or Unicode form, which many file systems take for one. */
function distinct(names: readonly string[]): string[] {
  const given = new Set(names.map(folded));
  const lastNumbers = new Map<string, number>();
  return names.map((name) => {
    let number = lastNumbers.get(folded(name)) ?? 0;
    const extension = extname(name);
    const numbered = (): string => `${name.slice(0, name.length - extension.length)}-${number}${extension}`;
    do number += 1;
    while (number > 1 && given.has(folded(numbered())));
    lastNumbers.set(folded(name), number);
    return number === 1 ? name : numbered();
  });
}

/** A file that is named twice is attached once. */
export function readAttachments(paths: readonly string[]): TaskFile[] {
  const files = new Map<string, { path: string; bytes: Buffer }>();
  let total = 0;
  for (const path of paths) {
    try {
      const stats = statSync(path, { bigint: true });
      const identity = `${stats.dev} ${stats.ino} ${folded(basename(path))}`;
      if (files.has(identity)) continue;
      total += Number(stats.size);
      if (!stats.isFile()) throw new Error("it is not a file");
      if (total > MAX_ATTACHED_BYTES)
        throw new Error(`a request takes at most ${MAX_ATTACHED_BYTES / 1e6} MB of files`);
      files.set(identity, { path: resolve(path), bytes: readFileSync(path) });
    } catch (error) {
      throw new TeamError("usage", `${path} cannot be attached: ${messageOf(error)}.`, {
        hint: "Check the path and the file's size.",
      });
    }
  }
  const names = distinct(namesOf([...files.values()].map(({ path }) => path)));
  return [...files.values()].map(({ path, bytes }, index) => ({
    name: names[index] ?? path,
    mediaType: mediaTypeOf(path),
    bytes,
  }));
}
