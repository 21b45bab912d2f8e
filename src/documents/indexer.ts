/** Keeps the folder's part of the index fresh, and knows which of its files can be asked about now. */

import { setTimeout } from "node:timers/promises";
import type { IndexProgress } from "../core/agent/define-agent.ts";
import { abortable, ignore } from "../core/waiting.ts";
import type { Folder, FolderFile } from "./folder.ts";
import { folderSync, type SyncReport } from "./folder-sync.ts";
import type { DocumentIndex } from "./index/document-index.ts";

export type OnProgress = (progress: IndexProgress) => void;

/** What is done after each pass over the folder, such as embedding its new passages. */
type FinishPass = (report: SyncReport, signal: AbortSignal, onProgress: OnProgress) => Promise<SyncReport>;

/** A folder of up to this many files is checked before each question, and a larger one if its last check is older. */
const SMALL_FOLDER = 300;
const RECHECK_MS = 10_000;
/** Once a pass has taken this long, questions go on without the files that are still being read. */
const MAX_WAIT_MS = 60_000;

export class Indexer {
  /** The folder's files at the last listing, by name. */
  files: ReadonlyMap<string, FolderFile> = new Map();
  /** Those of them whose entries may be out of date. */
  pending = new Set<string>();
  readonly #sync: ReturnType<typeof folderSync> | undefined;
  readonly #finish: FinishPass;
  readonly #closing = new AbortController();
  readonly #watchers = new Set<OnProgress>();
  #running: Promise<unknown> = Promise.resolve();
  #next: Promise<SyncReport> | undefined;
  #listedAt = 0;
  #hasSynced = false;
  /** When the pass that is under way began. */
  #passSince: number | undefined;

  constructor(index: DocumentIndex, folder: Folder | undefined, finish: FinishPass) {
    this.#sync = folder && folderSync(index, folder);
    this.#finish = finish;
  }

  /** Callers that arrive during one pass share the next, and see the progress of both. */
  sync(onProgress: OnProgress = ignore): Promise<SyncReport> {
    this.#next ??= this.#running.then(() => {
      this.#next = undefined;
      this.#passSince = Date.now();
      return this.#pass().finally(() => {
        this.#passSince = undefined;
      });
    });
    this.#running = this.#next.catch(() => this.expire());
    this.#watchers.add(onProgress);
    return this.#next.finally(() => this.#watchers.delete(onProgress));
  }

  /** Makes the index fresh enough for a question. */
  async refresh(signal: AbortSignal, onProgress: OnProgress): Promise<void> {
    if (this.#hasSynced && this.files.size > SMALL_FOLDER && Date.now() - this.#listedAt < RECHECK_MS) return;
    const waited = new AbortController();
    const late = this.#hasSynced
      ? [setTimeout(Math.max(0, (this.#passSince ?? Date.now()) + MAX_WAIT_MS - Date.now()), undefined, waited)]
      : [];
    const synced = this.sync((progress) => waited.signal.aborted || onProgress(progress));
    await abortable(Promise.race([synced, ...late]), signal).finally(() => waited.abort());
  }

  /** Makes the next question look at the folder, however large that is. */
  expire(): void {
    this.#listedAt = 0;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#running;
  }

  async #pass(): Promise<SyncReport> {
    const { signal } = this.#closing;
    const tell: OnProgress = (progress) => {
      for (const watcher of this.#watchers) watcher(progress);
    };
    let total = 0;
    const report = await this.#sync?.(signal, {
      listed: (files, stale) => {
        this.files = new Map(files.map((file) => [file.name, file]));
        this.pending = new Set(stale.map(({ name }) => name));
        this.#listedAt = Date.now();
        total = stale.length;
      },
      done: ({ name }) => {
        this.pending.delete(name);
        tell({ done: total - this.pending.size, total, file: name });
      },
    });
    const finished = await this.#finish(report ?? { files: [], changed: [], problems: [] }, signal, tell);
    this.#hasSynced = true;
    return finished;
  }
}
