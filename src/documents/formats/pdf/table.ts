import type { Block } from "../../document.ts";
import { wholeTable } from "../merged-table.ts";
import { type Line, overlap, type Span } from "./lines.ts";
import { bordersOf, extentsOf, type GridLine, gridOf } from "./table-grid.ts";
import { headerLength, namesOf } from "./table-header.ts";
import { withSharedLabels } from "./table-labels.ts";
import { rowsOf, textsOf } from "./table-rows.ts";

/** What a table passes on to the next, which may be the rest of it. */
export interface Columns {
  names: string[];
  extents: Span[];
}

/** The names of the columns in `before` that stand where these do, if each has one of its own. */
function inherited(extents: Span[], before: Columns): string[] | undefined {
  const places = extents.map((extent, at) =>
    at === 0 ? 0 : before.extents.findLastIndex((other) => overlap(extent, other) > 0),
  );
  const isSame = places.every((place, at) => place > (places[at - 1] ?? -1)) && places.length * 2 > before.names.length;
  return isSame ? places.map((place) => before.names[place] ?? "") : undefined;
}

/** `before` is the table that ended a little above, and `adjoins` says that only the end of a page is between them. */
export function readTable(
  lines: Line[],
  before: Columns | undefined,
  adjoins: boolean,
): { blocks: Block[]; columns: Columns } {
  const borders = bordersOf(lines);
  const grid = gridOf(lines, borders);
  const found = headerLength(grid);
  const extents = extentsOf(grid.slice(Math.max(found - 1, 0)), borders);
  const carried = before?.names.some(Boolean) ? inherited(extents, before) : undefined;
  const own = namesOf(grid.slice(0, found), extents);
  // Where a table of words goes on, its first row looks like a header, but for its type.
  const isRow = carried && adjoins && !grid[0]?.[0].bold && carried.join() !== own.join() && isLike(grid, found);
  const length = isRow ? 0 : found;
  const names = length === 0 && carried ? carried : own;
  const rows = withSharedLabels(rowsOf(grid.slice(length), extents[1]?.left ?? Infinity)).map((row) =>
    textsOf(row, names.length),
  );

  // A header that stands beside its figures, and not over them, has made a column of its own.
  const isEmpty = names.map((_, at) => rows.every((cells) => !cells[at]));
  for (const [at, name] of names.entries()) {
    if (!isEmpty[at] || !name || names[at + 1] !== "" || isEmpty[at + 1]) continue;
    [names[at], names[at + 1]] = ["", name];
  }
  const isKept = (_: string, at: number): boolean => !isEmpty[at] || !!names[at];
  const blocks = wholeTable({ columns: names.filter(isKept), rows: rows.map((cells) => cells.filter(isKept)) });
  return { blocks, columns: { names, extents } };
}

/** Whether the first lines are filled as the rows are: with a label, and with digits in the same columns. */
function isLike(grid: GridLine[], length: number): boolean {
  const shapeOf = (line: GridLine | undefined): string =>
    line?.map(({ from, text }) => `${from}${/\d/.test(text)}${/^(19|20)\d\d$/.test(text)}`).join() ?? "";
  return grid.slice(length).some((line) => shapeOf(line) === shapeOf(grid[0]));
}
