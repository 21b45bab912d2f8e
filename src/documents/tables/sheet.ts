/** A sheet as its reader gives it: row after row, with only the cells that hold something. */

export interface NumberFormat {
  /** A `code` is shown with leading zeros. A `time` has no day. */
  kind: "number" | "code" | "date" | "time" | "duration";
  /** The currency or measure that it writes beside the number. */
  unit: string;
  show(value: number): string;
  /** What SQL holds for it: the number, a date in ISO form, or a duration's hours. */
  typed(value: number): number | string;
}

export interface Cell {
  /** From 0 for A. */
  column: number;
  /** A text is trimmed, and never empty. */
  value: number | string;
  format?: NumberFormat | undefined;
  /** The last column of a cell that is merged across. */
  through?: number;
  /** It continues a cell that is merged down from a row above. */
  repeated?: true;
  bold?: boolean | undefined;
  /** Its formula adds up other cells of its column. */
  sums?: boolean;
}

export interface Row {
  /** From 1, as the sheet shows it. */
  number: number;
  /** From left to right, and at least one. */
  cells: Cell[];
}

export interface Sheet {
  name?: string;
  /** Can be gone through once. */
  rows: Iterable<Row>;
  /** How the file probably writes numbers, for a table whose own figures do not tell. */
  decimalMark?: DecimalMark;
}

export interface Workbook {
  sheets: Iterable<Sheet>;
  hiddenSheets: number;
}

export type DecimalMark = "." | ",";

/** To the 15 digits that Excel keeps; further ones are the noise of binary fractions. */
export function rounded(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(15));
}

export function shown({ value, format }: Pick<Cell, "value" | "format">): string {
  return typeof value === "string" ? value : (format?.show(value) ?? String(rounded(value)));
}

export function ownCells({ cells }: Row): Cell[] {
  return cells.filter(({ repeated }) => !repeated);
}

export function isBold({ cells }: Row): boolean {
  return cells.every(({ bold }) => bold);
}

export function cellAt({ cells }: Row, column: number): Cell | undefined {
  if (cells[column]?.column === column) return cells[column];
  return cells.find((cell) => cell.column <= column && column <= (cell.through ?? cell.column));
}

/** The row's cells, with a repeat of each merged one in those of `columns` that it covers. */
export function spread({ cells }: Row, columns: ReadonlyMap<number, unknown>): Cell[] {
  if (cells.every(({ through }) => through === undefined)) return cells;
  return cells.flatMap((cell) => {
    const covered = [...columns.keys()].filter((column) => cell.column < column && column <= (cell.through ?? -1));
    return [cell, ...covered.map((column): Cell => ({ ...cell, column, repeated: true }))];
  });
}

/** 0 is A, and 26 is AA. */
export function columnLetters(column: number): string {
  return (column < 26 ? "" : columnLetters(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));
}
