/** Tells a table's header from the lines above it and the data below. Each function gets the rows from one on. */

import { figureColumns, isFigure, kindOf } from "./cell-kind.ts";
import { type Cell, cellAt, isBold, ownCells, type Row, shown } from "./sheet.ts";

const MAX_HEADER_ROWS = 4;
/** Export details stand above a header, but not this many. */
const MAX_PREAMBLE_ROWS = 12;
const SAMPLE_ROWS = 5;
const MAX_LIST_ITEM_CHARS = 60;

const isYear = (cell: Cell | undefined): boolean => /^(19|20)\d\d(\.(0[1-9]|1[0-2]))?$/.test(String(cell?.value));
const hasMeasure = (cell: Cell | undefined): boolean => /^[\d.,]+ ?[a-z]+$/.test(String(cell?.value));
const isWord = (cell: Cell): boolean => kindOf(cell) === "word";
const firstColumn = (row: Row): number => row.cells[0]?.column ?? 0;

/** Whether the first row names things. Years, days, "5 kg" and 1, 2, 3 are names above figures of another sort. */
export function isNames([row, below]: readonly Row[]): boolean {
  if (!row?.cells.some((cell) => kindOf(cell) !== "missing")) return false;
  const figures = row.cells.filter(isFigure);
  if (figures.length === 0) return true;
  if (!below) return false;
  const isSeries = (sort: (cell: Cell | undefined) => boolean): boolean =>
    figures.every((cell) => {
      const under = cellAt(below, cell.column);
      return sort(cell) && (under?.repeated || !sort(under));
    });
  if (isSeries(isYear)) return true;
  if (figures.length < 2) return false;
  const counts = figures.length > 3 && figures.every(({ value }, at) => Number(value) === at + 1);
  return counts || isSeries((cell) => kindOf(cell) === "date") || isSeries(hasMeasure);
}

/** Whether the second row belongs to the header that the first is in. */
function continues(rows: readonly Row[]): boolean {
  const [upper, lower, ...data] = rows;
  if (!upper || !lower || data.length === 0 || lower.number > upper.number + 1 || !isNames(rows.slice(1))) return false;
  const own = ownCells(lower);
  const divided = ({ column, through = column }: Cell): boolean =>
    own.filter((cell) => column <= cell.column && cell.column <= through).length > 1;
  const figures = figureColumns(data.slice(0, SAMPLE_ROWS));
  const overFigures = own.filter((cell) => figures.has(cell.column) && kindOf(cell) !== "missing");
  if (upper.cells.length === 1) return firstColumn(upper) > firstColumn(lower) && upper.cells.some(divided);
  if (lower.cells.some(({ repeated }) => repeated)) return true;
  if (upper.cells.some(divided) && (overFigures.length > 0 || own.every(({ bold }) => bold))) return true;
  if (own.every((cell) => /^[([].*[)\]]$/.test(shown(cell)))) return true;
  if (overFigures.length === 0) return false;
  // With no merges, as in CSV: units under the names, or groups that are written once or over each of their columns.
  if (own.every((cell) => figures.has(cell.column) || kindOf(cell) === "missing") && own.length < upper.cells.length)
    return !own.some((cell) => /\d\d/.test(shown(cell)));
  const names = upper.cells.map(shown);
  const isRemark = upper.cells.every(({ column }, at) => column === firstColumn(lower) + at);
  const hasGaps = overFigures.some(({ column }) => !cellAt(upper, column)) || own.length > names.length + 1;
  return (hasGaps && !isRemark) || names.some((name, at) => name === names[at - 1]);
}

/** Whether the first row is one of a few narrow ones, such as "Exported: 1 May", above a wider header. */
function isPreamble(rows: readonly Row[]): boolean {
  const [row, next] = rows;
  if (!row || !next) return false;
  // "Exported, 1 May" is no header, and is no record either if one follows it at once.
  if (row.cells.length === 2 && kindOf(row.cells[1]) === "date" && next.cells.filter(isWord).length > 1) return true;
  const at = rows.slice(0, MAX_PREAMBLE_ROWS).findIndex(({ cells }) => cells.length > Math.max(2, row.cells.length));
  const header = rows[at];
  if (!header || !isNames(rows.slice(at))) return false;
  if (at === 1 && header.number > row.number + 1 && firstColumn(header) >= firstColumn(row)) return true;
  const between = rows.slice(1, at).filter(({ cells }) => cells.length > 1);
  const isOwnTable = between.length > 1 && between.every(({ cells }) => kindOf(cells.at(-1)) === "number");
  const hasEmptyCorner = at === 1 && firstColumn(row) > firstColumn(next) && row.cells.length === next.cells.length - 1;
  return !isOwnTable && !hasEmptyCorner && row.cells.length <= Math.max(2, header.cells.length / 2);
}

/** Whether the first rows are remarks, since a wider row of names stands between them and the first figures. */
function hasFullerHeader(rows: readonly Row[], height: number): boolean {
  const first = rows.slice(0, MAX_PREAMBLE_ROWS).findIndex(({ cells }, at) => at >= height && cells.some(isFigure));
  const names = first > height ? rows[first - 1]?.cells : undefined;
  if (!names || rows.slice(0, first - 1).some(({ cells }) => cells.length >= names.length)) return false;
  const figures = figureColumns(rows.slice(first, first + SAMPLE_ROWS));
  return names.some((cell) => figures.has(cell.column) && isWord(cell));
}

function isList(rows: readonly Row[]): boolean {
  const [row, next] = rows;
  if (!row || next?.number !== row.number + 1) return false;
  const isItem = ({ cells: [cell, second] }: Row): boolean =>
    !second &&
    cell?.column === firstColumn(row) &&
    shown(cell).length <= MAX_LIST_ITEM_CHARS &&
    !/[.:]$/.test(shown(cell));
  return rows.every(isItem);
}

/** How many rows the header has: 0 for data without one, and undefined where the first row starts no table. */
export function headerHeight(rows: readonly Row[]): number | undefined {
  const [row] = rows;
  if (!row) return undefined;
  if (row.cells.length === 1 && !continues(rows)) return isList(rows) ? Number(isNames(rows)) : undefined;
  if (row.cells.length === 2 && String(row.cells[0]?.value).endsWith(":")) return undefined;
  const standsOut = isBold(row) && row.cells.some(isWord) && rows[1] !== undefined && !isBold(rows[1]);
  if (!isNames(rows) && !standsOut) return isPreamble(rows) ? undefined : 0;
  let height = 1;
  while (height < MAX_HEADER_ROWS && continues(rows.slice(height - 1))) height += 1;
  return (height === 1 && isPreamble(rows)) || hasFullerHeader(rows, height) ? undefined : height;
}

/** By column, from left to right: every header above it, as in "Sales / 2026". */
export function columnNames(header: readonly Row[], data: readonly Row[]): Map<number, string> {
  const used = new Set([...header, ...data].flatMap(({ cells }) => cells.map(({ column }) => column)));
  const nameIn = (row: Row, level: number, column: number): string[] => {
    const lower = header[level + 1];
    const left = row.cells.findLast((cell) => cell.column < column);
    // A group that is not merged reaches to the next one.
    const isGroup = lower && left && !left.through && cellAt(lower, left.column)?.repeated === undefined;
    const cell =
      cellAt(row, column) ?? (isGroup && cellAt(lower, left.column) && cellAt(lower, column) ? left : undefined);
    return cell ? [shown(cell)] : [];
  };
  return new Map(
    [...used]
      .sort((a, b) => a - b)
      .map((column) => [column, [...new Set(header.flatMap((row, level) => nameIn(row, level, column)))].join(" / ")]),
  );
}
