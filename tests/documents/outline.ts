import type { Document } from "../../src/documents/document.ts";
import { readDocument } from "../../src/documents/read.ts";
import { standalone } from "../../src/documents/table-text.ts";

export const read = (name: string, content: string | Uint8Array, ocr?: string[]): Promise<Document> =>
  readDocument({ name, bytes: typeof content === "string" ? Buffer.from(content) : content, ocr });

/** A line for each block: a heading as in Markdown, and a row with each value under its column's name. */
export const outline = ({ blocks }: Document): string[] =>
  blocks.map((block) => `${"#".repeat(block.level ?? 0)} ${standalone(block)}`.trim());
