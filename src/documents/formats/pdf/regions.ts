/** Finds the columns of a page, whatever order its text was drawn in. */

import { type Line, linesOf, MIN_GUTTER, RIGHT_TO_LEFT, type Run, spanOf, widthOf } from "./lines.ts";

/** In multiples of the font size. */
const MIN_COLUMN_WIDTH = 10;
const MIN_COLUMN_LINES = 3;
/** A line of running text reaches about this share of its column's width. */
export const FULL_LINE = 0.75;

/** Tells a column of text from a column of a table, whose cells are short or uneven. */
function isProse(runs: Run[]): boolean {
  const width = widthOf(spanOf(runs));
  const lines = linesOf(runs);
  const full = lines.filter((line) => {
    const wide = line.filter((run) => widthOf(run) >= MIN_COLUMN_WIDTH * FULL_LINE * run.size);
    return wide.reduce((sum, run) => sum + widthOf(run), 0) >= FULL_LINE * width;
  });
  return full.length >= MIN_COLUMN_LINES && full.length * 2 >= lines.length;
}

/** The stretches of lines that leave a gutter free just left of `x`. */
function bandsAt(lines: Line[], x: number): { from: number; to: number; x: number }[] {
  const crossings = lines.flatMap((line, at) => (line.some((run) => run.left < x && run.right > x) ? [at] : []));
  return [-1, ...crossings]
    .map((before, at) => ({ from: before + 1, to: crossings[at] ?? lines.length, x }))
    .filter(({ from, to }) => to - from >= MIN_COLUMN_LINES);
}

/** The page cut into regions of one column each, in reading order. */
export function regionsOf(lines: Line[]): Line[][] {
  const starts = new Map<number, number>();
  for (const run of lines.flat()) {
    const x = Math.round(run.left - (run.size * MIN_GUTTER) / 2);
    starts.set(x, (starts.get(x) ?? 0) + 1);
  }
  const bands = [...starts].flatMap(([x, count]) => (count >= 2 ? bandsAt(lines, x) : []));
  for (const { from, to, x } of bands.sort((a, b) => b.to - b.from - (a.to - a.from) || a.x - b.x)) {
    const runs = lines.slice(from, to).flat();
    const sides = [runs.filter((run) => run.left < x), runs.filter((run) => run.left >= x)];
    if (!sides.every(isProse)) continue;
    if (runs.filter((run) => RIGHT_TO_LEFT.test(run.text)).length * 2 > runs.length) sides.reverse();
    return [lines.slice(0, from), ...sides.map(linesOf), lines.slice(to)].flatMap(regionsOf);
  }
  return lines.length > 0 ? [lines] : [];
}
