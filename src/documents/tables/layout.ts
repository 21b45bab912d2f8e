/** What each row of a sheet is. Search and SQL both read a sheet through `partsOf`. */

import { figureColumns, kindOf } from "./cell-kind.ts";
import { columnNames, headerHeight, isNames } from "./header.ts";
import { RowWindow } from "./row-window.ts";
import { cellAt, ownCells, type Row, shown } from "./sheet.ts";
import { divided, tableStarts } from "./side-by-side.ts";
import { Totals } from "./totals.ts";

export interface TableStart {
  kind: "table";
  /** Each column's headers, by its number. */
  columns: Map<number, string>;
  header: Row[];
  /** Titles and remarks since the table before. */
  above: Row[];
}

/** A `line` stands outside any table. The other rows belong to the table that started last. */
export type Part = TableStart | { kind: "line" | "section" | "repeat" | "total" | "doubtful" | "record"; row: Row };

const LOOKAHEAD_ROWS = 30;
const MAX_LINES_ABOVE = 12;
const REMARK = /^([*※]|```|(notes?|source|주|출처|비고) ?[:)])|:$/i;

const textOf = (row: Row | undefined): string => (row ? ownCells(row).map(shown).join("\n").toLowerCase() : "");

export function* partsOf(sheetRows: Iterable<Row>): Generator<Part> {
  const rows = new RowWindow(sheetRows);
  let above: Row[] = [];
  const lines = (count: number): Part[] => above.splice(0, count).map((row) => ({ kind: "line", row }));
  while (rows.next) {
    const ahead = rows.ahead(LOOKAHEAD_ROWS);
    const starts = above.length === 0 || rows.atGap ? tableStarts(untilGap(ahead)) : [];
    const height = headerHeight(ahead);
    if (starts.length > 0) {
      for (const side of divided(sideBySide(rows, above), starts)) yield* partsOf(side);
      above = [];
    } else if (height === undefined) {
      above.push(...rows.take());
      yield* lines(above.length - MAX_LINES_ABOVE);
    } else {
      const header = rows.take(height);
      const sample = sampleOf(rows);
      const table: TableStart = { kind: "table", columns: columnNames(header, sample), header, above };
      above = [];
      yield table;
      yield* body(rows, table, sample);
    }
  }
  yield* lines(above.length);
}

function untilGap(rows: Row[]): Row[] {
  return rows.filter(({ number }, at) => number === (rows[0]?.number ?? 0) + at);
}

/** The first rows of data. Those after a gap count only while there are too few. */
function sampleOf(rows: RowWindow): Row[] {
  const ahead = rows.ahead(LOOKAHEAD_ROWS);
  const start = ahead.findIndex(({ cells }) => cells.length > 1);
  return untilGap(ahead.slice(Math.max(start, 0)));
}

function* sideBySide(rows: RowWindow, above: Row[]): Generator<Row> {
  yield* above;
  const figures = figureColumns(untilGap(rows.ahead(LOOKAHEAD_ROWS)));
  do yield* rows.take();
  while (rows.next && !(rows.atGap && headerAhead(rows.ahead(LOOKAHEAD_ROWS), figures) >= 0));
}

/** Where another header stands, if only titles come before it, or else -1. `figures` are columns of the table so far. */
function headerAhead(ahead: Row[], figures: ReadonlySet<number>, width = Infinity): number {
  const at = ahead.findIndex(({ cells }) => cells.length > 1);
  const [row, next] = ahead.slice(at);
  if (at < 0 || !row || !next || !isNames([row, next])) return -1;
  const names = row.cells.filter((cell) => kindOf(cell) !== "missing");
  const isBold = ({ cells }: Row): boolean => cells.every(({ bold }) => bold);
  if (row.cells.length > width + 1 || (isBold(row) && !isBold(next))) return at;
  // A year is a name only where nothing else explains it: 2000 is also an amount.
  const words = at > 0 || names.length > 2 ? names : names.filter((cell) => kindOf(cell) === "word");
  const below = figureColumns(untilGap(ahead.slice(at + 1)));
  const misfits = words.filter(({ column }) => figures.has(column) || below.has(column));
  const isData = [...figures].some((column) => kindOf(cellAt(row, column)) === "missing" && below.has(column));
  return misfits.length > 0 && !(isData && at === 0 && cellAt(row, ahead[1]?.cells[0]?.column ?? 0)) ? at : -1;
}

function* body(rows: RowWindow, { columns, header, above }: TableStart, sample: Row[]): Generator<Part> {
  const totals = new Totals(sample);
  const figures = figureColumns(sample);
  const headerTexts = new Set(header.map(textOf));
  const headerStarts = new Set(header.map((row) => textOf(row).split("\n")[0]));
  const isRepeat = (row: Row | undefined): boolean =>
    row !== undefined &&
    headerStarts.has(String(ownCells(row)[0]?.value).toLowerCase()) &&
    headerTexts.has(textOf(row));
  let previous = "table" as Part["kind"];

  for (let row = rows.next; row; row = rows.next) {
    const [cell, second] = row.cells;
    const apart = rows.atGap || previous === "total" || previous === "line";
    const isLone = !second && cell !== undefined && columns.size > 1;
    const isLabel =
      isLone && kindOf(cell) === "word" && (apart || !!cell.through || !!cell.bold || REMARK.test(shown(cell)));
    let kind: Exclude<Part["kind"], "table"> | undefined = isRepeat(row) ? "repeat" : undefined;

    if (!kind && (apart || isLabel)) {
      const ahead = rows.ahead(LOOKAHEAD_ROWS);
      const at: number = previous === "table" ? -1 : headerAhead(ahead, figures, columns.size);
      // A printed report repeats its title with its header on every page.
      const isNextPage =
        isRepeat(ahead[at]) && (previous === "line" || above.some((line) => textOf(line) === textOf(row)));
      if (at >= 0 && !isNextPage) return;
      const leadsData = !isNextPage && (ahead.slice(1, 3).some(({ cells }) => cells.length > 1) ?? false);
      if (isLabel) kind = leadsData && !/^[*※`]/.test(shown(cell)) ? "section" : "line";
      else if (rows.atGap && !row.cells.some(({ column }) => columns.has(column))) kind = "line";
      totals.startGroup();
    }
    previous = kind ?? totals.judge(row);
    rows.take();
    yield { kind: previous, row };
  }
}
