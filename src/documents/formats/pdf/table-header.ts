/** Finds the lines that head a table, and gives each column the words of all that stand over it. */

import { unwrap } from "../wrapping.ts";
import { isBold, isFigure, middleOf, type Span, spanOf, widthOf } from "./lines.ts";
import { amountsOf, isUnder } from "./table-bounds.ts";
import type { Cell, GridLine } from "./table-grid.ts";
import { rowsOf } from "./table-rows.ts";

const MAX_HEADER_LINES = 10;

type Range = [from: number, to: number];

/** How many of the first lines are the header. */
export function headerLength(grid: GridLine[]): number {
  const top = grid.slice(0, MAX_HEADER_LINES + 1);
  const values = grid.flat().filter(({ from }) => from > 0);
  const firstAmounts = top.findIndex((line) => amountsOf(line).length > 0);
  const firstPlain = top.findIndex((line) => !isBold(line.slice(-1)));
  const ofFigures = values.filter(({ text }) => isFigure(text)).length * 2 >= values.length;
  let length = firstAmounts;
  // A bold header may hold figures, as the sizes in a price list are.
  const isBoldRow = firstPlain === 1 && grid.length > 2 && grid.filter((line) => isBold(line)).length === 1;
  if (firstAmounts === 0 && isBoldRow && top[0]?.every(({ text }) => !/\p{Sc}|\d[,.]\d/u.test(text))) return 1;
  if (firstAmounts !== 0 && !(ofFigures && firstAmounts > 0)) {
    // Two plain columns of words are names and their values.
    if (firstPlain <= 0 && (values.every(({ from }) => from === 1) || grid[0]?.[0].text.endsWith(":"))) return 0;
    const [firstRow = []] = rowsOf(grid, Infinity);
    length = firstPlain > 0 ? firstPlain : top.findLastIndex(([cell]) => firstRow.includes(cell)) + 1;
    if (firstAmounts > 0) length = Math.min(length, firstAmounts);
  }
  if (length >= grid.length || (top[0]?.length === 2 && top[0][0].text.endsWith(":"))) return 0;
  // A label alone, just above the first figures, heads those rows and no column.
  const last = top
    .slice(0, length)
    .findLastIndex((line) => line.some(({ to }) => to > 0) && (line.length > 1 || line[0].from > 0));
  return last + 1;
}

/** The groups of columns whose names repeat, as "Q1 Q2 Q1 Q2" does under two years. */
function repeatedGroups(names: string[], count: number): Range[] {
  for (const [start, name] of names.entries()) {
    const length = names.indexOf(name, start + 1) - start;
    if (!name || length < 2 || start + length * count > names.length) continue;
    const all = names.slice(start, start + length * count);
    if (all.every((other, at) => other === all[at % length]))
      return Array.from({ length: count }, (_, at) => [start + at * length, start + (at + 1) * length - 1]);
  }
  return [];
}

/** The most columns within `free` over whose middle the cell stands. */
function centredOver(cell: Cell, [first, last]: Range, extents: Span[]): Range | undefined {
  let best: Range | undefined;
  for (let from = cell.from; from >= first; from -= 1) {
    for (let to = cell.to; to <= last; to += 1) {
      const span = spanOf([extents[from] ?? cell, extents[to] ?? cell]);
      const isCentred =
        Math.abs(middleOf(span) - middleOf(cell)) < Math.max(cell.size, widthOf(span) / (to - from + 1) / 3);
      if (isCentred && (!best || to - from > best[1] - best[0])) best = [from, to];
    }
  }
  return best;
}

/** The columns that each cell of a line heads. `below` has the names that the lines under it gave. */
function rangesOf(line: GridLine, below: string[], extents: Span[]): Range[] {
  const heads = line.filter(({ to }) => to > 0);
  const groups = heads.length > 1 ? repeatedGroups(below, heads.length) : [];
  const fits = heads.every(({ from, to }, at) => from <= (groups[at]?.[1] ?? -1) && to >= (groups[at]?.[0] ?? 0));
  let taken = 0;
  return line.map((cell, at): Range => {
    if (cell.to === 0) return [0, 0];
    const group = fits && groups[heads.indexOf(cell)];
    if (group) return group;
    const free: Range = [Math.min(taken + 1, cell.from), Math.max((line[at + 1]?.from ?? below.length) - 1, cell.to)];
    const centred = centredOver(cell, free, extents);
    const wide = centred ?? [cell.from, free[1]];
    // A word over one column is the first line of its name, unless dates stand side by side under it.
    const overDates = below.slice(wide[0], wide[1] + 1).every((name) => /\d/.test(name));
    const own = extents[cell.from] ?? cell;
    const isBeside = Math.max(own.left - cell.left, cell.right - own.right) > cell.size && !isUnder(own, cell);
    const overMany =
      (cell.from < cell.to || (isBeside && below.some(Boolean))) && below.slice(wide[0], wide[1] + 1).every(Boolean);
    const range: Range = overDates || (overMany && centred) ? wide : [cell.from, cell.to];
    taken = range[1];
    return range;
  });
}

export function namesOf(header: GridLine[], extents: Span[]): string[] {
  const names = extents.map(() => "");
  const notes: string[] = [];
  for (const line of header.toReversed()) {
    // "(in millions)" holds for the whole table, and is said once.
    if (line.length === 1 && /^\(.{9,}\)$/.test(line[0].text)) {
      notes.unshift(line[0].text);
      continue;
    }
    for (const [at, [from, to]] of rangesOf(line, names, extents).entries()) {
      for (let column = from; column <= to; column += 1)
        names[column] = unwrap([line[at]?.text ?? "", names[column] ?? ""].filter(Boolean));
    }
  }
  return names.with(0, [names[0], ...notes].join(" ").trim());
}
