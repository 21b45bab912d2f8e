/** A table as text. Its header is written once, and `labelled` makes a row that can be read alone. */

import { startOf } from "../core/text/excerpt.ts";
import type { Block } from "./document.ts";

export interface Table {
  /** Each column's name, with those of the headers above it. Empty where the table has no header. */
  columns: string[];
  rows: string[][];
}

/** A name stands beside every value under it, so its length is multiplied by the rows. */
const MAX_NAME_CHARS = 120;

const oneLine = (cell: string): string => cell.replace(/\s+/g, " ").trim();
const nameOf = (column = ""): string => oneLine(startOf(column, MAX_NAME_CHARS));

function lineOf(cells: string[]): string {
  const shown = cells.slice(0, cells.findLastIndex(Boolean) + 1);
  return `| ${shown.map((cell) => oneLine(cell).replaceAll("|", "\\|")).join(" | ")} |`;
}

function cellsOf(line: string): string[] {
  return line
    .slice(2, -2)
    .split(" | ")
    .map((cell) => cell.replaceAll("\\|", "|"));
}

/** A block for each row of a table that stands in running text. */
export function tableBlocks({ columns, rows }: Table): Block[] {
  const header = lineOf(columns.map(nameOf));
  return rows.filter((cells) => cells.some(Boolean)).map((cells) => ({ text: lineOf(cells), header }));
}

/** `Region: Highlands | Depot: Cedar` */
export function labelled(columns: readonly string[], cells: readonly string[]): string {
  return cells
    .flatMap((cell, at) => {
      const value = oneLine(cell);
      const name = value && nameOf(columns[at]);
      return value ? [name ? `${name}: ${value}` : value] : [];
    })
    .join(" | ");
}

/** Blocks as a model reads them. */
export function textOf(blocks: readonly Pick<Block, "text" | "header">[]): string {
  return blocks
    .map(({ text, header }, at) => {
      const before = blocks[at - 1];
      if (header !== undefined && header === before?.header) return `\n${text}`;
      return `${before ? "\n\n" : ""}${header && /[^| ]/.test(header) ? `${header}\n` : ""}${text}`;
    })
    .join("");
}

type Row = Pick<Block, "text" | "header">;

/** Gives a block's text, which for a table's row has each value under its column's name. A header is split once. */
export function labeller(): (block: Row) => string {
  let known = { header: "", columns: [""] };
  return ({ text, header }) => {
    if (header === undefined) return text;
    if (header !== known.header) known = { header, columns: cellsOf(header) };
    return labelled(known.columns, cellsOf(text));
  };
}

export function standalone(block: Row): string {
  return labeller()(block);
}

/** A passage's paragraphs, and each row of its tables as `labelled` gives it. */
export function statementsOf(text: string): { text: string; isRow: boolean }[] {
  return text.split(/((?:^\| .* \|$\n?){2,})/m).flatMap((part, at): { text: string; isRow: boolean }[] => {
    if (at % 2 === 0) return part.trim() ? [{ text: part.trim(), isRow: false }] : [];
    const [columns = [], ...rows] = part.trimEnd().split("\n").map(cellsOf);
    return rows.map((cells) => ({ text: labelled(columns, cells), isRow: true }));
  });
}
