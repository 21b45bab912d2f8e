/** A file's bytes as a document. Only `read.ts` decides whether that may happen in the agent's own process. */

import { messageOf, TeamError } from "../core/errors.ts";
import { type Document, type DocumentFile, unreadable } from "./document.ts";
import { type Format, formatOf } from "./format.ts";
import { decode } from "./formats/decode.ts";
import { textBlocks } from "./formats/text.ts";
import type { Workbook } from "./tables/sheet.ts";

const MAX_TEXT_CHARS = 100_000_000;
const MAX_DETAIL_CHARS = 100;

const sheetBlocks = async (workbook: Workbook): Promise<Document> =>
  (await import("./tables/blocks.ts")).workbookDocument(workbook);

const READERS: Record<Format, (file: DocumentFile) => Promise<Document>> = {
  text: async (file) => ({ blocks: textBlocks(decode(file)) }),
  markdown: async (file) => ({ blocks: (await import("./formats/markdown.ts")).markdownBlocks(decode(file)) }),
  pdf: async (file) => (await import("./formats/pdf/read.ts")).readPdf(file),
  docx: async (file) => (await import("./formats/docx.ts")).readDocx(file),
  xlsx: async (file) => sheetBlocks((await import("./formats/xlsx.ts")).readXlsx(file)),
  pptx: async (file) => (await import("./formats/pptx.ts")).readPptx(file),
  csv: async (file) => sheetBlocks((await import("./formats/csv.ts")).readCsv(file)),
  html: async (file) => (await import("./formats/html.ts")).readHtml(file),
  hwp: async (file) => (await import("./formats/hwp.ts")).readHwp(file),
};

/** Without what a store refuses or a search trips over: control characters, soft hyphens, lone surrogates. */
export function printable(text: string): string {
  return text
    .replace(/[^\P{Cc}\n\t]|[\p{Cs}\u00ad\u200b\ufeff]/gu, "")
    .normalize()
    .trim();
}

export function damaged(format: Format, error: unknown): TeamError {
  if (error instanceof TeamError) return error;
  const detail = messageOf(error)
    .split(/[.:]\s|\.$|\n/)[0]
    ?.trim()
    .slice(0, MAX_DETAIL_CHARS);
  const cause = `it is damaged, or is not ${format.toUpperCase()} (${detail})`;
  return unreadable(cause, "Open it in its own program and save it again.");
}

/** Throws a TeamError whose message continues "NAME cannot be read:". */
export async function parseDocument(file: DocumentFile): Promise<Document> {
  const format = formatOf(file, file.bytes.length);
  if (file.bytes.length === 0) throw unreadable("it is empty", "Save it again, or remove it.");
  const document = await READERS[format](file).catch((error: unknown) => {
    throw damaged(format, error);
  });
  for (const block of document.blocks) block.text = printable(block.text);
  const blocks = document.blocks.filter(({ text }) => text !== "");
  if (blocks.length === 0) throw unreadable("it holds no text", "If its text is in pictures, run it through OCR.");
  if (blocks.reduce((sum, { text }) => sum + text.length, 0) > MAX_TEXT_CHARS)
    throw unreadable(`it holds over ${MAX_TEXT_CHARS / 1e6} million characters`, "Split it into smaller files.");
  return { ...document, blocks };
}
