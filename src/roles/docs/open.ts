import { resolve } from "node:path";
import type { Agent } from "../../core/agent/agent.ts";
import type { AgentContext } from "../../core/agent/context.ts";
import type { Documents } from "../../core/agent/define-agent.ts";
import { messageOf, TeamError } from "../../core/errors.ts";
import type { Json } from "../../core/json.ts";
import { SHARED } from "../../documents/index/document-index.ts";
import { openIndex } from "../../documents/index/open.ts";
import { Library } from "../../documents/library.ts";
import { docsAgent } from "./agent.ts";
import { expireAttachments, removeCopies } from "./attachments.ts";
import { embedderOf } from "./embedder.ts";
import { loadDocument, saveDocument } from "./folder-files.ts";
import type { Options } from "./options.ts";

const EXPIRY_INTERVAL_MS = 3_600_000;

interface Docs {
  agent: Agent;
  documents: Documents;
  status(): Promise<Json>;
  close(): Promise<void>;
}

export async function openDocs(options: Options, context: AgentContext): Promise<Docs> {
  const { team, name, dir, dataDir, databaseUrl, privateFiles } = context;
  const folder = options.folder === undefined ? undefined : { path: resolve(dir, options.folder), privateFiles };
  const embedder = options.embeddings && embedderOf(options.embeddings, context);
  const index = await openIndex({ team, name, dataDir, store: databaseUrl }, embedder !== undefined);
  const library = new Library(index, folder, embedder);
  await removeCopies(index, privateFiles.paths);
  const expire = (): Promise<void> =>
    expireAttachments(index, context.keepMs).catch((error) =>
      context.log("warn", "Old attachments were not removed", { error: messageOf(error) }),
    );
  await expire();
  const timer = setInterval(expire, EXPIRY_INTERVAL_MS).unref();

  return {
    agent: docsAgent(library, context.download, options.instruction),
    documents: {
      async index(onProgress) {
        const { files, changed, warnings } = await library.sync(onProgress);
        return { files, changed: changed.length, warnings };
      },
      async add(file) {
        if (!folder)
          throw new TeamError("invalid_params", `${name} has no folder.`, { hint: `Set agents.${name}.folder.` });
        await saveDocument(folder, file);
        await library.sync();
      },
      read: async (file) => folder && loadDocument(folder, file),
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
