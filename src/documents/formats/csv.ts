import Papa from "papaparse";
import { type Document, type DocumentFile, unreadable } from "../document.ts";
import { decode } from "./decode.ts";
import { rowBlocks } from "./table.ts";

const SEPARATORS = ["\t", ";", ",", "|"];
const SAMPLE_ROWS = 50;

/** The separator under which most rows agree on a width. Title lines and empty rows have no say. */
function separatorOf(text: string): string {
  const agreeing = SEPARATORS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(text, { delimiter, preview: SAMPLE_ROWS });
    const widths = data.map((cells) => cells.length).filter((width) => width > 1);
    return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
  });
  return SEPARATORS[agreeing.indexOf(Math.max(...agreeing))] ?? ",";
}

export function readCsv(file: DocumentFile): Document {
  const decoded = decode(file);
  // Excel obeys this first line, and gives it no row.
  const declared = /^"?sep=(.)"?\n/i.exec(decoded);
  const text = decoded.slice(declared?.[0].length);
  const { data, errors } = Papa.parse<string[]>(text, { delimiter: declared?.[1] ?? separatorOf(text) });
  const open = errors.find(({ code }) => code === "MissingQuotes");
  if (open) throw unreadable(`a quotation mark in row ${(open.row ?? 0) + 1} is never closed`, "Close or double it.");
  return { blocks: rowBlocks(data) };
}
