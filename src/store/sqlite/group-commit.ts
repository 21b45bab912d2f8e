import { messageOf, TeamError } from "../../core/errors.ts";
import type { Database } from "./database.ts";

interface Write {
  work(): unknown;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

interface Hooks {
  /** Runs inside each transaction, and must call `writes`. */
  around(writes: () => void): void;
  onRollback(): void;
}

/** Gathers the writes of one turn of the event loop into one transaction, and so into one sync. */
export class GroupCommit {
  readonly #db: Database;
  readonly #hooks: Hooks;
  #pending: Write[] = [];

  constructor(db: Database, hooks: Hooks) {
    this.#db = db;
    this.#hooks = hooks;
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
        this.#hooks.around(() => {
          results = writes.map((write) => write.work());
        }),
      );
    } catch (error) {
      this.#hooks.onRollback();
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
