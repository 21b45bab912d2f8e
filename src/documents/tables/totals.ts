/** Finds the rows that add up other rows, and would count twice in a sum. */

import { figureColumns, kindOf } from "./cell-kind.ts";
import { figureOf, markVote, numberOf } from "./figures.ts";
import { type Cell, type DecimalMark, ownCells, type Row } from "./sheet.ts";

const CERTAIN = /^[[(<]?(sub[- ]?totals?|grand total|(총 ?)?합 *계|소 *계|총 *계|총 *합)[\])>]? *(\(.*\))?:?$/i;
const ALONE = /^(totals?|sum|summe|gesamt|계|누 *계|전체|총액) *(\(.*\))?:?$/i;
/** Also how names begin and end: Total Energies. */
const POSSIBLE =
  /^((sub[- ]?|grand )?totals?|sum)\b|\b(sub-?)?totals?:?$|(합 ?계|소 ?계|총 ?계|누계| 계)(\)|\s*\(.*\))?$|^(합계|소계|총계|총 )|^(average|평균):?$/i;
const REMEMBERED_STARTS = 50;
/** A typed total may be that of figures which were rounded afterwards. */
const TOLERANCE = 0.002;

const textCells = (row: Row): Cell[] => ownCells(row).filter((cell) => ["word", "date"].includes(kindOf(cell)));

export class Totals {
  readonly #columns = new Map<number, { mark: DecimalMark; sum: number }>();
  /** How far the sums stood at each row where a group may have begun. */
  readonly #starts: { records: number; sums: Map<number, number> }[] = [];
  readonly #usualTexts: number;
  readonly #lastColumn: number;
  #records = 0;
  #allNamed = true;

  /** What stands beyond `lastColumn`, such as a sum beside the table, says nothing of its row. */
  constructor(sample: readonly Row[], lastColumn: number) {
    this.#lastColumn = lastColumn;
    const votes = new Map<number, number>();
    for (const { column, value } of sample.flatMap(({ cells }) => cells)) {
      const figure = typeof value === "string" ? figureOf(value) : undefined;
      if (figure) votes.set(column, (votes.get(column) ?? 0) + markVote(figure));
    }
    const undated = sample.map((row) => ({ ...row, cells: row.cells.filter((cell) => kindOf(cell) !== "date") }));
    for (const column of figureColumns(undated))
      this.#columns.set(column, { mark: (votes.get(column) ?? 0) < 0 ? "," : ".", sum: 0 });
    const texts = sample.map((row) => textCells(row).length).sort((a, b) => a - b);
    this.#usualTexts = texts[Math.floor(texts.length / 2)] ?? 0;
    this.startGroup();
  }

  startGroup(): void {
    if (this.#starts.length === REMEMBERED_STARTS) this.#starts.splice(1, 1);
    const sums = new Map([...this.#columns].map(([column, { sum }]) => [column, sum]));
    this.#starts.push({ records: this.#records, sums });
  }

  /** Takes the table's rows in order. A `doubtful` row looks like a total, but nothing else says that it is one. */
  judge(row: Row): "total" | "doubtful" | "record" {
    const verdict = this.#verdict({ ...row, cells: row.cells.filter(({ column }) => column <= this.#lastColumn) });
    if (verdict === "total") {
      this.startGroup();
      return verdict;
    }
    this.#records += 1;
    for (const cell of row.cells) {
      const column = this.#columns.get(cell.column);
      if (column) column.sum += this.#amount(cell);
    }
    return verdict;
  }

  #verdict(row: Row): "total" | "doubtful" | "record" {
    if (row.cells.some(({ sums, repeated }) => sums && !repeated)) return "total";
    const label = row.cells.find(({ value }) => typeof value === "string" && isLabel(value));
    if (!label) {
      if (!this.#allNamed || row.cells.some((cell) => ["word", "date"].includes(kindOf(cell)))) return "record";
      // The first row with nothing but figures.
      if (this.#addsUp(row, 2)) return "total";
      this.#allNamed = false;
      return this.#records > 1 ? "doubtful" : "record";
    }
    const text = String(label.value);
    const isOnlyText = textCells(row).length <= 1;
    if (this.#columns.size > 0 && (CERTAIN.test(text) || (isOnlyText && ALONE.test(text)))) return "total";
    if (!row.cells.some((cell) => kindOf(cell) === "number")) return "record";
    if (isOnlyText && this.#usualTexts > 1) return "total";
    return this.#addsUp(row, /^total\s/i.test(text) && !isOnlyText ? 2 : 1) ? "total" : "doubtful";
  }

  #amount({ column, value, format, repeated }: Cell): number {
    if (repeated || format?.kind === "date") return 0;
    if (typeof value === "number") return value;
    const figure = figureOf(value);
    return (figure && numberOf(figure, this.#columns.get(column)?.mark ?? ".")) ?? 0;
  }

  /** Whether half of its figures are the sums of a group of records that ends here. */
  #addsUp(row: Row, fewestRecords: number): boolean {
    const figures = row.cells.filter((cell) => this.#columns.has(cell.column) && this.#amount(cell) !== 0);
    return this.#starts.some(({ records, sums }) => {
      const matching = figures.filter((cell) => {
        const sum = (this.#columns.get(cell.column)?.sum ?? 0) - (sums.get(cell.column) ?? 0);
        return Math.abs(sum - this.#amount(cell)) <= Math.abs(sum) * TOLERANCE;
      });
      return this.#records - records >= fewestRecords && matching.length > 0 && matching.length * 2 >= figures.length;
    });
  }
}

function isLabel(text: string): boolean {
  return text.length <= 60 && (POSSIBLE.test(text) || CERTAIN.test(text) || ALONE.test(text));
}
