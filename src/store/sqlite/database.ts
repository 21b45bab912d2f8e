/** The one file that knows which SQLite binding is used. */

import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import {
  backup,
  constants,
  DatabaseSync,
  type DatabaseSyncInstance,
  type StatementSyncInstance,
} from "@photostructure/sqlite";
import { messageOf, TeamError } from "../../core/errors.ts";

export type SqlValue = string | number | bigint | null | Uint8Array;

/** SQL, or code where SQL cannot say it. */
export type Migration = string | ((db: Database) => void);

export const BUSY_TIMEOUT_MS = 10_000;

export class Database {
  readonly #db: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();

  /** Applies the migrations that the file lacks. Migration n is the entry at index n - 1. */
  constructor(
    path: string,
    migrations: readonly Migration[] | "as it is",
    options: { extension?: string; readOnly?: boolean } = {},
  ) {
    try {
      if (path !== ":memory:") mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      this.#db = new DatabaseSync(path, {
        timeout: BUSY_TIMEOUT_MS,
        allowExtension: !!options.extension,
        readOnly: !!options.readOnly,
      });
      if (options.extension) {
        this.#db.enableLoadExtension(true);
        this.#db.loadExtension(options.extension);
        this.#db.enableLoadExtension(false);
      }
      if (!options.readOnly && migrations !== "as it is") this.#migrate(path, migrations);
    } catch (error) {
      if (error instanceof TeamError) throw error;
      throw new TeamError("store_unreadable", `${path} cannot be opened: ${messageOf(error)}.`, {
        hint: "Check its permissions, restore it from a backup, or move it away to start empty.",
        cause: error,
      });
    }
  }

  exec(sql: string): void {
    this.#db.exec(sql);
  }

  run(sql: string, ...values: SqlValue[]): { changes: number; rowId: number } {
    const { changes, lastInsertRowid } = this.#prepare(sql).run(...values);
    return { changes: Number(changes), rowId: Number(lastInsertRowid) };
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.#prepare(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[];
  }

  /**
   * Compiles a stranger's SQL, which may only read, and only the tables and functions that `may` allows.
   * The connection keeps to that from then on.
   */
  untrusted(
    sql: string,
    may: { read(table: string): boolean; call(name: string): boolean },
  ): { columns: string[]; rows(): Iterable<SqlValue[]> } {
    const { SQLITE_SELECT, SQLITE_RECURSIVE, SQLITE_READ, SQLITE_FUNCTION, SQLITE_OK, SQLITE_DENY } = constants;
    this.#db.setAuthorizer((action, table, name) => {
      const reads = action === SQLITE_SELECT || action === SQLITE_RECURSIVE;
      const allowed =
        action === SQLITE_READ ? may.read(table ?? "") : action === SQLITE_FUNCTION && may.call(name ?? "");
      return reads || allowed ? SQLITE_OK : SQLITE_DENY;
    });
    const statement = this.#db.prepare(sql);
    statement.setReturnArrays(true);
    statement.setReadBigInts(true);
    return { columns: statement.columns().map(({ name }) => name), rows: () => statement.iterate() };
  }

  transaction<T>(work: () => T): T {
    this.run("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.run("COMMIT");
      return result;
    } catch (error) {
      if (this.#db.isTransaction) this.run("ROLLBACK");
      throw error;
    }
  }

  /** Writes what this connection sees, page by page, to a new file. */
  async copyTo(path: string): Promise<void> {
    await backup(this.#db, path, { rate: 10_000 });
  }

  close(): void {
    this.#db.close();
  }

  #prepare(sql: string): StatementSyncInstance {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#db.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  #migrate(path: string, migrations: readonly Migration[]): void {
    const version = (): number => this.get<{ user_version: number }>("PRAGMA user_version")?.user_version ?? 0;
    if (version() > migrations.length) {
      this.close();
      throw new TeamError("store_too_new", `${path} was written by a newer version of a2a-team.`, {
        hint: "Upgrade a2a-team. The store has not been changed.",
      });
    }
    // A commit changes a few bytes in each of several indexes, and writes every such page whole.
    this.exec("PRAGMA page_size = 2048");
    this.#enterWalMode();
    this.exec("PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 3000");
    if (version() === migrations.length) return;
    this.transaction(() => {
      // Read again under the lock, since another process may have migrated meanwhile.
      for (const migration of migrations.slice(version())) {
        if (typeof migration === "string") this.exec(migration);
        else migration(this);
      }
      this.exec(`PRAGMA user_version = ${migrations.length}`);
    });
  }

  /** SQLite ignores the busy timeout for this switch, so processes that create one file together must retry. */
  #enterWalMode(): void {
    const deadline = Date.now() + BUSY_TIMEOUT_MS;
    for (;;) {
      try {
        this.exec("PRAGMA journal_mode = WAL");
        return;
      } catch (error) {
        if (!messageOf(error).includes("locked") || Date.now() > deadline) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      }
    }
  }
}
