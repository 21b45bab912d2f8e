import { optionalPackage } from "../../core/modules/optional-package.ts";
import { type Document, type DocumentFile, locked, omissionOf, unreadable } from "../document.ts";
import { outlined, type Ranked, rankOf } from "./headings.ts";
import { nestedTableBlocks } from "./merged-table.ts";

interface KordocCell {
  text: string;
  colSpan: number;
  rowSpan: number;
  isHeader?: boolean;
  blocks?: KordocBlock[];
}

interface KordocBlock {
  type: string;
  text?: string;
  level?: number;
  style?: { bold?: boolean };
  footnoteText?: string;
  table?: { cells: KordocCell[][]; caption?: string };
  children?: KordocBlock[];
}

type KordocResult =
  | { success: true; blocks: KordocBlock[]; metadata?: { title?: string }; warnings?: { code: string }[] }
  | { success: false; code?: string };

const LOSSES: Record<string, string> = {
  SKIPPED_OLE: "a chart or an embedded file",
  TRUNCATED_TABLE: "the end of a table",
  PARTIAL_PARSE: "a damaged part",
  MALFORMED_XML: "a damaged part",
};

/** Kordoc gives a whole grid, with an empty cell in each place that a merged one covers. */
function cellBlocks(grid: KordocCell[][]): Ranked[] {
  const coveredUntil: number[] = [];
  const rows = grid.map((row, top) =>
    row.flatMap(({ text, colSpan, rowSpan, isHeader, blocks }, left) => {
      if ((coveredUntil[left] ?? 0) > top && !text) return [];
      for (let at = left; at < Math.min(left + colSpan, row.length); at += 1) coveredUntil[at] = top + rowSpan;
      const content = blocks?.flatMap(blocksOf) ?? (text ? [{ text }] : []);
      return { blocks: content, columns: colSpan, rows: rowSpan, header: isHeader };
    }),
  );
  return nestedTableBlocks(rows);
}

/** Kordoc's page numbers are left out: the file has no pages until a program lays it out. */
function blocksOf({ type, text = "", level, style, footnoteText = "", table, children = [] }: KordocBlock): Ranked[] {
  if (type === "image") return [];
  const look = type === "heading" ? { level: level ?? 1 } : { rank: rankOf(text, { scale: 1, bold: !!style?.bold }) };
  const own = table ? [{ text: table.caption ?? "" }, ...cellBlocks(table.cells)] : [{ text, ...look }];
  return [...own, { text: footnoteText }, ...children.flatMap(blocksOf)].filter((block) => block.text);
}

export async function readHwp({ bytes }: DocumentFile): Promise<Document> {
  const kordoc = await optionalPackage<{ parse(bytes: Buffer): Promise<KordocResult> }>("HWP", "kordoc");
  const result = await kordoc.parse(Buffer.from(bytes));
  if (result.success) {
    const lost = new Set(result.warnings?.flatMap(({ code }) => LOSSES[code] ?? []));
    return { ...outlined(result.blocks.flatMap(blocksOf), result.metadata?.title), ...omissionOf(lost) };
  }
  if (result.code === "ENCRYPTED") throw locked();
  if (result.code === "DRM_PROTECTED")
    throw unreadable("it is protected by DRM", "Save a copy without the protection.");
  throw new Error(result.code);
}
