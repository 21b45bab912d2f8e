/** The rows under a header, up to the next table. */

import { figureColumns, isFigure, kindOf } from "./cell-kind.ts";
import { isNames } from "./header.ts";
import type { RowWindow } from "./row-window.ts";
import { cellAt, isBold, ownCells, type Row, shown } from "./sheet.ts";
import { Totals } from "./totals.ts";

export interface TableStart {
  kind: "table";
  /** Each column's headers, by its number. */
  columns: Map<number, string>;
  header: Row[];
  /** Titles and remarks since the table before. */
  above: Row[];
}

/** A `section` labels the records below it, a `repeat` is the header again, and a `line` is any other text. */
export interface RowPart {
  kind: "record" | "doubtful" | "total" | "section" | "repeat" | "line";
  row: Row;
}

const FOOTNOTE = /^([*※]|```|(notes?|source|주|출처|비고) ?[:)])/i;

const textOf = (row: Row): string => ownCells(row).map(shown).join("\n").toLowerCase();

export function lastNamedColumn({ columns }: TableStart): number {
  return [...columns].findLast(([, header]) => header)?.[0] ?? Infinity;
}

/** The header of another table, if only titles come before it. `sample` is data of the table so far. */
export function nextHeader(rows: RowWindow, sample: readonly Row[], width = Infinity): Row | undefined {
  const ahead = rows.ahead();
  const at = ahead.findIndex(({ cells }) => cells.length > 1);
  const [row, next] = [ahead[at], ahead[at + 1]];
  if (!row || !next || !isNames([row, next])) return undefined;
  if (row.cells.length > width + 1 || (isBold(row) && !isBold(next))) return row;
  const [figures, below] = [figureColumns(sample), figureColumns(rows.run(at + 1))];
  // One year does not make a header, since 2000 is also an amount.
  const words = row.cells.filter((cell) => kindOf(cell) === "word");
  const years = row.cells.filter((cell) => kindOf(cell) === "number");
  const names = years.length > 1 ? [...words, ...years] : words;
  if (!names.some(({ column }) => figures.has(column) || below.has(column))) return undefined;
  // A record may have a remark in place of its figure. It then shares a value with the others.
  const records = sample.filter(({ cells }) => cells.some(isFigure));
  const isRecord = words.some(({ column, value }) => records.some((old) => cellAt(old, column)?.value === value));
  return isRecord ? undefined : row;
}

export function* bodyOf(rows: RowWindow, table: TableStart, sample: Row[]): Generator<RowPart> {
  const { columns, header, above } = table;
  const headerTexts = new Set(header.map(textOf));
  const headerStarts = new Set([...headerTexts].map((text) => text.split("\n")[0]));
  const isRepeat = (row: Row): boolean =>
    headerStarts.has(String(ownCells(row)[0]?.value).toLowerCase()) && headerTexts.has(textOf(row));
  const records = sample.filter((row) => !isRepeat(row));
  const totals = new Totals(records, lastNamedColumn(table));
  let previous: RowPart["kind"] | undefined;

  /** Undefined at the start of another table. */
  function kindOfRow(row: Row): RowPart["kind"] | undefined {
    if (isRepeat(row)) return "repeat";
    const isApart = rows.atGap || previous === "total" || previous === "line";
    const [cell, second] = row.cells;
    const text = cell && !second && columns.size > 1 && kindOf(cell) === "word" ? shown(cell) : undefined;
    const isLabel =
      text !== undefined && (isApart || cell?.through || cell?.bold || FOOTNOTE.test(text) || text.endsWith(":"));
    if (!isApart && !isLabel) return totals.judge(row);

    const other = previous && nextHeader(rows, records, columns.size);
    // A printed report repeats its title with its header on every page.
    if (other) return isRepeat(other) && above.some((line) => textOf(line) === textOf(row)) ? "line" : undefined;
    totals.startGroup();
    if (!isLabel) return row.cells.some(({ column }) => columns.has(column)) ? totals.judge(row) : "line";
    const leadsData = rows.ahead(3).some(({ cells }) => cells.length > 1);
    return leadsData && !FOOTNOTE.test(text) ? "section" : "line";
  }

  for (let row = rows.next; row; row = rows.next) {
    previous = kindOfRow(row);
    if (!previous) return;
    rows.take();
    yield { kind: previous, row };
  }
}
