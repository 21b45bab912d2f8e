import Papa from "papaparse";
import { type DocumentFile, unreadable } from "../document.ts";
import type { Cell, Row, Workbook } from "../tables/sheet.ts";
import { decode } from "./decode.ts";

const SEPARATORS = ["\t", ";", ",", "|"];
const SAMPLE_ROWS = 50;
const CHUNK_CHARS = 2 ** 18;

/** The separator under which most rows agree on a width. Title lines and empty rows have no say. */
function separatorOf(text: string): string {
  const agreeing = SEPARATORS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(text.slice(0, CHUNK_CHARS), { delimiter, preview: SAMPLE_ROWS });
    const widths = data.map((cells) => cells.length).filter((width) => width > 1);
    return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
  });
  const most = Math.max(...agreeing);
  return most === 0 ? "," : (SEPARATORS[agreeing.indexOf(most)] ?? ",");
}

/** The parser takes a quotation mark after a space for part of the text, and would split `a, "b, c"` in three. */
function withoutPadding(text: string, delimiter: string): string {
  if (!SEPARATORS.includes(delimiter) || !text.includes(`${delimiter} "`)) return text;
  return text.replace(new RegExp(`(^|[${delimiter}]) *("[^"]*(?:""[^"]*)*")(?= *([${delimiter}]|$))`, "gm"), "$1$2");
}

function cellsOf(fields: string[]): Cell[] {
  const cells: Cell[] = [];
  for (const [column, field] of fields.entries()) {
    // Exports write ="007" so that Excel keeps the zeros.
    const value = (field[0] === "=" ? field.replace(/^="(.*)"$/, "$1") : field).trim();
    if (value) cells.push({ column, value });
  }
  return cells;
}

function* rowsOf(text: string, delimiter: string): Generator<Row> {
  let number = 0;
  for (let start = 0, size = CHUNK_CHARS; start < text.length; ) {
    const isLast = start + size >= text.length;
    const parser = new Papa.Parser({ delimiter, newline: "\n" });
    const chunk = text.slice(start, start + size);
    const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(chunk, 0, !isLast);
    // A stray mark makes one field of the rows that follow it.
    const open = errors.find(
      ({ code, row = 0 }) => code === "MissingQuotes" || data[row]?.some((field) => field.includes("\n")),
    );
    if (open)
      throw unreadable(
        `a quotation mark in row ${number + (open.row ?? 0) + 1} is never closed`,
        "Close or double it.",
      );
    for (const fields of data) {
      number += 1;
      const cells = cellsOf(fields);
      if (cells.length > 0) yield { number, cells };
    }
    start = isLast ? text.length : start + meta.cursor;
    size = data.length > 0 ? CHUNK_CHARS : size * 2;
  }
}

export function readCsv(file: DocumentFile): Workbook {
  const decoded = decode(file);
  // Excel obeys this first line, and gives it no row.
  const declared = /^"?sep=(.)"?\n/i.exec(decoded);
  const text = decoded.slice(declared?.[0].length);
  const delimiter = declared?.[1] ?? separatorOf(text);
  const rows = rowsOf(withoutPadding(text, delimiter), delimiter);
  // Excel saves with semicolons where the comma is the decimal mark.
  return { sheets: [{ rows, decimalMark: delimiter === ";" ? "," : "." }], hiddenSheets: 0 };
}
