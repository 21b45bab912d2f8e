/** An agent's documents: its folder, which its clients share, and the files that people have handed it. */

import { readFile } from "node:fs/promises";
import { problemOf, TeamError } from "../core/errors.ts";
import { sha256 } from "../core/ids.ts";
import type { Embedder } from "../models/embedder.ts";
import type { Folder } from "./folder.ts";
import type { SyncReport } from "./folder-sync.ts";
import type { DocumentIndex } from "./index/document-index.ts";
import { type Entry, type Scope, SHARED } from "./index/entry.ts";
import { Indexer, type OnProgress } from "./indexer.ts";
import type { Question } from "./search/question.ts";
import { type Ranking, search } from "./search/search.ts";
import { catalogueOf, type Held, Shelf } from "./search/shelf.ts";
import { type Spending, Vectors } from "./search/vectors.ts";
import { type SheetFile, Tables } from "./tables/tables.ts";

/** How soon passages without vectors are looked for again, which a failure or another process may have left. */
const EMBED_AGAIN_MS = 10_000;

export interface LibrarySettings {
  folder: Folder | undefined;
  embedder: Embedder | undefined;
  /** Where sheets are kept in a form that SQL can read. */
  tablesDir: string;
}

export class Library {
  readonly index: DocumentIndex;
  readonly indexer: Indexer;
  readonly tables: Tables;
  readonly #vectors: Vectors | undefined;
  readonly #catalogue: ReturnType<typeof catalogueOf>;
  #embedAt = 0;
  /** Why the folder's passages could not all be embedded. */
  embeddingProblems: string[] = [];

  constructor(index: DocumentIndex, { folder, embedder, tablesDir }: LibrarySettings) {
    this.index = index;
    this.indexer = new Indexer(index, folder, (...pass) => this.#finishPass(...pass));
    this.tables = new Tables(tablesDir);
    this.#vectors = embedder && new Vectors(index.vectors, embedder);
    this.#catalogue = catalogueOf(index);
  }

  /** Whether the folder has a file of this name that `isReadable` allows, by its own name and by a link's target. */
  shows(name: string, isReadable: (name: string) => boolean): boolean {
    const target = this.indexer.files.get(name)?.target ?? name;
    return isReadable(name) && (target === name || isReadable(target));
  }

  /** All that a person can ask about. Every search, listing and query starts from this, and reaches nothing else. */
  async shelfOf(own: readonly Scope[], isReadable: (name: string) => boolean): Promise<Shelf> {
    const { files, pending } = this.indexer;
    const [shared = [], ...others] = await Promise.all([SHARED, ...own].map(this.#catalogue));
    const current = shared.filter(({ name }) => files.has(name) && !pending.has(name) && this.shows(name, isReadable));
    return new Shelf([...others.flat(), ...current]);
  }

  /** Searches by words alone while the embedding model cannot be used. `warnings` then say why. */
  async search(
    shelf: Shelf,
    question: Question,
    meant: readonly Held[],
    spending: Spending,
  ): Promise<Ranking & { warnings: string[] }> {
    const warnings: string[] = [];
    const meaning = await this.#withVectors(warnings, async (vectors) => {
      const own = shelf.files.filter(({ scope }) => scope !== SHARED);
      await vectors.fill(own, spending);
      return shelf.size > 0 ? vectors.meaningOf(question.whole, spending) : undefined;
    });
    const ranking = await search(this.index, shelf, question, { meaning, meant });
    return { ...ranking, warnings: [...new Set([...this.embeddingProblems, ...warnings])] };
  }

  sheetsOn({ files }: Shelf): SheetFile[] {
    // A table's name stays the same from one question to the next.
    const sheets = files
      .filter(({ profile }) => profile.isSheet)
      .sort((a, b) => Number(a.scope === SHARED) - Number(b.scope === SHARED) || a.name.localeCompare(b.name, "en"));
    return sheets.map((file) => ({
      name: file.name,
      digest: file.digest,
      mediaType: file.profile.mediaType,
      read: () => this.#bytesOf(file),
    }));
  }

  /** Removes documents, with their originals, vectors and tables. */
  async remove(entries: readonly Entry[]): Promise<void> {
    if (entries.length === 0) return;
    await this.index.remove(entries);
    await this.prune();
  }

  /** Removes the vectors and tables of documents that are gone. */
  async prune(): Promise<void> {
    await this.index.vectors.prune();
    await this.pruneTables();
  }

  async pruneTables(): Promise<void> {
    const entries = [...(await this.index.entries(SHARED)), ...(await this.index.ownEntries())];
    await this.tables.retain(new Set(entries.map(({ digest }) => digest)));
  }

  async close(): Promise<void> {
    await this.indexer.close();
    await this.index.close();
  }

  async #bytesOf(file: Entry): Promise<Uint8Array> {
    const path = file.scope === SHARED ? this.indexer.files.get(file.name)?.path : undefined;
    const bytes = path ? await readFile(path).catch(() => undefined) : await this.index.original(file);
    if (bytes && sha256(bytes) === file.digest) return bytes;
    throw new TeamError("document_unreadable", `${file.name} has just changed or been removed.`, {
      hint: "Ask again.",
    });
  }

  async #finishPass(report: SyncReport, signal: AbortSignal, onProgress: OnProgress): Promise<SyncReport> {
    const changed = new Set(report.changed);
    if (changed.size > 0 || Date.now() >= this.#embedAt) {
      const problems: string[] = [];
      const embedded = await this.#withVectors(problems, async (vectors) =>
        vectors.fill(await this.#catalogue(SHARED), { signal }, onProgress),
      );
      for (const file of embedded ?? []) changed.add(file);
      this.embeddingProblems = problems;
      this.#embedAt = Date.now() + EMBED_AGAIN_MS;
    }
    if (changed.size > 0) await this.prune();
    return { ...report, changed: [...changed] };
  }

  async #withVectors<T>(warnings: string[], work: (vectors: Vectors) => Promise<T>): Promise<T | undefined> {
    try {
      return this.#vectors && (await work(this.#vectors));
    } catch (error) {
      if (!(error instanceof TeamError && /^(model_|package_missing)/.test(error.code))) throw error;
      warnings.push(problemOf(error));
      return undefined;
    }
  }
}
