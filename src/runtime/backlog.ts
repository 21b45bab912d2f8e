import { TeamError } from "../core/errors.ts";
import type { Store } from "../store/store.ts";

/** Other replicas add tasks too, so a count is trusted only this long. */
const FRESH_MS = 1000;

/** Bounds how many tasks wait, without asking the store for each one that arrives. */
export class Backlog {
  readonly #store: Store;
  readonly #max: number;
  readonly #setting: string;
  /** What the store last said, and every task that has come since. */
  #atMost = 0;
  #countedAt = -Infinity;
  #counting: Promise<void> | undefined;
  /** Tasks that have a place, and that the store may not show yet. */
  #arriving = 0;

  constructor(store: Store, max: number, setting: string) {
    this.#store = store;
    this.#max = max;
    this.#setting = setting;
  }

  /** Runs `create` if there is room for one more, and throws `queue_full` if not. */
  async admit<T>(create: () => Promise<T>): Promise<T> {
    if (this.#atMost >= this.#max || Date.now() > this.#countedAt + FRESH_MS) {
      this.#counting ??= this.#count().finally(() => {
        this.#counting = undefined;
      });
      await this.#counting;
    }
    if (this.#atMost >= this.#max) {
      throw new TeamError("queue_full", `The limit of ${this.#max} waiting tasks was reached.`, {
        hint: `Try again later, or raise ${this.#setting}.`,
        transient: true,
        retryAfterS: 1,
      });
    }
    this.#atMost += 1;
    this.#arriving += 1;
    try {
      return await create();
    } finally {
      this.#arriving -= 1;
    }
  }

  async #count(): Promise<void> {
    const arriving = this.#arriving;
    const { waiting, delayed } = await this.#store.load(Date.now());
    this.#atMost = waiting + delayed + arriving;
    this.#countedAt = Date.now();
  }
}
