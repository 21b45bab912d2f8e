/** Finds the header in a grid of cells. */

/** Titles and notes stand above a header, but not this many. */
const HEADER_WITHIN_ROWS = 10;

const filled = (cells: string[]): string[] => cells.filter((cell) => cell.trim());

/** The first row of about the table's width, unless it holds data itself. Else -1. */
export function headerOf(rows: string[][]): number {
  const top = rows.flatMap((cells, at) => (filled(cells).length > 0 ? [{ at, names: filled(cells) }] : []));
  top.splice(HEADER_WITHIN_ROWS);
  const width = Math.max(...top.map(({ names }) => names.length));
  const first = top.find(({ names }) => names.length >= 2 && names.length > width / 2);
  if (!first || first === top.at(-1)) return -1;
  const figures = first.names.filter((name) => /^[^\p{L}]+$/u.test(name) && !/^\s*(19|20)\d\d\b/.test(name));
  return figures.length * 2 >= first.names.length ? -1 : first.at;
}
