import { readFile } from "node:fs/promises";
import { problemOf, TeamError } from "../core/errors.ts";
import { sha256 } from "../core/ids.ts";
import { causeOf, type Folder, type FolderFile, listFolder, type Problem } from "./folder.ts";
import { formatOf } from "./format.ts";
import type { DocumentIndex } from "./index/document-index.ts";
import { type Entry, SHARED } from "./index/entry.ts";
import { indexFile, readingOf } from "./indexing.ts";
import { isUnreadable, naming, PARALLEL_READS } from "./read.ts";

export interface SyncReport {
  files: FolderFile[];
  /** The names of the files that were added, changed or removed. */
  changed: string[];
  problems: Problem[];
}

export interface SyncWatcher {
  /** Called once the folder is listed, with the files that may have to be read. */
  listed(files: FolderFile[], stale: FolderFile[]): void;
  done(file: FolderFile): void;
}

async function bytesOf(file: FolderFile, ocr: Folder["ocr"]): Promise<Uint8Array> {
  try {
    formatOf({ name: file.name, ocr }, file.size);
    return await readFile(file.path);
  } catch (error) {
    const failure = new TeamError("document_unreadable", causeOf(error), { transient: true });
    throw naming(file, error instanceof TeamError ? error : failure);
  }
}

/**
 * Makes the index agree with a folder. Each file is replaced at once, under the stamp that it had before it was
 * read. So any number of processes may do this together, and a pass that is cut off loses only the files in hand.
 */
export function folderSync(
  index: DocumentIndex,
  folder: Folder,
): (signal: AbortSignal, watcher: SyncWatcher) => Promise<SyncReport> {
  const { ocr } = folder;
  const reading = readingOf(ocr);
  /** What this process has checked, where the stored stamp is another machine's or stands for "try again". */
  const checked = new Map<string, string>();

  /** Gives the file's problem, or undefined if its entry stands as it is. */
  async function update(
    file: FolderFile,
    known: Entry | undefined,
    signal: AbortSignal,
  ): Promise<string | null | undefined> {
    const { name, stamp } = file;
    let digest = "";
    try {
      const bytes = await bytesOf(file, ocr);
      digest = sha256(bytes);
      if (known?.digest === digest && known.reading === reading && known.passages > 0)
        return void (await index.restamp(known, stamp));
      return (await indexFile(index, { scope: SHARED, stamp }, { name, bytes, ocr }, signal)).problem;
    } catch (error) {
      if (!isUnreadable(error) || signal.aborted) throw error;
      const problem = problemOf(error);
      const isCurable = error.transient || error.code === "package_missing";
      const entry = { scope: SHARED, name, stamp: isCurable ? "" : stamp, digest, reading };
      await index.put(async () => ({ ...entry, problem, passages: 0, profile: {} }));
      return problem === known?.problem ? undefined : problem;
    } finally {
      checked.set(name, `${stamp} ${digest}`);
    }
  }

  return async (signal, watcher) => {
    // The index is read first, so that a file which another process adds meanwhile is not taken for a deleted one.
    const entries = new Map((await index.entries(SHARED)).map((entry) => [entry.name, entry]));
    const { files, problems: skipped } = await listFolder(folder);
    const problems = new Map(files.map(({ name }) => [name, entries.get(name)?.problem]));
    const gone = [...entries.values()].filter(({ name }) => !problems.has(name));
    const stale = files.filter(({ name, stamp }) => {
      const known = entries.get(name);
      if (known?.reading !== reading) return true;
      return known.stamp !== stamp && checked.get(name) !== `${stamp} ${known.digest}`;
    });
    watcher.listed(files, stale);
    await index.remove(gone);

    const changed = gone.map(({ name }) => name);
    const queue = stale.values();
    const lanes = Array.from({ length: PARALLEL_READS }, async () => {
      for (const file of queue) {
        signal.throwIfAborted();
        const problem = await update(file, entries.get(file.name), signal);
        if (problem !== undefined) {
          problems.set(file.name, problem);
          changed.push(file.name);
        }
        watcher.done(file);
      }
    });
    for (const lane of await Promise.allSettled(lanes)) if (lane.status === "rejected") throw lane.reason;
    const unread = [...problems].flatMap(([name, message]) => (message ? [{ name, message }] : []));
    return { files, changed, problems: [...skipped, ...unread] };
  };
}
