import { readFile } from "node:fs/promises";
import { TeamError } from "../core/errors.ts";
import { causeOf, type Folder, type FolderFile, listFolder } from "./folder.ts";
import { formatOf } from "./format.ts";
import { type DocumentIndex, type Entry, SHARED } from "./index/document-index.ts";
import { digestOf, INDEX_VERSION, problemOf, putDocument, tryReading } from "./indexing.ts";
import { READERS } from "./read.ts";

export type OnProgress = (progress: { done: number; total: number; file: string }) => void;

export interface SyncReport {
  files: number;
  /** The names of the files that were added, changed or removed. */
  changed: string[];
  warnings: string[];
}

async function bytesOf({ name, path, size }: FolderFile): Promise<Uint8Array | TeamError> {
  try {
    formatOf({ name }, size);
    return await readFile(path);
  } catch (error) {
    const known = error instanceof TeamError;
    const message = `${name} cannot be read: ${known ? error.message : causeOf(error)}.`;
    return new TeamError("document_unreadable", message, known ? { hint: error.hint } : { transient: true });
  }
}

/**
 * Makes the index agree with a folder. Each file is replaced in one transaction, under the stamp that it had
 * before it was read. So any number of processes may do this at once, and a stale write is corrected next time.
 */
export function folderSync(
  index: DocumentIndex,
  folder: Folder,
): (signal: AbortSignal, onProgress?: OnProgress) => Promise<SyncReport> {
  /** What this process has checked, where the stored stamp is another machine's or stands for "try again". */
  const checked = new Map<string, string>();

  /** Gives the file's problem, or undefined if its entry stands as it is. */
  async function update(
    file: FolderFile,
    known: Entry | undefined,
    signal: AbortSignal,
  ): Promise<string | null | undefined> {
    const bytes = await bytesOf(file);
    const entry = { name: file.name, stamp: file.stamp, digest: bytes instanceof TeamError ? "" : digestOf(bytes) };
    checked.set(file.name, `${file.stamp} ${entry.digest}`);
    if (known?.digest === entry.digest && known.passages > 0) return void (await index.restamp(SHARED, entry));
    const read = bytes instanceof TeamError ? bytes : await tryReading({ name: file.name, bytes }, signal);
    if (!(read instanceof TeamError)) return putDocument(index, SHARED, entry, read);
    const problem = problemOf(read);
    const curable = read.transient || read.code === "package_missing";
    await index.put(SHARED, { ...entry, problem, ...(curable && { stamp: "" }) }, []);
    return problem === known?.problem ? undefined : problem;
  }

  return async (signal, onProgress) => {
    // The index is read first, so that a file which another process adds meanwhile is not taken for a deleted one.
    const entries = new Map((await index.entries(SHARED)).map((entry) => [entry.name, entry]));
    const listing = await listFolder(folder);
    const files = listing.files.map((file) => ({ ...file, stamp: `${INDEX_VERSION}:${file.stamp}` }));
    const problems = new Map(files.map(({ name }) => [name, entries.get(name)?.problem]));
    const changed = [...entries.keys()].filter((name) => !problems.has(name));
    for (const name of changed) await index.remove(SHARED, name);

    const stale = files.filter(({ name, stamp }) => {
      const known = entries.get(name);
      return known?.stamp !== stamp && checked.get(name) !== `${stamp} ${known?.digest}`;
    });
    const queue = stale.values();
    let done = 0;
    const lanes = Array.from({ length: READERS + 1 }, async () => {
      for (const file of queue) {
        signal.throwIfAborted();
        const problem = await update(file, entries.get(file.name), signal);
        if (problem !== undefined) {
          problems.set(file.name, problem);
          changed.push(file.name);
        }
        done += 1;
        onProgress?.({ done, total: stale.length, file: file.name });
      }
    });
    for (const lane of await Promise.allSettled(lanes)) if (lane.status === "rejected") throw lane.reason;
    const warnings = [...listing.warnings.sort(), ...[...problems.values()].flatMap((problem) => problem ?? [])];
    return { files: files.length, changed, warnings };
  };
}
