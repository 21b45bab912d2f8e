/** A label that several rows share, as depots share their region, stands beside the first of them or in their middle. */

import { isFigure } from "./lines.ts";
import type { Cell } from "./table-grid.ts";

interface Row {
  label: Cell[];
  values: Cell[];
}

/** Each row's label, or undefined if the table is not set in that way. */
type Reading = Cell[][] | undefined;

const heightOf = (cells: Cell[]): number => ((cells[0]?.y ?? 0) + (cells.at(-1)?.y ?? 0)) / 2;
/** A row of figures alone is a total, and shares no label. */
const isMember = ({ values }: Row): boolean => values.some(({ from, text }) => from === 1 && !isFigure(text));
const needsLabel = (row: Row): boolean => row.label.length === 0 && isMember(row);

/** Whether a label stands under all of its line's values, which is on the way to the next row. */
const isBelow = ({ label: [first], values }: Row): boolean =>
  first !== undefined && values.length > 0 && values.every(({ y, size }) => first.y - y > size / 3);

function fromTop(rows: Row[]): Reading {
  if (rows.some((row, at) => isBelow(row) || (at === 0 && needsLabel(row)))) return undefined;
  let shared: Cell[] = [];
  return rows.map((row) => {
    if (!needsLabel(row)) shared = isMember(row) ? row.label : [];
    return needsLabel(row) ? shared : row.label;
  });
}

function fromMiddle(rows: Row[]): Reading {
  const labels: Cell[][] = [];
  let group: Row[] = [];
  let label: Cell[] = [];
  for (const row of rows) {
    if (group.length === 0 && !needsLabel(row) && !isBelow(row)) {
      labels.push(row.label);
      continue;
    }
    if (label.length > 0 && row.label.length > 0) return undefined;
    if (row.label.length > 0) label = row.label;
    const [top = row] = group;
    group.push(row);
    const offCentre = (heightOf(top.values) + heightOf(row.values)) / 2 - heightOf(label);
    if (!label[0] || Math.abs(offCentre) > label[0].size / 2 || top === row) continue;
    for (const _ of group) labels.push(label);
    [group, label] = [[], []];
  }
  return group.length === 0 ? labels : undefined;
}

/** Where both readings fit, only the ruling could tell, and the rows stay as they are. */
export function withSharedLabels(cells: Cell[][]): Cell[][] {
  const rows = cells.map((row) => ({
    label: row.filter(({ from }) => from === 0),
    values: row.filter(({ from }) => from > 0),
  }));
  const [top, middle] = [fromTop(rows), fromMiddle(rows)];
  const labels = top && middle ? undefined : (top ?? middle);
  if (!labels) return cells;
  return rows.flatMap(({ label, values }, at) =>
    values.length === 0 && labels[at - 1] === label ? [] : [[...(labels[at] ?? []), ...values]],
  );
}
