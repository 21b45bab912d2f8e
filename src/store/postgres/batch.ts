import { TeamError } from "../../core/errors.ts";

/** The ids of this many tasks fit in one notification. */
const MAX_ITEMS = 100;

interface Waiting<Item, Result> {
  item: Item;
  resolve(result: Result | undefined): void;
  reject(error: unknown): void;
}

/** Gathers what is asked while one statement runs into the next, so that many tasks share a round trip and a sync. */
export class Batch<Item, Result> {
  readonly #send: (items: Item[]) => Promise<(Result | undefined)[]>;
  readonly #waiting: Waiting<Item, Result>[] = [];
  #draining: Promise<void> | undefined;

  /** `send` resolves with a result for each item, in their order. */
  constructor(send: (items: Item[]) => Promise<(Result | undefined)[]>) {
    this.#send = send;
  }

  add(item: Item): Promise<Result | undefined> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ item, resolve, reject });
      this.#draining ??= this.#drain();
    });
  }

  async idle(): Promise<void> {
    await this.#draining;
  }

  async #drain(): Promise<void> {
    await new Promise(setImmediate);
    while (this.#waiting.length > 0) await this.#settle(this.#waiting.splice(0, MAX_ITEMS));
    this.#draining = undefined;
  }

  async #settle(group: Waiting<Item, Result>[]): Promise<void> {
    try {
      const results = await this.#send(group.map(({ item }) => item));
      for (const [index, { resolve }] of group.entries()) resolve(results[index]);
    } catch (error) {
      const isOutage = error instanceof TeamError && error.transient;
      // One bad item must not fail those that happen to travel with it.
      if (!isOutage && group.length > 1) for (const one of group) await this.#settle([one]);
      else for (const { reject } of group) reject(error);
    }
  }
}
