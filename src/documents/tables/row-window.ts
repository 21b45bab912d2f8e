import type { Row } from "./sheet.ts";

/** Rows in order, with a view of the next ones, so that a sheet is never in memory whole. */
export class RowWindow {
  readonly #source: Iterator<Row>;
  readonly #waiting: Row[] = [];
  /** The row that was taken last. */
  last: Row | undefined;

  constructor(rows: Iterable<Row>) {
    this.#source = rows[Symbol.iterator]();
  }

  ahead(count: number): Row[] {
    while (this.#waiting.length < count) {
      const next = this.#source.next();
      if (next.done) break;
      this.#waiting.push(next.value);
    }
    return this.#waiting.slice(0, count);
  }

  get next(): Row | undefined {
    return this.#waiting[0] ?? this.ahead(1)[0];
  }

  /** Whether an empty row stands before the next one. */
  get atGap(): boolean {
    return this.last !== undefined && this.next?.number !== this.last.number + 1;
  }

  take(count = 1): Row[] {
    const taken = this.ahead(count);
    for (const _ of taken) this.last = this.#waiting.shift();
    return taken;
  }
}
