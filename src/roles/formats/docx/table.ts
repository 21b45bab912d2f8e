import { BorderStyle, Paragraph, ShadingType, Table, TableCell, TableLayoutType, TableRow, WidthType } from "docx";
import type { Token } from "markdown-it";
import { runsOf } from "./runs.ts";
import { LINE_COLOR, SHADE_COLOR, TEXT_WIDTH } from "./styles.ts";

/** A column is as wide as its longest cell, counted within these bounds. */
const NARROWEST = 8;
const WIDEST = 40;

const LINE = { style: BorderStyle.SINGLE, size: 4, color: LINE_COLOR };

interface Cell {
  inline: Token;
  alignment: "center" | "right" | undefined;
}

function rowsIn(tokens: readonly Token[]): Cell[][] {
  const rows: Cell[][] = [];
  for (const [at, inline] of tokens.entries()) {
    if (inline.type === "tr_open") rows.push([]);
    if (inline.type !== "inline") continue;
    const style = String(tokens[at - 1]?.attrGet("style"));
    rows.at(-1)?.push({ inline, alignment: (["center", "right"] as const).find((side) => style.endsWith(side)) });
  }
  return rows;
}

function widthsOf(rows: readonly Cell[][]): number[] {
  const sizes: number[] = [];
  for (const row of rows) {
    for (const [at, { inline }] of row.entries())
      sizes[at] = Math.min(WIDEST, Math.max(sizes[at] ?? NARROWEST, Buffer.byteLength(inline.content) + 2));
  }
  const total = sizes.reduce((sum, size) => sum + size, 0);
  return sizes.map((size) => Math.floor((TEXT_WIDTH * size) / total));
}

/** The header is repeated on each page. */
export function tableOf(tokens: readonly Token[]): Table {
  const rows = rowsIn(tokens);
  const columnWidths = widthsOf(rows);
  const cellOf = ({ inline, alignment }: Cell, column: number, isHeader: boolean): TableCell =>
    new TableCell({
      width: { size: columnWidths[column] ?? 0, type: WidthType.DXA },
      shading: isHeader ? { type: ShadingType.CLEAR, fill: SHADE_COLOR } : undefined,
      children: [new Paragraph({ style: "TableText", alignment, children: runsOf(inline.children ?? [], isHeader) })],
    });
  return new Table({
    columnWidths,
    width: { size: TEXT_WIDTH, type: WidthType.DXA },
    layout: TableLayoutType.FIXED,
    margins: { top: 60, bottom: 60, left: 100, right: 100 },
    borders: { top: LINE, bottom: LINE, left: LINE, right: LINE, insideHorizontal: LINE, insideVertical: LINE },
    rows: rows.map(
      (row, at) =>
        new TableRow({
          tableHeader: at === 0 || undefined,
          children: row.map((cell, column) => cellOf(cell, column, at === 0)),
        }),
    ),
  });
}
