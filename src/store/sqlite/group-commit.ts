import { messageOf, TeamError } from "../../core/errors.ts";
import type { Database } from "./database.ts";

interface Write {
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

  constructor(db: Database, around: Around) {
    this.#db = db;
    this.#around = around;
  }

  write<T>(work: () => T): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#pending.push({ work, resolve, reject } as Write) === 1) setImmediate(() => this.flush());
    });
  }

  flush(): void {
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
      for (const write of writes) write.reject(failure);
      return;
    }
    for (const [index, write] of writes.entries()) write.resolve(results[index]);
  }
}
