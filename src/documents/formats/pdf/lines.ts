/** Gathers a page's text into lines, in which a gap is a gutter or the edge of a cell. */

export interface Span {
  left: number;
  right: number;
}

/** A piece of text on one baseline. `y` grows down the page. */
export interface Run extends Span {
  text: string;
  y: number;
  size: number;
  bold: boolean;
}

/** The runs on one baseline, from left to right. */
export type Line = [Run, ...Run[]];

// Distances are in multiples of the font size.
const SAME_LINE = 0.5;
const WORD_GAP = 0.12;
const FIGURE_GAP = 0.5;
const MAX_SPACE = 2.5;
export const MIN_GUTTER = 0.8;
export const RIGHT_TO_LEFT: RegExp = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;

const FIGURE =
  /^[-−–+(△▲▼~<>\s]*(?:[A-Z]{0,2}\p{Sc}|EUR|USD|GBP|KRW|JPY|CHF)?[-−(\s]*\.?\d[\d.,'\s]*[)%\s]*(?:\p{Sc}|[xkmb원명개건일]|bps|pts?|[천만억]\s?원)?(?:\s?\(\w\)|\^\d+|\*+)*$/iu;
const NO_FIGURE = /^\p{Sc}?\s?(?:[-–—−*]+|n\/?[am]|n\.[am]\.)\s?%?$/iu;
const OPENS_FIGURE = /^(?:[A-Z]{0,2}\p{Sc}\s?\(?|\()$/u;
const CLOSES_FIGURE = /^[)%]+$/;
const MARKER = /^(?:[-*•◦▪‣○●□■※–·o§☐☒\p{Co}①-⑳]|\(?(?:\d{1,2}|[a-z가-하]|[ivx]{2,4})[.)]|\d{1,2}(?:\.\d{1,2})+\.?)$/iu;
const LEADER = /(?:[.·…_] ?){5,}/g;
/** A sign that stands at the left of its cell is nearer to the figure before it than to its own. */
const NEXT_SIGN = /(?<=[\d)%—] )[$£¥₩]$/;

/** An amount, or the mark that stands in for one. */
export const isFigure = (text: string): boolean => text.length < 30 && (FIGURE.test(text) || NO_FIGURE.test(text));
export const widthOf = ({ left, right }: Span): number => right - left;
export const middleOf = ({ left, right }: Span): number => (left + right) / 2;
export const overlap = (a: Span, b: Span): number => Math.min(a.right, b.right) - Math.max(a.left, b.left);
export const isBold = (line: Run[]): boolean => line.every(({ bold }) => bold);
export const textOf = (line: Run[]): string => line.map(({ text }) => text).join(" ");

/** The distance between two baselines, in multiples of the font size. */
export const stepOf = ([above]: Line, [below]: Line): number => (below.y - above.y) / Math.min(above.size, below.size);

export function spanOf(spans: Span[]): Span {
  return {
    left: spans.reduce((least, { left }) => Math.min(least, left), Infinity),
    right: spans.reduce((most, { right }) => Math.max(most, right), -Infinity),
  };
}

/** A run without the dots that lead to the next cell, and apart from that cell's sign. */
function piecesOf(run: Run): Run[] {
  const { text, left } = run;
  const parts = text.replace(LEADER, (dots) => "\0".repeat(dots.length)).replace(NEXT_SIGN, "\n$&");
  if (parts === text) return [run];
  const each = widthOf(run) / parts.length;
  return [...parts.matchAll(/[^\0\s](?:[^\0\n]*[^\0\s])?/g)].map(({ 0: part, index }) => ({
    ...run,
    text: part,
    left: left + index * each,
    right: left + (index + part.length) * each,
  }));
}

/** What stands between two runs of one cell, or undefined if they are of two. */
function jointOf(last: Run, run: Run, next: Run | undefined): string | undefined {
  const gap = (run.left - last.right) / Math.max(run.size, last.size);
  if (OPENS_FIGURE.test(last.text) && isFigure(run.text)) return "";
  if (CLOSES_FIGURE.test(run.text) && gap < 2 && isFigure(last.text)) return "";
  const opens = OPENS_FIGURE.test(run.text) && next && isFigure(next.text) && (run.text !== "€" || gap > FIGURE_GAP);
  if (gap > MIN_GUTTER || (gap > WORD_GAP && opens && isFigure(last.text))) return undefined;
  if (gap > FIGURE_GAP && isFigure(last.text) && isFigure(run.text)) return undefined;
  // A footnote's number must not become a further digit.
  const isRaised = run.size < last.size * 0.85 && last.y - run.y > last.size * 0.15;
  if (isRaised && /^\d\d$/.test(last.text.slice(-1) + run.text[0])) return "^";
  return gap > WORD_GAP ? " " : "";
}

function append(last: Run, run: Run, joint: string): void {
  if (run.text.length > last.text.length) Object.assign(last, { size: run.size, y: run.y });
  if (/\p{L}/u.test(run.text)) last.bold = run.bold && (last.bold || !/\p{L}/u.test(last.text));
  const backwards = RIGHT_TO_LEFT.test(run.text) || (!/\p{L}/u.test(run.text) && RIGHT_TO_LEFT.test(last.text));
  last.text = backwards ? run.text + joint + last.text : last.text + joint + run.text;
  last.right = Math.max(last.right, run.right);
}

function joined(runs: Run[]): Line {
  const line: Run[] = [];
  for (const [at, run] of runs.sort((a, b) => a.left - b.left).entries()) {
    const last = line.at(-1);
    // Some programs make bold type by drawing the text twice.
    if (last?.text.endsWith(run.text) && Math.abs(run.right - last.right) < run.size * WORD_GAP) continue;
    const joint = last && jointOf(last, run, runs[at + 1]);
    if (last && joint !== undefined) append(last, run, joint);
    else line.push({ ...run });
  }
  return line as Line;
}

export function linesOf(runs: Run[]): Line[] {
  const lines: Line[] = [];
  for (const run of runs.flatMap(piecesOf).sort((a, b) => a.y - b.y)) {
    const line = lines.at(-1);
    if (line && run.y - line[0].y <= SAME_LINE * Math.max(run.size, line[0].size)) line.push(run);
    else lines.push([run]);
  }
  return lines.map(joined);
}

/** Justified text has equal spaces, however wide, between its words. */
export function unjustified(line: Line): Line {
  const gapAt = (at: number): number => (line[at]?.left ?? Number.NaN) - (line[at - 1]?.right ?? Number.NaN);
  const isEven = (at: number): boolean => Math.abs(gapAt(at) - gapAt(at + 1)) < 0.05 * line[0].size;
  const word = line.findIndex(
    ({ text }, at) => /^\p{Ll}\S*$/u.test(text) && isEven(at) && (isEven(at - 1) || isEven(at + 1)),
  );
  if (word < 0 || gapAt(word) > MAX_SPACE * line[0].size) return line;
  const runs: Run[] = [];
  for (const [at, run] of line.entries()) {
    const last = runs.at(-1);
    if (last && gapAt(at) < gapAt(word) * 1.1) append(last, run, " ");
    else runs.push({ ...run });
  }
  return runs as Line;
}

/** A list's bullet or number belongs to its item, and makes no column. */
export function withMarker(line: Line): Line {
  const [marker, item, ...rest] = line;
  if (!item || !MARKER.test(marker.text) || isFigure(item.text) || (rest.length > 0 && /\d/.test(marker.text)))
    return line;
  return [{ ...item, left: marker.left, text: `${marker.text.replace(/^[\p{Co}o§·]$/u, "•")} ${item.text}` }, ...rest];
}
