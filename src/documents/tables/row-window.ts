import type { Row } from "./sheet.ts";

const LOOKAHEAD_ROWS = 30;
const FEWEST_SPACED_ROWS = 5;

/** Rows in order, with a view of the next ones, so that a sheet is never in memory whole. */
export class RowWindow {
  readonly #source: Iterator<Row>;
  readonly #waiting: Row[] = [];
  /** 2 where every other row is empty, as in a CSV file whose line ends were doubled. */
  readonly #step: number;
  #last: number | undefined;

  constructor(rows: Iterable<Row>) {
    this.#source = rows[Symbol.iterator]();
    const first = this.ahead();
    const isSpaced = first.every(({ number }, at) => number + 1 !== first[at + 1]?.number);
    this.#step = isSpaced && first.length >= FEWEST_SPACED_ROWS ? 2 : 1;
  }

  ahead(count: number = LOOKAHEAD_ROWS): Row[] {
    while (this.#waiting.length < count) {
      const next = this.#source.next();
      if (next.done) break;
      this.#waiting.push(next.value);
    }
    return this.#waiting.slice(0, count);
  }

  /** The rows ahead, from the one at `first` up to a gap. */
  run(first = 0): Row[] {
    const rows = this.ahead().slice(first);
    const end = rows.findIndex(({ number }, at) => number > (rows[at - 1]?.number ?? number) + this.#step);
    return end < 0 ? rows : rows.slice(0, end);
  }

  get next(): Row | undefined {
    return this.#waiting[0] ?? this.ahead(1)[0];
  }

  /** Whether an empty row stands before the next one. */
  get atGap(): boolean {
    return (this.next?.number ?? 0) > (this.#last ?? Infinity) + this.#step;
  }

  take(count = 1): Row[] {
    const taken = this.ahead(count);
    for (const _ of taken) this.#last = this.#waiting.shift()?.number;
    return taken;
  }
}
