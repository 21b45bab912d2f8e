/** The folder of SQLite files, one for each digest, and the subprocesses that work on them. */

import { readdir, rm, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { hasCode, messageOf, TeamError } from "../../core/errors.ts";
import { packagePath } from "../../core/modules/installation.ts";
import { abortable, concurrencyLimit, ignore } from "../../core/waiting.ts";
import { unreadable } from "../document.ts";
import { type RunJob, subprocessPool } from "../subprocess/pool.ts";
import type { TABLE_JOBS } from "./jobs.ts";
import type { StoredTable } from "./stored.ts";

export interface SheetFile {
  name: string;
  /** Changes whenever the bytes do. */
  digest: string;
  mediaType?: string | undefined;
  read(): Promise<Uint8Array>;
}

/** Raised whenever a sheet would be read differently, so that older files are built again. */
const ENDING = ".v1.db";
const LOAD_LIMIT_MS = 120_000;
const PROCESSES = 2;

const pool = (): RunJob<typeof TABLE_JOBS> => subprocessPool(() => packagePath("dist/tables-process.js"), PROCESSES);
/** Apart from the loaders, so that a query never waits behind a large file. */
export const runQuick: RunJob<typeof TABLE_JOBS> = pool();
const runLoad = pool();
/** Keeps the bytes of waiting files out of memory. */
const inTurn = concurrencyLimit(PROCESSES);

export class TableCache {
  readonly #dir: string;
  /** By path. A file that cannot be read is remembered too, or each question would try it again. */
  readonly #known = new Map<string, StoredTable[] | TeamError>();
  readonly #opening = new Map<string, Promise<void>>();
  readonly #discarded = new Set<string>();

  constructor(dir: string) {
    this.#dir = resolve(dir);
  }

  pathOf(digest: string): string {
    return join(this.#dir, encodeURIComponent(digest) + ENDING);
  }

  async tablesOf(file: SheetFile, signal: AbortSignal): Promise<StoredTable[]> {
    const path = this.pathOf(file.digest);
    for (;;) {
      const known = this.#known.get(path);
      if (Array.isArray(known)) return known;
      if (known)
        throw new TeamError<string>(known.code, `${file.name} cannot be read: ${known.message}.`, { hint: known.hint });
      // If another asker's load is cancelled, this one starts its own.
      const others = this.#opening.get(path)?.catch(ignore);
      const opening = others ?? this.#open(file, path, signal).finally(() => this.#opening.delete(path));
      if (!others) this.#opening.set(path, opening);
      await abortable(opening, signal);
    }
  }

  /** The file is loaded again on its next use. It is not deleted, since another process may just have replaced it. */
  discard(path: string): void {
    this.#known.delete(path);
    this.#discarded.add(path);
  }

  async retain(digests: ReadonlySet<string>): Promise<void> {
    const kept = new Set([...digests].map((digest) => this.pathOf(digest)));
    for (const path of this.#known.keys()) if (!kept.has(path)) this.#known.delete(path);
    const names = await readdir(this.#dir).catch((error: unknown) => {
      if (hasCode(error, "ENOENT")) return [];
      throw error;
    });
    for (const path of names.map((name) => join(this.#dir, name))) {
      // A draft may be another process's, until it is older than any load.
      const changedMs = /\.draft(-\w+)?$/.test(path) ? (await stat(path).catch(ignore))?.mtimeMs : undefined;
      const isAbandoned = changedMs !== undefined && Date.now() - changedMs > 2 * LOAD_LIMIT_MS;
      if (isAbandoned || (/\.v\d+\.db$/.test(path) && !kept.has(path))) await rm(path, { force: true });
    }
  }

  async #open(file: SheetFile, path: string, signal: AbortSignal): Promise<void> {
    const options = {
      signal,
      timeLimitMs: LOAD_LIMIT_MS,
      overLimit: (limit: string) => unreadable(`it takes over ${limit} to load`, "Split it into smaller files."),
      onPiece: (tables: StoredTable[]) => void this.#known.set(path, tables),
    };
    if (!this.#discarded.delete(path) && (await stat(path).catch(ignore))) await runQuick("stored", path, options);
    if (this.#known.has(path)) return;
    await inTurn(async () => {
      signal.throwIfAborted();
      const bytes = await file.read();
      await runLoad("load", { file: { name: file.name, mediaType: file.mediaType, bytes }, path }, options).catch(
        (error: unknown) => {
          if (signal.aborted) throw error;
          // Any other cause names a path on this machine, which is for the log and not for the asker.
          if (!(error instanceof TeamError) || error.code !== "document_unreadable")
            throw new Error(`${file.name} cannot be stored for queries: ${messageOf(error)}`, { cause: error });
          if (error.transient) throw error;
          this.#known.set(path, error);
        },
      );
    });
  }
}
