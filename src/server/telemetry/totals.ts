/**
 * An agent's counters. Each process adds its own to the store along with its heartbeat, so that any replica can give
 * the totals, those of workers and of ended processes included.
 */

import { concurrencyLimit, ignore } from "../../core/waiting.ts";
import type { Presence } from "../../runtime/presence.ts";
import type { Store } from "../../store/store.ts";

const COUNTERS = "metrics";
const MEMORY = "metrics-memory";
/** A process's memory is written again once it has moved this far. */
const MEMORY_STEP_BYTES = 2 ** 20;

export class Totals {
  readonly #store: Store;
  readonly #id: string;
  readonly #inTurn = concurrencyLimit(1);
  #unsaved = new Map<string, number>();
  #savedRss = 0;

  constructor(store: Store, presence: Presence) {
    this.#store = store;
    this.#id = presence.id;
    presence.alongside((isLast) => this.#save(isLast));
  }

  add(key: string, amount = 1): void {
    this.#unsaved.set(key, (this.#unsaved.get(key) ?? 0) + amount);
  }

  /** Only what is stored is given, so that no replica reports less than another did before. */
  async read(): Promise<{ counters: Map<string, number>; processes: number; residentBytes: number }> {
    await this.#save(false);
    const { records } = this.#store;
    const memory = await records.list(MEMORY);
    const holders = await this.#store.holders();
    const live = new Set(holders.filter(({ expiresAt }) => expiresAt > Date.now()).map(({ id }) => id));
    for (const { key } of memory)
      if (!holders.some(({ id }) => id === key)) void records.delete(MEMORY, key).catch(ignore);
    return {
      counters: new Map((await records.list(COUNTERS)).map(({ key, value }) => [key, Number(value)])),
      processes: live.size,
      residentBytes: memory.reduce((sum, { key, value }) => sum + (live.has(key) ? Number(value) : 0), 0),
    };
  }

  /** What the store does not take is kept for the next heartbeat. */
  #save(isLast: boolean): Promise<void> {
    return this.#inTurn(async () => {
      const amounts = this.#unsaved;
      this.#unsaved = new Map();
      const keep = (): void => amounts.forEach((amount, key) => void this.add(key, amount));
      await Promise.all([
        amounts.size > 0 && this.#store.records.add(COUNTERS, amounts).catch(keep),
        this.#saveMemory(isLast).catch(ignore),
      ]);
    });
  }

  async #saveMemory(isLast: boolean): Promise<void> {
    if (isLast) return this.#store.records.delete(MEMORY, this.#id);
    const rss = process.memoryUsage.rss();
    if (Math.abs(rss - this.#savedRss) < MEMORY_STEP_BYTES) return;
    await this.#store.records.put(MEMORY, this.#id, String(rss));
    this.#savedRss = rss;
  }
}
