/** A table whose format says which cells are merged, and may say which are headers. */

import type { Block } from "../document.ts";
import { labelled, type Table, tableBlocks } from "../table-text.ts";

export interface MergedCell {
  text: string;
  columns?: number | undefined;
  rows?: number | undefined;
  /** Declared as a header, or wholly in bold type. */
  header?: boolean | undefined;
}

/** A table with a longer cell lays out a page, and its cells are read as paragraphs. */
const MAX_DATA_CELL_CHARS = 2000;
const MAX_HEADER_ROWS = 5;
/** Titles and notes stand above a header, but not this many. */
const HEADER_WITHIN_ROWS = 10;
/** A name or a merged cell is cut to this length wherever it is repeated. */
const MAX_REPEATED_CHARS = 120;
const MAX_HEADER_CHARS = 4000;
/** Repeating merged cells makes a table this many times larger at most. Spans past that count as one cell. */
const MAX_GROWTH = 20;
const SMALL_TABLE_CHARS = 2000;

/** Like `tableBlocks`, and a header too long to repeat is given once, whole. */
export function wholeTable({ columns, rows }: Table): Block[] {
  const isHuge = columns.join(" | ").length > MAX_HEADER_CHARS;
  const isCut = isHuge || rows.length === 0 || columns.some(({ length }) => length > MAX_REPEATED_CHARS);
  const header = isCut ? [{ text: columns.filter(Boolean).join(" | ") }] : [];
  return [...header, ...tableBlocks({ columns: isHuge ? [] : columns, rows })];
}

/** Each cell in every place that it covers. */
function spread(rows: MergedCell[][]): MergedCell[][] {
  const costOf = ({ text }: MergedCell): number => Math.min(text.length, MAX_REPEATED_CHARS) + 3;
  let budget = rows.flat().reduce((sum, cell) => sum + costOf(cell) * MAX_GROWTH, SMALL_TABLE_CHARS);
  const grid = rows.map((): MergedCell[] => []);
  for (const [top, cells] of rows.entries()) {
    let left = 0;
    for (const cell of cells) {
      while (grid[top]?.[left]) left += 1;
      let height = Math.min(Math.max(Math.floor(cell.rows || 1), 1), rows.length - top);
      let width = Math.max(Math.floor(cell.columns || 1), 1);
      const cost = (height * width - 1) * costOf(cell) + (height - 1) * left;
      if (cost > budget) [height, width] = [1, 1];
      else budget -= cost;
      for (const row of grid.slice(top, top + height)) for (let at = left; at < left + width; at += 1) row[at] ??= cell;
      left += width;
    }
  }
  return grid.map((row) => Array.from(row, (cell) => cell ?? { text: "" }));
}

/** How many rows the cells' marks and spans show to be the header. Undefined where they show nothing. */
function headerRows(grid: MergedCell[][]): number | undefined {
  const [first = [], second = []] = grid;
  const isMarked = (row: MergedCell[]): boolean =>
    row.some(({ header }) => header) && row.every(({ header, text }) => header || !text);
  const isBand = (row: MergedCell[]): boolean => row.length > 1 && row[0] === row.at(-1);
  const marked = grid.findIndex((row, at) => !isMarked(row) || (at > 0 && isBand(row)));
  // Names down the side, each with its value beside it.
  if (marked === 0 && first[0]?.header && second[0]?.header) return 0;
  const isGroup = (cell: MergedCell, at: number): boolean => cell === first[at + 1] && second[at] !== second[at + 1];
  const hasGroups = first.some(isGroup) && second.every(({ text }) => !/^[^\p{L}]*\d[,.]\d|\p{Sc}\s?\d/u.test(text));
  const isNames = second.every(({ text }) => !/^(?!(19|20)\d\d$)\d+$/.test(text));
  const depth = Math.max(marked < 0 ? 1 : marked, hasGroups && isNames ? 2 : 0);
  return depth > 0 ? Math.min(depth, MAX_HEADER_ROWS, grid.length - 1) : undefined;
}

/** For a table that marks no header: the first row of about its width, unless that holds data itself. Else -1. */
function guessedHeader(rows: string[][]): number {
  const named = rows.map((cells, at) => ({ at, names: cells.filter((cell) => cell.trim()) }));
  const top = named.filter(({ names }) => names.length > 0).slice(0, HEADER_WITHIN_ROWS);
  const width = Math.max(...top.map(({ names }) => names.length));
  const first = top.find(({ names }) => names.length >= 2 && names.length > width / 2);
  if (!first || first === top.at(-1)) return -1;
  const figures = first.names.filter((name) => /^[^\p{L}]+$/u.test(name) && !/^\s*(19|20)\d\d\b/.test(name));
  return figures.length * 2 >= first.names.length ? -1 : first.at;
}

export function mergedTableBlocks(rows: MergedCell[][]): Block[] {
  const all = spread(rows).filter((row) => row.some(({ text }) => text));
  // A cell across the whole top is the table's caption.
  const firstDivided = all.findIndex((row) => row[0] !== row.at(-1));
  const start = Math.max(firstDivided, 0);
  const captions = [...new Set(all.slice(0, start).map(([cell]) => cell))].map((cell) => ({ text: cell?.text ?? "" }));
  const grid = all.slice(start);
  const depth = headerRows(grid);
  const seen = new Set<MergedCell>();
  const textOf = (cell: MergedCell = { text: "" }): string => {
    const text = seen.has(cell) ? cell.text.slice(0, MAX_REPEATED_CHARS) : cell.text;
    seen.add(cell);
    return text;
  };
  const texts = grid.slice(depth).map((row) => row.map((cell, at) => (at > 0 && cell === row[0] ? "" : textOf(cell))));
  if (depth === undefined) {
    const found = guessedHeader(texts);
    const above = texts.slice(0, Math.max(found, 0)).map((cells) => ({ text: labelled([], cells) }));
    return [...captions, ...above, ...wholeTable({ columns: texts[found] ?? [], rows: texts.slice(found + 1) })];
  }
  const header = grid.slice(0, depth);
  const width = Math.max(0, ...header.map(({ length }) => length));
  const columns = Array.from({ length: width }, (_, at) =>
    [...new Set(header.map((row) => row[at]))].map(textOf).join(" ").trim(),
  );
  return [...captions, ...wholeTable({ columns, rows: texts })];
}

/** For a format whose cells hold blocks. A table that only arranges them, or holds another, gives them as they are. */
export function nestedTableBlocks(rows: (Omit<MergedCell, "text"> & { blocks: Block[] })[][]): Block[] {
  const inner = rows.flat().flatMap(({ blocks }) => blocks);
  const isLayout =
    rows.every((cells) => cells.filter(({ blocks }) => blocks.length > 0).length < 2) ||
    inner.some(({ header }) => header !== undefined);
  if (isLayout) return inner;
  const cells = rows.map((row) =>
    row.map(({ blocks, ...cell }) => ({ ...cell, text: blocks.map(({ text }) => text).join(" ") })),
  );
  return cells.flat().some(({ text }) => text.length > MAX_DATA_CELL_CHARS) ? inner : mergedTableBlocks(cells);
}
