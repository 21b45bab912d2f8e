import { TeamError } from "../core/errors.ts";
import { type Document, type DocumentFile, unreadable } from "./document.ts";
import { type Format, formatOf } from "./format.ts";
import { decode } from "./formats/decode.ts";
import { textBlocks } from "./formats/text.ts";
import { readInSubprocess } from "./reader-pool.ts";

const MAX_TEXT_CHARS = 50_000_000;

async function readAs(format: Format, file: DocumentFile, signal?: AbortSignal): Promise<Document> {
  if (format === "text") return { blocks: textBlocks(decode(file)) };
  if (format === "markdown") return { blocks: (await import("./formats/markdown.ts")).markdownBlocks(decode(file)) };
  return readInSubprocess({ format, file }, signal);
}

/**
 * The text of a file in any supported format, as blocks with their page, slide, or sheet and row.
 * Throws a TeamError that names the file and the cause: `document_unreadable`, or `package_missing`.
 */
export async function readDocument(file: DocumentFile, signal?: AbortSignal): Promise<Document> {
  try {
    const format = formatOf(file, file.bytes.length);
    if (file.bytes.length === 0) throw unreadable("it is empty", "Save it again, or remove it.");
    const document = await readAs(format, file, signal);
    const blocks = document.blocks
      .map((block) => ({ ...block, text: printable(block.text) }))
      .filter(({ text }) => text !== "");
    if (blocks.length === 0) throw unreadable("it holds no text", "If its text is in pictures, run it through OCR.");
    if (blocks.reduce((sum, { text }) => sum + text.length, 0) > MAX_TEXT_CHARS)
      throw unreadable(`it holds over ${MAX_TEXT_CHARS / 1e6} million characters`, "Split it into smaller files.");
    return { ...document, blocks };
  } catch (error) {
    if (!(error instanceof TeamError) || signal?.aborted) throw error;
    const { code, message, hint, transient } = error;
    throw new TeamError(code, `${file.name} cannot be read: ${message.replace(/\.$/, "")}.`, { hint, transient });
  }
}

/** Without what a store refuses or a search trips over: control characters, soft hyphens, lone surrogates. */
function printable(text: string): string {
  return text
    .replace(/[^\P{Cc}\n\t]|[\p{Cs}\u00ad\u200b\ufeff]/gu, "")
    .normalize()
    .trim();
}
