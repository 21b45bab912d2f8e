/** What each row of a sheet is. Search and SQL both read a sheet through `partsOf`. */

import { columnNames, headerHeight } from "./header.ts";
import { RowWindow } from "./row-window.ts";
import type { Row } from "./sheet.ts";
import { divided, tableStarts } from "./side-by-side.ts";
import { bodyOf, nextHeader, type RowPart, type TableStart } from "./table-body.ts";

const MAX_LINES_ABOVE = 12;

/** A row belongs to the table that started last, unless it is a `line`. */
export function* partsOf(sheetRows: Iterable<Row>): Generator<TableStart | RowPart> {
  const rows = new RowWindow(sheetRows);
  const above: Row[] = [];
  const lines = (count: number): RowPart[] => above.splice(0, count).map((row) => ({ kind: "line", row }));
  while (rows.next) {
    const starts = above.length === 0 || rows.atGap ? tableStarts(rows.run()) : [];
    const height = headerHeight(rows.ahead());
    if (starts.length > 0) {
      for (const side of divided(untilNextTable(rows, above.splice(0)), starts)) yield* partsOf(side);
    } else if (height === undefined) {
      above.push(...rows.take());
      yield* lines(above.length - MAX_LINES_ABOVE);
    } else {
      const header = rows.take(height);
      const firstFull = rows.ahead().findIndex(({ cells }) => cells.length > 1);
      const sample = rows.run(Math.max(firstFull, 0));
      const table: TableStart = { kind: "table", columns: columnNames(header, sample), header, above: above.splice(0) };
      yield table;
      yield* bodyOf(rows, table, sample);
    }
  }
  yield* lines(above.length);
}

function* untilNextTable(rows: RowWindow, above: Row[]): Generator<Row> {
  yield* above;
  const sample = rows.run();
  do yield* rows.take();
  while (rows.next && !(rows.atGap && nextHeader(rows, sample)));
}
