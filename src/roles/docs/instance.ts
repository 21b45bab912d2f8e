import { resolve } from "node:path";
import { messageOf, TeamError } from "../../core/errors.ts";
import { SHARED } from "../../documents/index/document-index.ts";
import { openIndex } from "../../documents/index/open.ts";
import { Library } from "../../documents/library.ts";
import type { RoleContext, RoleInstance } from "../role.ts";
import { docsAgent } from "./agent.ts";
import { expireAttachments, removeCopies } from "./attachments.ts";
import { embedderOf } from "./embedder.ts";
import type { Options } from "./options.ts";
import { saveDocument } from "./upload.ts";

const EXPIRY_INTERVAL_MS = 3_600_000;

export async function docsInstance(options: Options, { slice, dataDir, logger }: RoleContext): Promise<RoleInstance> {
  const { team, name, shared } = slice;
  const folder = options.folder === undefined ? undefined : resolve(slice.dir, options.folder);
  const embedder = options.embeddings && embedderOf(options.embeddings, slice);
  const index = await openIndex({ team, name, dataDir, store: shared.store }, embedder !== undefined);
  const library = new Library(index, folder === undefined ? undefined : { path: folder, team: slice }, embedder);
  await removeCopies(index, slice.privateFiles);
  const expire = (): Promise<void> =>
    expireAttachments(index, shared.keep.age).catch((error) =>
      logger("warn", "Old attachments were not removed", { error: messageOf(error) }),
    );
  await expire();
  const timer = setInterval(expire, EXPIRY_INTERVAL_MS).unref();

  return {
    agent: docsAgent(library, shared.allow_private, options.instruction),
    async index(onProgress) {
      const { files, changed, warnings } = await library.sync(onProgress);
      return { files, changed: changed.length, warnings };
    },
    async upload(file) {
      if (!folder)
        throw new TeamError("invalid_params", `${name} has no folder.`, { hint: `Set agents.${name}.folder.` });
      await saveDocument(folder, file);
      await library.sync();
    },
    async status() {
      const entries = await index.entries(SHARED);
      return {
        files: entries.filter(({ passages }) => passages > 0).length,
        passages: entries.reduce((sum, { passages }) => sum + passages, 0),
        warnings: entries.flatMap(({ problem }) => problem ?? []).sort(),
      };
    },
    close() {
      clearInterval(timer);
      return library.close();
    },
  };
}
