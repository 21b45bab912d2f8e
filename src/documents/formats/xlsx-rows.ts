/** The rows of one worksheet. */

import { type Cell, columnLetters, type Row } from "../tables/sheet.ts";
import type { Style } from "./xlsx-styles.ts";
import { elementsOf, xmlChunks } from "./xml-stream.ts";

/** Excel writes characters that XML forbids as _x000D_. */
export function cellText(written: string): string {
  const restore = (_: string, hex: string): string => String.fromCharCode(Number.parseInt(hex, 16));
  return (written.includes("_x") ? written.replace(/_x([\da-f]{4})_/gi, restore) : written).trim();
}

function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at += 1) column = column * 26 + (reference.charCodeAt(at) & 31);
  return column - 1;
}

const rowOf = (reference: string): number => Number(reference.replace(/\D/g, ""));

/** Whether a formula does nothing but add up other rows of its own column. A running balance also uses its own row. */
function sumsColumn(written: string, column: number, row: number): boolean {
  const formula = written
    .replace(/[$\s]/g, "")
    .replace(/^[=+]+/, "")
    .replace(/^ROUND\((.*),-?\d\)$/i, "$1");
  if (/^SUBTOTAL\(10[19],\w*\[[^@]+\]\)$/i.test(formula)) return true;
  const references = formula.match(/\b[A-Z]{1,3}\d+\b/g) ?? [];
  if (references.length === 0 || references.some((cell) => cell.replace(/\d+/, "") !== columnLetters(column)))
    return false;
  if (references.some((cell) => rowOf(cell) === row)) return false;
  const rest = formula.replace(/\b[A-Z]{1,3}\d+\b/g, "").replace(/(SUM|AVERAGE)\(|SUBTOTAL\((10)?[19],/gi, "(");
  return /^[-+:,()]+$/.test(rest) && (references.length > 1 || /^SU/i.test(formula));
}

function* writtenRows(xml: Uint8Array, strings: readonly string[], styles: readonly Style[]): Generator<Row> {
  const ready: Row[] = [];
  const sharedSums = new Set<string>();
  let row: Row = { number: 0, cells: [] };
  let [column, type, style, value, formula, shared, inside] = [-1, "", 0, "", "", "", ""];
  let isPhonetic = false;

  function cellValue(): number | string {
    if (value === "") return formula && type !== "str" ? `=${formula}` : "";
    if (type === "s") return strings[Number(value)] ?? "";
    if (type === "b") return value === "0" || value === "false" ? "FALSE" : "TRUE";
    return type === "n" && Number.isFinite(Number(value)) ? Number(value) : cellText(value);
  }

  function endCell(): void {
    const cell: Cell = { column, value: cellValue(), format: undefined, bold: styles[style]?.bold };
    if (typeof cell.value === "number") cell.format = styles[style]?.format;
    if (formula ? sumsColumn(formula, column, row.number) : sharedSums.has(shared)) {
      cell.sums = true;
      if (shared) sharedSums.add(shared);
    }
    if (cell.value !== "") row.cells.push(cell);
  }

  const chunks = xmlChunks(xml, {
    open(name, { r, t, s, si }) {
      inside = name;
      if (name === "c") {
        column = r ? columnOf(r) : column + 1;
        type = t ?? "n";
        style = Number(s ?? 0);
        value = formula = shared = "";
      } else if (name === "row") {
        row = { number: Number(r) || row.number + 1, cells: [] };
        column = -1;
      } else if (name === "f") shared = si ?? "";
      else if (name === "rPh") isPhonetic = true;
    },
    text(text) {
      if (inside === "v" || (inside === "t" && !isPhonetic)) value += text;
      else if (inside === "f") formula += text;
    },
    close(name) {
      inside = "";
      if (name === "c") endCell();
      else if (name === "row" && row.cells.length > 0) ready.push(row);
      else if (name === "rPh") isPhonetic = false;
    },
  });
  for (const _ of chunks) yield* ready.splice(0);
}

type Merge = { top: number; bottom: number; left: number; right: number; cell?: Cell | undefined };

/** They are listed after the rows. The topmost comes last. */
function mergesOf(xml: Buffer): Merge[] {
  const end = Math.max(xml.lastIndexOf("sheetData"), 0);
  if (!xml.includes("worksheet>", end)) throw new Error("a sheet is cut short");
  return elementsOf(xml.subarray(end), "mergeCell")
    .map(({ ref = "" }) => {
      const [from = "", to = from] = ref.split(":");
      return { top: rowOf(from), bottom: rowOf(to), left: columnOf(from), right: columnOf(to) };
    })
    .sort((a, b) => b.top - a.top);
}

/** A merge is repeated only in rows that hold something else, so its size costs nothing. */
export function* sheetRows(xml: Buffer, strings: readonly string[], styles: readonly Style[]): Generator<Row> {
  const coming = mergesOf(xml);
  let open: Merge[] = [];
  for (const row of writtenRows(xml, strings, styles)) {
    while ((coming.at(-1)?.top ?? Infinity) <= row.number) open.push(...coming.splice(-1));
    if (open.length > 0) open = open.filter(({ bottom }) => bottom >= row.number);
    for (const merge of open) {
      const { top, left, right } = merge;
      if (top === row.number) merge.cell = row.cells.find(({ column }) => column === left);
      if (!merge.cell) continue;
      if (right > left) merge.cell.through = right;
      // Some programs keep values under a merge, where no one sees them.
      row.cells = row.cells.filter(({ column }) => column < left || column > right);
      row.cells.push(top === row.number ? merge.cell : { ...merge.cell, repeated: true });
    }
    if (open.length > 0) row.cells.sort((a, b) => a.column - b.column);
    if (row.cells.some(({ repeated }) => !repeated)) yield row;
  }
}
