/** Finds the header in a grid of cells. */

import type { Block } from "../document.ts";
import { labelled, tableBlocks } from "../table-text.ts";

/** Titles and notes stand above a header, but not this many. */
const HEADER_WITHIN_ROWS = 10;

const filled = (cells: string[]): string[] => cells.filter((cell) => cell.trim());

/** The first row of about the table's width, unless it holds data itself. */
function headerOf(rows: string[][]): number {
  const top = rows.flatMap((cells, at) => (filled(cells).length > 0 ? [{ at, names: filled(cells) }] : []));
  top.splice(HEADER_WITHIN_ROWS);
  const width = Math.max(...top.map(({ names }) => names.length));
  const first = top.find(({ names }) => names.length >= 2 && names.length > width / 2);
  if (!first || first === top.at(-1)) return -1;
  const figures = first.names.filter((name) => /^[^\p{L}]+$/u.test(name) && !/^\s*(19|20)\d\d\b/.test(name));
  return figures.length * 2 >= first.names.length ? -1 : first.at;
}

/** For a table inside running text, whose rows have no numbers that a reader could look up. */
export function gridBlocks(rows: string[][]): Block[] {
  const header = headerOf(rows);
  const above = rows.slice(0, Math.max(header, 0)).map((cells) => ({ text: labelled([], cells) }));
  return [...above, ...tableBlocks({ columns: rows[header] ?? [], rows: rows.slice(header + 1) })];
}
