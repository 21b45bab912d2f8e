import { realpath } from "node:fs/promises";
import { relative } from "node:path";
import type { Documents, ListedDocument } from "../../core/agent/define-agent.ts";
import { TeamError } from "../../core/errors.ts";
import { ignore } from "../../core/waiting.ts";
import type { Folder } from "../../documents/folder.ts";
import { type Entry, SHARED } from "../../documents/index/entry.ts";
import type { Library } from "../../documents/library.ts";
import type { Readers } from "../permissions/options.ts";
import { audiencesUnder, isReadableIn, readableBy } from "../permissions/readers.ts";
import { loadDocument, placeOf, removeDocument, saveDocument } from "./folder-files.ts";
import { WORDS } from "./words.ts";

/** A listing waits this long for changed files to be read, and then shows them as pending. */
const LISTING_WAIT_MS = 1000;

function stateOf(entry: Entry | undefined): Pick<ListedDocument, "state" | "problem"> {
  if (!entry) return { state: "pending" };
  return { state: entry.passages > 0 ? "indexed" : "unreadable", problem: entry.problem ?? undefined };
}

/** The agent's folder, as `index` and the console see it. */
export function documentsOf(
  agent: string,
  library: Library,
  folder: Folder | undefined,
  readers: Readers | undefined,
): Documents {
  const { indexer } = library;
  const audienceOf = audiencesUnder(readers);

  async function changeable(name: string, groups: readonly string[]): Promise<{ folder: Folder; path: string }> {
    if (!folder)
      throw new TeamError("invalid_params", `${agent} has no folder.`, { hint: `Set agents.${agent}.folder.` });
    const isReadable = readableBy(readers, groups);
    // The name is tried before the disk, so that the refusal does not tell what is there.
    const path = isReadable(name) && (await placeOf(folder, name));
    if (path && (await isReadableIn(folder.path, relative(await realpath(folder.path), path), isReadable)))
      return { folder, path };
    const hint = "Choose another name, or ask an admin who is in one of them.";
    throw new TeamError("forbidden", `${name} is for groups that you are not in.`, { hint });
  }

  return {
    async index(onProgress) {
      const { files, changed, problems } = await indexer.sync(onProgress);
      const warnings = [
        ...library.embeddingProblems.map(WORDS.en.byWordsAlone),
        ...problems.map(({ message }) => message),
      ];
      return { files: files.length, changed: changed.length, warnings };
    },
    async list(groups) {
      const late = AbortSignal.timeout(LISTING_WAIT_MS);
      await indexer.refresh(late, ignore).catch((error: unknown) => late.aborted || Promise.reject(error));
      const isReadable = readableBy(readers, groups);
      const entries = new Map((await library.index.entries(SHARED)).map((entry) => [entry.name, entry]));
      return [...indexer.files.values()]
        .filter(({ name }) => library.shows(name, isReadable))
        .map(({ name, target, size, modifiedAt }) => ({
          name,
          size,
          modifiedAt,
          readers: audienceOf([name, target]),
          ...stateOf(indexer.pending.has(name) ? undefined : entries.get(name)),
        }));
    },
    async add(file, groups, { replace = false, more = false } = {}) {
      const place = await changeable(file.name, groups);
      await saveDocument(place.folder, place.path, file, replace);
      // A pass lists the whole folder, so one for each file would take the square of their number.
      if (more) indexer.expire();
      else await indexer.sync();
    },
    async remove(name, groups) {
      await removeDocument((await changeable(name, groups)).path, name);
      await indexer.sync();
    },
    async read(name, groups) {
      const isAllowed = folder && (await isReadableIn(folder.path, name, readableBy(readers, groups)));
      return isAllowed ? loadDocument(folder, name) : undefined;
    },
  };
}
