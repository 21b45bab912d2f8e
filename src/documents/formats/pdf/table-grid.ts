/** Puts a table's runs into columns. */

import { type Line, middleOf, type Run, type Span, spanOf, widthOf } from "./lines.ts";
import { gapsOf } from "./table-bounds.ts";

/** A run, and the first and last columns that it reaches into. */
export interface Cell extends Run {
  from: number;
  to: number;
}

export type GridLine = [Cell, ...Cell[]];

/** In multiples of the font size. */
const MAX_INDENT = 3;

/** The middle of the widest part of `gutter` that the fewest runs cross. */
function clearest(gutter: Span, runs: Run[]): { x: number; crossings: number } {
  const near = runs.filter(({ left, right }) => right > gutter.left && left < gutter.right);
  const edges = near.flatMap(({ left, right }) => [
    { x: Math.max(left, gutter.left), change: 1 },
    { x: Math.min(right, gutter.right), change: -1 },
  ]);
  let best = { x: middleOf(gutter), crossings: Infinity };
  let [left, crossings] = [gutter.left, 0];
  for (const { x, change } of [...edges.sort((a, b) => a.x - b.x), { x: gutter.right, change: 0 }]) {
    if (x > left && crossings <= best.crossings) best = { x: (left + x) / 2, crossings };
    [left, crossings] = [x, crossings + change];
  }
  return best;
}

/** The fewest borders that part every two neighbours. A header and its figures need not overlap to share a column. */
export function bordersOf(lines: Line[]): number[] {
  const rows = lines.filter(({ length }) => length > 1);
  const { left: edge } = spanOf(rows.flat());
  const labels = spanOf(rows.flatMap(([first]) => (first.left < edge + MAX_INDENT * first.size ? first : [])));
  // A line with no label has a border before its first cell too.
  const values = spanOf(rows.flatMap(([first, second]) => (first.left < labels.right && second ? second : [])));
  const isValue = (run: Run): boolean => run.left > labels.right && middleOf(run) > (labels.right + values.left) / 2;
  const indents = rows.flatMap(([first]) => (isValue(first) ? { left: edge, right: first.left } : []));
  const gaps = [...rows.flatMap(gapsOf), ...indents].sort((a, b) => a.right - b.right);
  const gutters: Span[] = [];
  for (const gap of gaps) {
    const last = gutters.at(-1);
    if (last && gap.left < last.right) last.left = Math.max(last.left, gap.left);
    else gutters.push({ ...gap });
  }
  const runs = rows.flat();
  return gutters.flatMap((gutter) => {
    const { x, crossings } = clearest(gutter, runs);
    // A wide space inside one cell is crossed by the cells above and below it.
    return crossings > gaps.filter(({ left, right }) => left <= x && x <= right).length ? [] : x;
  });
}

export function gridOf(lines: Line[], borders: number[]): GridLine[] {
  const columnAt = (x: number): number => borders.findLastIndex((border) => border < x) + 1;
  const placed = (run: Run): Cell => {
    const slack = Math.min(run.size, widthOf(run)) / 2;
    return { ...run, from: columnAt(run.left + slack), to: columnAt(run.right - slack) };
  };
  return lines.map((line) => {
    const cells: Cell[] = [];
    for (const cell of line.map(placed)) {
      const last = cells.at(-1);
      if (last?.from !== cell.from) cells.push(cell);
      else Object.assign(last, { text: `${last.text} ${cell.text}`, right: cell.right, to: cell.to });
    }
    return cells as GridLine;
  });
}

/** Where each column's own cells stand. */
export function extentsOf(grid: GridLine[], borders: number[]): Span[] {
  const cells = Array.from({ length: borders.length + 1 }, (): Span[] => []);
  for (const cell of grid.flat()) if (cell.from === cell.to) cells[cell.from]?.push(cell);
  return cells.map((own, at) =>
    spanOf(own.length > 0 ? own : [{ left: borders[at - 1] ?? 0, right: borders[at] ?? 0 }]),
  );
}
