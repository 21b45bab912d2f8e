import { messageOf, TeamError } from "../../core/errors.ts";
import { BUSY_TIMEOUT_MS, type Database } from "./database.ts";

/** SQLite waits for a lock on the main thread, so a long wait is made of short ones, with requests served in between. */
const BLOCK_MS = 50;

interface Write {
  /** When it gives up on a locked file. */
  deadline: number;
  work(): unknown;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** Runs inside each transaction, and must call `writes`. */
type Around = (writes: () => void) => void;

/** Gathers the writes of one turn of the event loop into one transaction, and so into one sync. */
export class GroupCommit {
  readonly #db: Database;
  readonly #around: Around;
  #pending: Write[] = [];

  constructor(db: Database, around: Around = (writes) => writes()) {
    this.#db = db;
    this.#around = around;
    db.exec(`PRAGMA busy_timeout = ${BLOCK_MS}`);
  }

  write<T>(work: () => T): Promise<T> {
    return new Promise((resolve, reject) => {
      const write = { deadline: Date.now() + BUSY_TIMEOUT_MS, work, resolve, reject } as Write;
      if (this.#pending.push(write) === 1) setImmediate(() => this.#flush());
    });
  }

  /** Commits what is pending before the database closes, and so cannot put it off. */
  close(): void {
    if (this.#pending.length > 0) this.#db.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    this.#flush();
  }

  #flush(): void {
    const writes = this.#pending;
    this.#pending = [];
    if (writes.length > 0) this.#commit(writes);
  }

  #commit(writes: Write[]): void {
    let results: unknown[] = [];
    try {
      this.#db.transaction(() =>
        this.#around(() => {
          results = writes.map((write) => write.work());
        }),
      );
    } catch (error) {
      const failure = new TeamError("store_unavailable", `The store cannot be written: ${messageOf(error)}.`, {
        hint: "Check the disk that holds .a2a-team, and try again.",
        transient: true,
        cause: error,
      });
      const isLocked = messageOf(error).includes("database is locked");
      for (const write of writes) {
        if (!isLocked || Date.now() >= write.deadline) write.reject(failure);
        else if (this.#pending.push(write) === 1) setTimeout(() => this.#flush(), BLOCK_MS);
      }
      return;
    }
    for (const [index, write] of writes.entries()) write.resolve(results[index]);
  }
}
