/** An agent's documents: its folder, which all share, and the files that people have handed it. */

import { TeamError } from "../core/errors.ts";
import { abortable, ignore } from "../core/waiting.ts";
import type { Embedder } from "../models/embedder.ts";
import type { DocumentFile } from "./document.ts";
import type { Folder } from "./folder.ts";
import { folderSync, type OnProgress, type SyncReport } from "./folder-sync.ts";
import { type DocumentIndex, type Scope, SHARED } from "./index/document-index.ts";
import { digestOf, problemOf, putDocument, tryReading } from "./indexing.ts";
import { type Ranking, search } from "./search.ts";
import { Vectors } from "./vectors.ts";

/** A folder of up to this many files is checked before each question; a larger one behind the questions. */
const SMALL_FOLDER = 300;
const RECHECK_MS = 10_000;

export class Library {
  readonly index: DocumentIndex;
  readonly #vectors: Vectors | undefined;
  readonly #syncFolder: ReturnType<typeof folderSync> | undefined;
  readonly #closing = new AbortController();
  #running: Promise<unknown> = Promise.resolve();
  #next: Promise<SyncReport> | undefined;
  #last: { report: SyncReport; at: number } | undefined;
  /** When next to look for passages without vectors, which a failure or another process may have left. */
  #embedAt = 0;
  #embeddingProblem: string[] = [];

  constructor(index: DocumentIndex, folder: Folder | undefined, embedder?: Embedder) {
    this.index = index;
    this.#vectors = embedder && new Vectors(index, embedder);
    this.#syncFolder = folder === undefined ? undefined : folderSync(index, folder);
  }

  /** Brings the folder's part up to date. Callers that arrive during one pass share the next. */
  sync(onProgress?: OnProgress): Promise<SyncReport> {
    this.#next ??= this.#running.then(async () => {
      this.#next = undefined;
      const report = await this.#pass(onProgress);
      this.#last = { report, at: Date.now() };
      return report;
    });
    this.#running = this.#next.catch(ignore);
    return this.#next;
  }

  /** Makes the folder's part fresh enough for a question, and gives the warnings about it. */
  async refresh(signal: AbortSignal): Promise<string[]> {
    const last = this.#last;
    if (!last || last.report.files <= SMALL_FOLDER) return (await abortable(this.sync(), signal)).warnings;
    if (Date.now() - last.at > RECHECK_MS) {
      last.at = Date.now();
      // The next question then waits for a pass of its own, and so meets the error.
      this.sync().catch(() => {
        this.#last = undefined;
      });
    }
    return last.report.warnings;
  }

  /** Indexes a file for one scope, in place of any of its name. Throws if it cannot be read; gives what was left out. */
  async add(scope: Scope, file: DocumentFile, signal: AbortSignal): Promise<string | null> {
    const document = await tryReading(file, signal);
    if (document instanceof TeamError) throw document;
    return putDocument(this.index, scope, { name: file.name, stamp: "", digest: digestOf(file.bytes) }, document);
  }

  /** Searches by words alone, with a warning, while the embedding model cannot be used. */
  async search(
    scopes: readonly Scope[],
    question: string,
    signal: AbortSignal,
  ): Promise<Ranking & { warnings: string[] }> {
    const warnings: string[] = [];
    const meaning = await this.#withVectors(warnings, async (vectors) => {
      for (const scope of scopes) if (scope !== SHARED) await vectors.fill(scope, signal);
      return vectors.meaningOf(question, signal);
    });
    return { ...(await search(this.index, scopes, question, meaning)), warnings };
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#running;
    await this.index.close();
  }

  async #pass(onProgress?: OnProgress): Promise<SyncReport> {
    const { signal } = this.#closing;
    const report = (await this.#syncFolder?.(signal, onProgress)) ?? { files: 0, changed: [], warnings: [] };
    const changed = new Set(report.changed);
    if (changed.size > 0 || Date.now() >= this.#embedAt) {
      this.#embeddingProblem = [];
      const embedded = await this.#withVectors(this.#embeddingProblem, (vectors) =>
        vectors.fill(SHARED, signal, onProgress),
      );
      for (const file of embedded ?? []) changed.add(file);
      this.#embedAt = Date.now() + RECHECK_MS;
    }
    if (changed.size > 0) await this.index.pruneVectors();
    return { ...report, changed: [...changed], warnings: [...this.#embeddingProblem, ...report.warnings] };
  }

  async #withVectors<T>(warnings: string[], work: (vectors: Vectors) => Promise<T>): Promise<T | undefined> {
    try {
      return this.#vectors && (await work(this.#vectors));
    } catch (error) {
      if (!(error instanceof TeamError && /^(model_|package_missing)/.test(error.code))) throw error;
      warnings.push(`Documents are searched by their words alone. ${problemOf(error)}`);
      return undefined;
    }
  }
}
