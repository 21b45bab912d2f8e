/** Puts a table's runs into columns, and its lines into rows. */

import { unwrap } from "../wrapping.ts";
import { isFigure, type Line, middleOf, type Run, type Span, spanOf, stepOf, widthOf } from "./lines.ts";
import { gapsOf, INTERLEAVED } from "./table-bounds.ts";

/** A run, and the first and last columns that it reaches into. */
export interface Cell extends Run {
  from: number;
  to: number;
}

export type GridLine = [Cell, ...Cell[]];

// In multiples of the font size.

const MAX_WRAP_STEP = 1.6;
const MIN_WRAPPED_WIDTH = 7;
const MAX_INDENT = 3;
const UNFINISHED = /(?:[,&/-]|\b(?:and|or|of|to|for|in|on|from|by|the|with|net))$/;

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
  const indents = rows.flatMap(([first]) => (first.left > labels.right ? { left: edge, right: first.left } : []));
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

/** The usual step from one row to the next. A row's fullest line is its first or its last. */
function rowStepOf(grid: GridLine[]): number {
  const fullest = grid.reduce((most, { length }) => Math.max(most, length), 0);
  const usual = [-1, 1].map((side) => {
    const steps = grid.flatMap((line, at) => {
      const other = grid[at + side];
      return other && line[0].from === 0 && line.length * 1.5 > fullest ? Math.abs(stepOf(line, other)) : [];
    });
    return steps.sort((a, b) => a - b)[Math.floor(steps.length / 2)] ?? 0;
  });
  return Math.max(...usual);
}

/** Lines gathered into rows, since a cell's text may be wrapped. */
export function rowsOf(grid: GridLine[], labelsEnd: number): Cell[][] {
  const rowStep = rowStepOf(grid);
  const goesOn = (row: Cell[], above: GridLine, line: GridLine): boolean => {
    const step = stepOf(above, line);
    const figures = line.filter(({ text, from }) => isFigure(text) && (from > 0 || line.length > 1));
    if (figures.some(({ from }) => row.some((cell) => cell.from === from && isFigure(cell.text)))) return false;
    if (step < INTERLEAVED) return true;
    const [[label], [first]] = [above, line];
    const onlyLabel = row.every(({ from }) => from === 0);
    if (step > MAX_WRAP_STEP || (onlyLabel && label.text.endsWith(":"))) return false;
    const isUnderLong = ({ from, text }: Cell): boolean =>
      /^[\p{Ll}(]/u.test(text) ||
      above.some((cell) => cell.from === from && widthOf(cell) > MIN_WRAPPED_WIDTH * cell.size);
    if (first.from > 0)
      return onlyLabel || step < rowStep * 0.9 || (rowStep <= MAX_WRAP_STEP && line.some(isUnderLong));
    if (label.from === 0 && label.bold !== first.bold) return false;
    const isRest = /^\p{Ll}/u.test(first.text) && !/^\p{Ll}/u.test(row[0]?.text ?? "");
    if (isRest || step < rowStep * 0.85) return true;
    const isFull = label.right + (first.text.split(" ")[0]?.length ?? 0) * first.size * 0.5 > labelsEnd;
    return (
      (onlyLabel || line.length === 1) && label.from === 0 && (UNFINISHED.test(label.text) || (onlyLabel && isFull))
    );
  };
  const rows: Cell[][] = [];
  for (const [at, line] of grid.entries()) {
    const [row, above] = [rows.at(-1), grid[at - 1]];
    if (row && above && goesOn(row, above, line)) row.push(...line);
    else rows.push([...line]);
  }
  return rows;
}

/** A figure that overflows its column does so to the left, and words to the right. */
export function textsOf(row: Cell[], width: number): string[] {
  const lines = Array.from({ length: width }, (): string[] => []);
  for (const { text, from, to } of row) {
    if (isFigure(text)) lines[to]?.push(text.replace(/ (?=[)%])|(?<=\() /g, ""));
    else lines[from]?.push(text);
  }
  return lines.map((texts) => unwrap(texts));
}
