/** Tables that stand beside each other. */

import { figureColumns, kindOf } from "./cell-kind.ts";
import { isNames } from "./header.ts";
import type { Row } from "./sheet.ts";

function within(rows: readonly Row[], first: number, end: number): Row[] {
  return rows
    .map(({ number, cells }) => ({ number, cells: cells.filter(({ column }) => first <= column && column < end) }))
    .filter(({ cells }) => cells.length > 0);
}

/**
 * The columns at which a further table starts. An empty column parts two tables only if the right one has labels
 * and figures of its own, since accounts also put empty columns between their years.
 */
export function tableStarts(rows: readonly Row[]): number[] {
  const used = new Set(rows.flatMap(({ cells }) => cells.map(({ column }) => column)));
  const runs = [...used].filter((column) => !used.has(column - 1)).sort((a, b) => a - b);
  return runs.filter((first, at) => {
    if (at === 0 || !used.has(first + 1)) return false;
    const wide = (part: Row[]): Row[] => part.filter(({ cells }) => cells.length > 1);
    const [left, right] = [wide(within(rows, 0, first)), wide(within(rows, first, runs[at + 1] ?? Infinity))];
    const [top, ...rest] = right;
    if (left.length < 2 || !top) return false;
    if (top.cells[0]?.value === left[0]?.cells[0]?.value && isNames(right)) return true;
    const kinds = new Set((rest.length > 0 ? rest : right).flatMap(({ cells }) => cells.map(kindOf)));
    const labelled = rest.filter(({ cells }) => cells.some((cell) => ["word", "date"].includes(kindOf(cell))));
    if (!kinds.has("number") || labelled.length * 2 < rest.length || !(kinds.has("word") || kinds.has("date")))
      return false;
    const inStep = left.length === right.length && left.every(({ number }, row) => number === right[row]?.number);
    return !inStep || (isNames(right) && figureColumns(left.slice(1)).size > 0 && !figureColumns(rest).has(first));
  });
}

/** The rows of each table. The first table's are passed on as they come, and the others' wait for its end. */
export function* divided(rows: Iterable<Row>, starts: readonly number[]): Generator<Iterable<Row>> {
  const waiting = starts.map((): Row[] => []);
  function* leftmost(): Generator<Row> {
    for (const row of rows) {
      yield* within([row], 0, starts[0] ?? Infinity);
      for (const [at, first] of starts.entries())
        waiting[at]?.push(...within([row], first, starts[at + 1] ?? Infinity));
    }
  }
  yield leftmost();
  yield* waiting;
}
