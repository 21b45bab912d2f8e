import type { Block } from "../document.ts";

/** Titles and notes stand above a header, but not this many. */
const HEADER_WITHIN_ROWS = 10;

const filled = (cells: string[]): string[] => cells.filter(Boolean);

/** The first row of about the table's width, unless it holds data itself. */
function headerOf(rows: string[][]): number {
  const top = rows.flatMap((cells, at) => (cells.some(Boolean) ? [{ at, names: filled(cells) }] : []));
  top.splice(HEADER_WITHIN_ROWS);
  const width = Math.max(...top.map(({ names }) => names.length));
  const first = top.find(({ names }) => names.length >= 2 && names.length > width / 2);
  if (!first || first === top.at(-1)) return -1;
  const figures = first.names.filter((name) => /^[^\p{L}]+$/u.test(name) && !/^(19|20)\d\d\b/.test(name));
  return figures.length * 2 >= first.names.length ? -1 : first.at;
}

/** A block for each row, with each value under its column's name, so that a row can be found and read alone. */
export function rowBlocks(table: string[][]): (Block & { row: number })[] {
  const rows = table.map((cells) => cells.map((cell) => cell.replace(/\s+/g, " ").trim()));
  const header = headerOf(rows);
  const names = rows[header] ?? [];
  return rows.flatMap((cells, at) => {
    const named = cells.map((cell, column) =>
      cell && at > header && names[column] ? `${names[column]}: ${cell}` : cell,
    );
    const text = filled(named).join(" | ");
    return text ? [{ text, row: at + 1 }] : [];
  });
}

/** For a table inside running text, whose rows have no numbers that a reader could look up. */
export function tableBlocks(table: string[][]): Block[] {
  return rowBlocks(table).map(({ text }) => ({ text }));
}
