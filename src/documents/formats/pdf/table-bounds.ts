/** Finds which lines are tables, from gaps that line up. Ruling is not needed, and is not looked at. */

import {
  isBold,
  isFigure,
  type Line,
  middleOf,
  overlap,
  type Run,
  type Span,
  spanOf,
  stepOf,
  widthOf,
} from "./lines.ts";

// Distances are in multiples of the font size.
const MAX_ROW_STEP = 4.5;
const MAX_HEADER_STEP = 2.4;
const MAX_WRAP_STEP = 1.5;
/** Lines nearer than this overlap, as when one cell is centred beside the two lines of another. */
export const INTERLEAVED = 0.9;
const MAX_OFFSET = 0.2;
const MAX_OVERHANG = 3;
const MUCH_LARGER = 1.25;
/** Justified text stretches its spaces to more than a narrow gutter. */
const MIN_TEXT_GAP = 1.7;
const MAX_LINES_BETWEEN_ROWS = 12;

const YEAR = /^(?:19|20)\d\d(?:\s?\(\w\)|\^\d|\*)*$/;

export const gapsOf = (line: Run[]): Span[] =>
  line.slice(1).map(({ left }, at) => ({ left: line[at]?.right ?? left, right: left }));

/** The figures after a line's label. None if they are all years, which head columns. */
export function amountsOf(line: Line): Run[] {
  const figures = line.slice(1).filter(({ text }) => isFigure(text));
  return figures.every(({ text }) => YEAR.test(text)) ? [] : figures;
}

/** Whether a line of one run goes from a row's first cell on into its second, as running text does. */
function crosses([run]: Line, row: Line): boolean {
  const second = row[1] ?? row[0];
  return run.left < row[0].right && run.right > second.left + (isFigure(second.text) ? 0 : second.size);
}

function isAligned(above: Line, below: Line): boolean {
  const gaps = gapsOf(above);
  const shared = gapsOf(below).filter((gap) => gaps.some((other) => overlap(gap, other) > 0));
  return shared.length * 2 >= Math.min(above.length, below.length) - 1 || above[0].left > below[0].right;
}

/** Whether a line begins the header of another table: words in new type, or where the row above has its amounts. */
function headsAnother(line: Line, before: Line, row: Line): boolean {
  if (line.some(({ text }) => isFigure(text) && !YEAR.test(text))) return false;
  const amounts = amountsOf(row);
  const isBolder = isBold(line) && !row.some(({ bold }) => bold);
  const isApart = before !== row || stepOf(before, line) > MAX_WRAP_STEP;
  if (amounts.length === 0) return isBolder && line.length > 1 && stepOf(before, line) > MAX_HEADER_STEP;
  if (!isApart && !isBolder) return false;
  const covered = amounts.filter((amount) => line.some((run) => overlap(run, amount) > 0));
  const isOverValues = amounts.length === row.length - 1 && line[0].right > (row[1]?.left ?? 0);
  if (line[0].left > row[0].right + line[0].size) return covered.length > 0 || isOverValues;
  if (line.length === 1) return false;
  return (
    isBolder || (covered.length * 2 > amounts.length && (isBold(line) || line.some(({ text }) => YEAR.test(text))))
  );
}

/** Whether a line of one run is text that follows the table, and no label within it. */
function interrupts(line: Line, before: Line, row: Line, next: Line = row): boolean {
  const [{ text, size, left }] = line;
  // "(in millions)" stands across the columns, under their names.
  if (/^\(.{1,60}\)$/.test(text)) return false;
  const isSentence =
    left < row[0].right && /\S \S.*[\p{Ll}다]{2}\.$/u.test(text) && stepOf(before, line) > MAX_WRAP_STEP;
  return isSentence || crosses(line, row) || size > Math.max(row[0].size, next[0].size) * MUCH_LARGER;
}

/** Whether a line of one run is the rest of a cell in the last row. */
function isRestOf([run]: Line, [label]: Line): boolean {
  return run.left > label.right || /^\p{Ll}/u.test(run.text) || run.y - label.y < label.size;
}

/** The end of the table whose first line of several cells is at `from`. */
function endOf(lines: Line[], from: number, first: Line): number {
  let [row, before, end] = [first, first, from + 1];
  for (let at = end, line = lines[at]; line; before = line, line = lines[++at]) {
    const step = stepOf(before, line);
    if (step > MAX_ROW_STEP || at - end > MAX_LINES_BETWEEN_ROWS || headsAnother(line, before, row)) break;
    if (line.length > 1) {
      if (!isAligned(row, line) && !(row === first && isBold(row) && line.length > row.length)) break;
      [row, end] = [line, at + 1];
    } else if (interrupts(line, before, row, lines[at + 1])) break;
    else if (end === at && step < MAX_WRAP_STEP && isRestOf(line, row)) end += 1;
  }
  return end;
}

/** Whether two runs share their left edge, their right edge or their middle. */
export function isUnder(above: Span, run: Run): boolean {
  const offsets = [above.left - run.left, above.right - run.right, middleOf(above) - middleOf(run)];
  return offsets.some((offset) => Math.abs(offset) < run.size * MAX_OFFSET);
}

const isClear = (line: Line): boolean =>
  amountsOf(line).length > 0 || gapsOf(line).some((gap) => widthOf(gap) >= MIN_TEXT_GAP * line[0].size);

function isTable(rows: Line[]): boolean {
  const clear = rows.filter((line, at) => {
    if (isClear(line)) return true;
    const other = rows[at - 1] ?? rows[at + 1];
    return rows.length > 2 && line.every((run) => other?.some((above) => isUnder(above, run)));
  });

  return clear.length >= 2 ? clear.length * 2 >= rows.length : rows.every((line) => amountsOf(line).length > 1);
}

/** Whether a line of one run, above the first `rows`, is still the table's. */
function isAbove(line: Line, below: Line, rows: Line[]): boolean {
  const [[run], step, [first = below]] = [line, stepOf(line, below), rows];
  if (step < INTERLEAVED) return !crosses(line, first);
  const labelEnd = rows.at(-1)?.[0].right ?? 0;
  const values = spanOf(rows.flat().filter(({ left }) => left > labelEnd));
  const isOverValues =
    (middleOf(run) >= values.left - MAX_OVERHANG * first[0].size &&
      run.left >= values.left - 2 * MAX_OVERHANG * first[0].size) ||
    below.some((cell) => isUnder(run, cell));
  return run.left > labelEnd && isOverValues && step <= MAX_HEADER_STEP && run.size < first[0].size * MUCH_LARGER;
}

/** The lines in their order, as stretches of table and of running text. */
export function stretchesOf(lines: Line[]): { lines: Line[]; tabular: boolean }[] {
  const stretches: { lines: Line[]; tabular: boolean }[] = [];
  let [taken, seen] = [0, 0];
  for (const [at, line] of lines.entries()) {
    if (at < seen || line.length === 1) continue;
    seen = endOf(lines, at, line);
    const rows = lines.slice(at, seen).filter(({ length }) => length > 1);
    // One row may be all that is left of a table from the page before.
    if (!isTable(rows) && !(at === 0 && rows.length === 1 && line.length > 2 && isClear(line))) continue;
    const near = lines.slice(Math.max(taken, at - MAX_LINES_BETWEEN_ROWS), at);
    const outside = near.findLastIndex((above, index) => !isAbove(above, near[index + 1] ?? line, rows));
    const from = at - near.length + outside + 1;
    stretches.push(
      { lines: lines.slice(taken, from), tabular: false },
      { lines: lines.slice(from, seen), tabular: true },
    );
    taken = seen;
  }
  return [...stretches, { lines: lines.slice(taken), tabular: false }].filter(({ lines }) => lines.length > 0);
}
