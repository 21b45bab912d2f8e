import { join, resolve } from "node:path";
import type { Agent } from "../../core/agent/agent.ts";
import type { AgentContext } from "../../core/agent/context.ts";
import type { Documents, Erasable, Erased, Viewer } from "../../core/agent/define-agent.ts";
import { messageOf, TeamError } from "../../core/errors.ts";
import type { Json } from "../../core/json.ts";
import { SHARED } from "../../documents/index/entry.ts";
import { openIndex } from "../../documents/index/open.ts";
import { upgrade } from "../../documents/indexing.ts";
import { Library } from "../../documents/library.ts";
import { isReadableIn, readableBy } from "../permissions/readers.ts";
import { docsAgent } from "./agent.ts";
import { erasableIn, expireAttachments, removeCopies } from "./attachments.ts";
import { embedderOf } from "./embedder.ts";
import { loadDocument, saveDocument } from "./folder-files.ts";
import type { Options } from "./options.ts";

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
  const mayRead = async (file: string, groups: readonly string[]): Promise<boolean> =>
    folder !== undefined && isReadableIn(folder.path, file, readableBy(readers, groups));

  return {
    agent: docsAgent(library, context.download, options),
    documents: {
      async index(onProgress) {
        const { files, changed, problems } = await library.indexer.sync(onProgress);
        const warnings = [...library.embeddingProblems, ...problems.map(({ message }) => message)];
        return { files: files.length, changed: changed.length, warnings };
      },
      async add(file, groups) {
        if (!folder)
          throw new TeamError("invalid_params", `${name} has no folder.`, { hint: `Set agents.${name}.folder.` });
        if (!(await mayRead(file.name, groups))) {
          const hint = "Rename the file, or have a member of its `readers` upload it.";
          throw new TeamError("invalid_params", `You could not read a document named ${file.name}.`, { hint });
        }
        await saveDocument(folder, file);
        await library.indexer.sync();
      },
      read: async (file, groups) => (folder && (await mayRead(file, groups)) ? loadDocument(folder, file) : undefined),
    },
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
