import type { Board, Item } from "./board.ts";

/** Which item is next: the first whose needs are done. Each is looked at once, and once more for each need. */
export class Agenda {
  readonly #board: Board;
  /** The items up to this one have come up. */
  #reached = 0;
  /** Those that go before the rest of the list; the last is the next. */
  readonly #urgent: number[] = [];
  readonly #waiters = new Map<number, number[]>();

  constructor(board: Board) {
    this.#board = board;
  }

  next(): Item | undefined {
    const board = this.#board;
    while (this.#urgent.length > 0 || this.#reached < board.items.length) {
      const item = board.get(this.#urgent.pop() ?? ++this.#reached);
      if (item.state !== "not_started" || item.underWay || item.error) continue;
      const [need] = board.lacking(item);
      if (need === undefined) return item;
      if (!this.#waiters.get(need)?.push(item.id)) this.#waiters.set(need, [item.id]);
    }
    return undefined;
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
