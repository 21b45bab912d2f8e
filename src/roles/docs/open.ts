import { join, resolve } from "node:path";
import type { Agent } from "../../core/agent/agent.ts";
import type { AgentContext } from "../../core/agent/context.ts";
import type { Documents, Erasable, Erased, Viewer } from "../../core/agent/define-agent.ts";
import { messageOf } from "../../core/errors.ts";
import type { Json } from "../../core/json.ts";
import { SHARED } from "../../documents/index/entry.ts";
import { openIndex } from "../../documents/index/open.ts";
import { upgrade } from "../../documents/indexing.ts";
import { Library } from "../../documents/library.ts";
import { readableBy } from "../permissions/readers.ts";
import { docsAgent } from "./agent.ts";
import { documentsOf } from "./documents.ts";
import { embedderOf } from "./embedder.ts";
import type { Options } from "./options.ts";
import { erasableIn, expireAttachments, removeCopies } from "./removal.ts";

const EXPIRY_INTERVAL_MS = 60_000;

interface Docs {
  agent: Agent;
  documents: Documents;
  erasable(erased: Erased): Promise<Erasable>;
  status(viewer: Viewer): Promise<Json>;
  close(): Promise<void>;
}

export async function openDocs(options: Options, context: AgentContext): Promise<Docs> {
  const { team, name, dir, dataDir, databaseUrl, privateFiles } = context;
  const { readers, ocr } = options;
  const folder = options.folder === undefined ? undefined : { path: resolve(dir, options.folder), privateFiles, ocr };
  const embedder = options.embeddings && embedderOf(options.embeddings, context);
  const index = await openIndex({ team, name, dataDir, store: databaseUrl }, embedder !== undefined);
  const library = new Library(index, { folder, embedder, tablesDir: join(dataDir, "tables") });
  await removeCopies(library, privateFiles.paths);
  await upgrade(index);
  const expire = (): Promise<void> =>
    expireAttachments(library, context).catch((error) =>
      context.log("warn", "Old attachments were not removed", { error: messageOf(error) }),
    );
  await expire();
  const timer = setInterval(expire, EXPIRY_INTERVAL_MS).unref();

  return {
    agent: docsAgent(library, context.download, options),
    documents: documentsOf(name, library, folder, readers),
    erasable: (erased) => erasableIn(library, erased),
    async status({ groups, isAdmin }) {
      const isReadable = readableBy(readers, groups);
      const entries = (await index.entries(SHARED)).filter((entry) => library.shows(entry.name, isReadable));
      return {
        files: entries.filter(({ passages }) => passages > 0).length,
        passages: entries.reduce((sum, { passages }) => sum + passages, 0),
        warnings: isAdmin ? entries.flatMap(({ problem }) => problem ?? []).sort() : [],
      };
    },
    close() {
      clearInterval(timer);
      return library.close();
    },
  };
}
