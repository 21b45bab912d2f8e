/** A file's bytes as a document. Only `read.ts` decides whether that may happen in the agent's own process. */

import { messageOf, TeamError } from "../core/errors.ts";
import { startOf } from "../core/text/excerpt.ts";
import { type Document, type DocumentFile, unreadable } from "./document.ts";
import { type Format, formatOf } from "./format.ts";
import { readText } from "./formats/text.ts";
import type { Workbook } from "./tables/sheet.ts";

const MAX_TEXT_CHARS = 100_000_000;
const MAX_NESTED_MESSAGES = 4;
const MAX_TITLE_CHARS = 200;
const MAX_DETAIL_CHARS = 100;
/** As a log that was saved from a terminal has them. */
const COLOUR_CODE = /(?![\n\t])\p{Cc}\[[\d;]{0,20}m/gu;

const sheetBlocks = async (workbook: Workbook): Promise<Document> =>
  (await import("./tables/blocks.ts")).workbookDocument(workbook);

const READERS: Record<Format, (file: DocumentFile, depth: number) => Promise<Document>> = {
  text: async (file) => readText(file),
  markdown: async (file) => (await import("./formats/markdown.ts")).readMarkdown(file),
  pdf: async (file) => (await import("./formats/pdf/read.ts")).readPdf(file),
  docx: async (file) => (await import("./formats/docx/read.ts")).readDocx(file),
  xlsx: async (file) => sheetBlocks((await import("./formats/xlsx.ts")).readXlsx(file)),
  pptx: async (file) => (await import("./formats/pptx.ts")).readPptx(file),
  csv: async (file) => sheetBlocks((await import("./formats/csv.ts")).readCsv(file)),
  html: async (file) => (await import("./formats/html.ts")).readHtml(file),
  hwp: async (file) => (await import("./formats/hwp.ts")).readHwp(file),
  picture: async (file) => (await import("./formats/ocr/picture.ts")).readPicture(file),
  email: async (file, depth) => {
    if (depth >= MAX_NESTED_MESSAGES)
      throw unreadable(`it is inside ${depth} other messages`, "Save it as a file of its own.");
    return (await import("./formats/email.ts")).readEmail(file, (attached) => parseDocument(attached, depth + 1));
  },
};

/** Without what a store refuses or a search trips over: control characters, soft hyphens, lone surrogates. */
export function printable(text: string): string {
  return text
    .replace(COLOUR_CODE, "")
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
export async function parseDocument(file: DocumentFile, depth = 0): Promise<Document> {
  const format = formatOf(file, file.bytes.length);
  if (file.bytes.length === 0) throw unreadable("it is empty", "Save it again, or remove it.");
  const document = await READERS[format](file, depth).catch((error: unknown) => {
    throw damaged(format, error);
  });
  let header = { raw: "", clean: "" };
  for (const block of document.blocks) {
    block.text = printable(block.text);
    if (block.attachment) block.attachment = printable(block.attachment);
    if (block.header === undefined) continue;
    // A table's rows go on sharing one string.
    if (block.header !== header.raw) header = { raw: block.header, clean: printable(block.header) };
    block.header = header.clean;
  }
  const blocks = document.blocks.filter(({ text }) => text !== "");
  if (blocks.length === 0)
    throw unreadable(
      "it holds no text",
      "If its text is in pictures, save it as a PDF and set ocr: [eng] on the agent.",
    );
  if (blocks.reduce((sum, { text }) => sum + text.length, 0) > MAX_TEXT_CHARS)
    throw unreadable(`it holds over ${MAX_TEXT_CHARS / 1e6} million characters`, "Split it into smaller files.");
  return { ...document, ...(document.title && { title: startOf(printable(document.title), MAX_TITLE_CHARS) }), blocks };
}
