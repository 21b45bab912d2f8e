/** Gathers a table's lines into rows. */

import { unwrap } from "../wrapping.ts";
import { isFigure, stepOf, widthOf } from "./lines.ts";
import { INTERLEAVED } from "./table-bounds.ts";
import type { Cell, GridLine } from "./table-grid.ts";

// In multiples of the font size.
const MAX_WRAP_STEP = 1.6;
const MIN_WRAPPED_WIDTH = 7;
const MAX_TIGHT_STEP = 1.45;
const UNFINISHED = /(?:[,&/-]|\b(?:and|or|of|to|for|in|on|from|by|the|with|net))$/;

/** The usual step from one row to the next. A row's fullest line is its first or its last. */
function rowStepOf(grid: GridLine[]): number {
  const fullest = grid.reduce((most, { length }) => Math.max(most, length), 0);
  const usual = [-1, 1].map((side) => {
    const steps = grid.flatMap((line, at) => {
      const other = grid[at + side];
      return other && line[0].from === 0 && line.length * 1.5 > fullest ? Math.abs(stepOf(line, other)) : [];
    });
    const whole = steps.filter((step) => step >= INTERLEAVED).sort((a, b) => a - b);
    return whole[Math.floor(whole.length / 2)] ?? 0;
  });
  return Math.max(...usual);
}

/** Lines gathered into rows, since a cell's text may be wrapped. */
export function rowsOf(grid: GridLine[], labelsEnd: number): Cell[][] {
  const rowStep = rowStepOf(grid);
  /** The step before the row that is being gathered. */
  let leadIn = 0;
  const goesOn = (row: Cell[], above: GridLine, line: GridLine): boolean => {
    const step = stepOf(above, line);
    const figures = line.filter(({ text, from }) => isFigure(text) && (from > 0 || line.length > 1));
    if (figures.some(({ from }) => row.some((cell) => cell.from === from && isFigure(cell.text)))) return false;
    const isNear = ({ from, y, size }: Cell): boolean =>
      y - (row.findLast((cell) => cell.from === from)?.y ?? y) < size * MAX_TIGHT_STEP;
    if (step < INTERLEAVED) return line.every(isNear);
    const [[label], [first]] = [above, line];
    const onlyLabel = row.every(({ from }) => from === 0);
    if (step > MAX_WRAP_STEP || (onlyLabel && label.text.endsWith(":"))) return false;
    const isUnderLong = ({ from, text }: Cell): boolean =>
      /^[\p{Ll}(]/u.test(text) ||
      above.some((cell) => cell.from === from && widthOf(cell) > MIN_WRAPPED_WIDTH * cell.size);
    if (first.from > 0)
      return onlyLabel || step < rowStep * 0.9 || (rowStep <= MAX_WRAP_STEP && line.some(isUnderLong));
    // A long cell begins above the line on which its label is centred.
    if (row.every(({ from }) => from > 0) && step < leadIn * 0.9) return true;
    if (label.from === 0 && label.bold !== first.bold) return false;
    const isRest = /^\p{Ll}/u.test(first.text) && !/^\p{Ll}/u.test(row[0]?.text ?? "");
    if (!isRest && !onlyLabel && line.length === 1 && first.text.endsWith(":")) return false;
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
    else {
      rows.push([...line]);
      leadIn = above ? stepOf(above, line) : 0;
    }
  }
  return rows;
}

/** A figure that overflows its column does so to the left, and words to the right. */
export function textsOf(row: Cell[], width: number): string[] {
  const lines = Array.from({ length: width }, (): string[] => []);
  for (const { text, from, to } of row) {
    if (isFigure(text)) lines[to]?.push(text.replace(/ (?=[)%])|(?<=[($£¥₩]) /g, ""));
    else lines[from]?.push(text);
  }
  return lines.map((texts) => unwrap(texts));
}
