import type { Board, Item } from "./board.ts";

/** Which item is next: the first whose needs are done. Each is looked at once, and once more for each need. */
export class Agenda {
  readonly #board: Board;
  /** The items up to this one have come up. */
  #reached = 0;
  /** Those that go before the rest of the list; the last is the next. */
  readonly #urgent: number[] = [];
  /** Those that go after the rest of the list, as a set and, once they have come up, in order. */
  readonly #late: ReadonlySet<number>;
  readonly #putOff: number[] = [];
  readonly #waiters = new Map<number, number[]>();

  constructor(board: Board, late: ReadonlySet<number>) {
    this.#board = board;
    this.#late = late;
  }

  next(): Item | undefined {
    const board = this.#board;
    for (let id = this.#nextId(); id !== undefined; id = this.#nextId()) {
      const item = board.get(id);
      if (item.state !== "not_started" || item.underWay || item.error) continue;
      const [need] = board.lacking(item);
      if (need === undefined) return item;
      if (!this.#waiters.get(need)?.push(item.id)) this.#waiters.set(need, [item.id]);
    }
    return undefined;
  }

  #nextId(): number | undefined {
    if (this.#urgent.length > 0) return this.#urgent.pop();
    while (this.#reached < this.#board.items.length) {
      if (!this.#late.has(++this.#reached)) return this.#reached;
      this.#putOff.push(this.#reached);
    }
    return this.#putOff.shift();
  }

  putFirst(ids: readonly number[]): void {
    for (const id of ids.toReversed()) this.#urgent.push(id);
  }

  /** Brings back the items that waited for this one. */
  finished(id: number): void {
    this.putFirst(this.#waiters.get(id) ?? []);
    this.#waiters.delete(id);
  }
}
