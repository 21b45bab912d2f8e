import { optionalPackage } from "../../core/modules/optional-package.ts";
import { type Block, type Document, type DocumentFile, locked, unreadable } from "../document.ts";
import { gridBlocks } from "./table.ts";

interface KordocBlock {
  type: string;
  text?: string;
  level?: number;
  footnoteText?: string;
  table?: { cells: { text: string }[][] };
  children?: KordocBlock[];
}

interface Kordoc {
  parse(bytes: Buffer): Promise<{ success: true; blocks: KordocBlock[] } | { success: false; code?: string }>;
}

/** Kordoc's page numbers are left out: the file has no pages until a program lays it out. */
function blocksOf({ type, text = "", level, footnoteText = "", table, children = [] }: KordocBlock): Block[] {
  if (table) return gridBlocks(table.cells.map((row) => row.map((cell) => cell.text)));
  if (type === "image") return [];
  const own = { text, ...(type === "heading" && { level: level ?? 1 }) };
  return [own, { text: footnoteText }, ...children.flatMap(blocksOf)];
}

export async function readHwp({ bytes }: DocumentFile): Promise<Document> {
  const kordoc = await optionalPackage<Kordoc>("HWP", "kordoc");
  const result = await kordoc.parse(Buffer.from(bytes));
  if (result.success) return { blocks: result.blocks.flatMap(blocksOf) };
  if (result.code === "ENCRYPTED") throw locked();
  if (result.code === "DRM_PROTECTED")
    throw unreadable("it is protected by DRM", "Save a copy without the protection.");
  throw new Error(result.code);
}
