/** Finds lines, columns, paragraphs and headings from where text stands, whatever order it was drawn in. */

import type { Block } from "../document.ts";
import { unwrap } from "./lines.ts";

/** A piece of text on one baseline. `y` grows down the page. */
export interface Run {
  text: string;
  left: number;
  right: number;
  y: number;
  size: number;
}

/** The runs on one baseline, from left to right. */
type Line = [Run, ...Run[]];

// Distances are in multiples of the font size.
const SAME_LINE = 0.5;
const WORD_GAP = 0.12;
const MIN_GUTTER = 0.8;
/** Justified text stretches its spaces to more than a narrow gutter. */
const MIN_CELL_GAP = 1.7;
const MIN_COLUMN_WIDTH = 10;
const MAX_LEADING = 2.2;
const MIN_COLUMN_LINES = 3;
/** A line of running text reaches about this share of its column's width. */
const FULL_LINE = 0.75;
const HEADING_SIZE = 1.12;
const MAX_HEADING_CHARS = 120;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;

const least = (values: number[]): number => values.reduce((a, b) => Math.min(a, b), Infinity);
const most = (values: number[]): number => values.reduce((a, b) => Math.max(a, b), -Infinity);

/** Runs that nearly touch become one, so that a gap within a line is a gutter or the edge of a cell. */
function joined(runs: Run[], maxGap: number): Line {
  const line: Run[] = [];
  for (const run of runs.sort((a, b) => a.left - b.left)) {
    const last = line.at(-1);
    const gap = last ? (run.left - last.right) / Math.max(run.size, last.size) : Infinity;
    // Some programs make bold type by drawing the text twice.
    if (last?.text.endsWith(run.text) && Math.abs(run.right - last.right) < run.size * WORD_GAP) continue;
    if (!last || gap > maxGap) {
      line.push({ ...run });
      continue;
    }
    const space = gap > WORD_GAP ? " " : "";
    if (run.text.length > last.text.length) Object.assign(last, { size: run.size, y: run.y });
    const backwards = RIGHT_TO_LEFT.test(run.text) || (RIGHT_TO_LEFT.test(last.text) && !/\p{L}/u.test(run.text));
    last.text = backwards ? run.text + space + last.text : last.text + space + run.text;
    last.right = Math.max(last.right, run.right);
  }
  return line as Line;
}

function linesOf(runs: Run[]): Line[] {
  const lines: Line[] = [];
  for (const run of runs.toSorted((a, b) => a.y - b.y)) {
    const line = lines.at(-1);
    if (line && run.y - line[0].y <= SAME_LINE * Math.max(run.size, line[0].size)) line.push(run);
    else lines.push([run]);
  }
  return lines.map((line) => joined(line, MIN_GUTTER));
}

/** Tells a column of text from a column of a table, whose cells are short or uneven. */
function isProse(runs: Run[]): boolean {
  const width = most(runs.map((run) => run.right)) - least(runs.map((run) => run.left));
  const lines = linesOf(runs);
  const full = lines.filter((line) => {
    const wide = line.filter((run) => run.right - run.left >= MIN_COLUMN_WIDTH * FULL_LINE * run.size);
    return wide.reduce((sum, run) => sum + run.right - run.left, 0) >= FULL_LINE * width;
  });
  return full.length >= MIN_COLUMN_LINES && full.length * 2 >= lines.length;
}

/** The stretches of lines that leave a gutter free just left of `x`, tallest first. */
function bandsAt(lines: Line[], x: number): { from: number; to: number; x: number }[] {
  const crossings = lines.flatMap((line, at) => (line.some((run) => run.left < x && run.right > x) ? [at] : []));
  return [-1, ...crossings]
    .map((before, at) => ({ from: before + 1, to: crossings[at] ?? lines.length, x }))
    .filter(({ from, to }) => to - from >= MIN_COLUMN_LINES);
}

/** The page cut into regions of one column each, in reading order. */
function regionsOf(lines: Line[]): Line[][] {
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

function paragraphsOf(lines: Line[], bodySize: number): Block[] {
  const runs = lines.flat();
  const width = most(runs.map((run) => run.right)) - least(runs.map((run) => run.left));
  const steps = lines.map(([run], at) => (run.y - (lines[at - 1]?.[0].y ?? -Infinity)) / run.size);
  const sorted = steps.filter((step) => step >= 1).sort((a, b) => a - b);
  const leading = Math.min(sorted[Math.floor(sorted.length / 4)] ?? 1, MAX_LEADING);
  const paragraphs: Line[][] = [];
  for (const [at, line] of lines.entries()) {
    const resized = Math.abs(line[0].size / (lines[at - 1]?.[0].size ?? 1) - 1) > HEADING_SIZE - 1;
    if (resized || (steps[at] ?? 0) > leading * 1.25) paragraphs.push([line]);
    else paragraphs.at(-1)?.push(line);
  }
  return paragraphs.map((paragraph) => {
    const isWrapped = (at: number): boolean => {
      const [line, next] = paragraph.slice(at, at + 2) as [Line, Line];
      const isFull = line[0].right - line[0].left >= FULL_LINE * width || /^\p{Ll}/u.test(next[0].text);
      return line.length === 1 && next.length === 1 && isFull;
    };
    const text = unwrap(
      paragraph.map((line) => line.map((run) => run.text.trim()).join(" | ")),
      isWrapped,
    );
    const isLarge = paragraph.every((line) => line.length === 1 && line[0].size >= bodySize * HEADING_SIZE);
    if (!isLarge || text.length > MAX_HEADING_CHARS) return { text };
    return { text, level: paragraph.some(([run]) => run.size >= bodySize * 1.5) ? 1 : 2 };
  });
}

export function pageBlocks(runs: Run[]): Block[] {
  const letters = new Map<number, number>();
  for (const { size, text } of runs) letters.set(size, (letters.get(size) ?? 0) + text.length);
  const [bodySize = 1] = [...letters].sort((a, b) => b[1] - a[1])[0] ?? [];
  const regions = regionsOf(linesOf(runs)).map((lines) => lines.map((line) => joined(line, MIN_CELL_GAP)));
  return regions.flatMap((lines) => paragraphsOf(lines, bodySize));
}
