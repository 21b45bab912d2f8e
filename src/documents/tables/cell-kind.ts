import { dateReadings } from "./dates.ts";
import { figureOf, isNumber, isPlaceholder } from "./figures.ts";
import type { Cell, Row } from "./sheet.ts";

export type CellKind = "number" | "date" | "word" | "missing";

/** What a cell looks like by itself. Its column has the last word. */
export function kindOf(cell: Pick<Cell, "value" | "format"> | undefined): CellKind {
  if (!cell) return "missing";
  const { value, format } = cell;
  if (typeof value === "number") return format?.kind === "date" ? "date" : "number";
  const figure = figureOf(value);
  if (figure && isNumber(figure)) return "number";
  if (dateReadings(value)) return "date";
  return isPlaceholder(value) ? "missing" : "word";
}

export function isFigure(cell: Cell | undefined): boolean {
  const kind = kindOf(cell);
  return kind === "number" || kind === "date";
}

/** The columns in which most of these rows' values are numbers or dates. */
export function figureColumns(rows: readonly Row[]): Set<number> {
  const leads = new Map<number, number>();
  for (const cell of rows.flatMap(({ cells }) => cells)) {
    const kind = kindOf(cell);
    if (kind !== "missing") leads.set(cell.column, (leads.get(cell.column) ?? 0) + (kind === "word" ? -1 : 1));
  }
  return new Set([...leads].flatMap(([column, lead]) => (lead > 0 ? [column] : [])));
}
