import { excerpt } from "../../core/text/excerpt.ts";
import { partsOf } from "./layout.ts";
import { type Row, shown, type Workbook } from "./sheet.ts";

const ROWS_EACH_SIDE = 5;
const MAX_COLUMNS = 100;
const MAX_CELL_CHARS = 1000;

export interface RowPlace {
  sheet: string | undefined;
  row: number;
}

export interface SheetRow {
  number: number;
  isHeader: boolean;
  /** From column A, as the sheet shows them. */
  cells: string[];
}

function sheetRow({ number, cells }: Row, isHeader: boolean): SheetRow {
  const texts: string[] = [];
  for (const cell of cells) if (cell.column < MAX_COLUMNS) texts[cell.column] = excerpt(shown(cell), MAX_CELL_CHARS);
  return { number, isHeader, cells: Array.from(texts, (text = "") => text) };
}

/** A row with its neighbours, under the header of its table. */
export function rowsAround({ sheets }: Workbook, { sheet, row }: RowPlace): SheetRow[] {
  const near: Row[] = [];
  function* watched(rows: Iterable<Row>): Iterable<Row> {
    for (const one of rows) {
      if (one.number > row + ROWS_EACH_SIDE) return;
      if (one.number >= row - ROWS_EACH_SIDE) near.push(one);
      yield one;
    }
  }
  let header: Row[] = [];
  for (const { name, rows } of sheets) {
    if (name?.normalize() !== sheet?.normalize()) continue;
    for (const part of partsOf(watched(rows))) {
      if (part.kind === "table" && part.header.every(({ number }) => number < row)) header = part.header;
    }
    break;
  }
  const body = near.filter(({ number }) => number > (header.at(-1)?.number ?? 0));
  return [...header.map((one) => sheetRow(one, true)), ...body.map((one) => sheetRow(one, false))];
}
