import { extensionOf, mediaTypeOf } from "../core/text/media-types.ts";
import { type DocumentFile, OCR_HINT, unreadable } from "./document.ts";

const EXTENSIONS = {
  pdf: "pdf",
  docx: "docx docm dotx",
  pptx: "pptx pptm ppsx",
  xlsx: "xlsx xlsm",
  hwp: "hwp hwpx",
  html: "html htm xhtml",
  csv: "csv tsv",
  email: "eml mbox",
  picture: "png jpg jpeg webp gif bmp",
  markdown: "md markdown mdx",
  text: "txt text log rst adoc json jsonl yaml yml toml xml tex srt vtt sql sh css js mjs cjs ts py java",
} as const;

export type Format = keyof typeof EXTENSIONS;

const BY_EXTENSION = new Map(
  Object.entries(EXTENSIONS).flatMap(([format, list]) => list.split(" ").map((end) => [end, format as Format])),
);

const BY_MEDIA_TYPE = new Map([...BY_EXTENSION].reverse().map(([end, format]) => [mediaTypeOf(`.${end}`), format]));
BY_MEDIA_TYPE.delete(mediaTypeOf(""));

export const MAX_FILE_BYTES: number = 100 * 2 ** 20;

/** Throws for a file that no reader takes, before its bytes are needed. */
export function formatOf({ name, mediaType = "", ocr = [] }: Omit<DocumentFile, "bytes">, size: number): Format {
  const extension = extensionOf(name);
  const type = mediaType.split(";")[0]?.trim().toLowerCase() ?? "";
  const format =
    BY_EXTENSION.get(extension) ?? BY_MEDIA_TYPE.get(type) ?? (type.startsWith("text/") ? "text" : undefined);
  if (extension === "msg" || type === "application/vnd.ms-outlook")
    throw unreadable(
      "it is in Outlook's own format",
      "Save the message as .eml, which Outlook on the web downloads, or as a PDF.",
    );
  if (format === "picture" && ocr.length === 0) throw unreadable("it is a picture", OCR_HINT);
  if (!format) {
    throw unreadable(
      extension ? `.${extension} is not a supported format` : "its name has no extension to tell its format",
      "Save it as PDF, DOCX, PPTX, XLSX, CSV, HWP, HWPX, HTML, EML, MD or TXT.",
    );
  }
  if (size > MAX_FILE_BYTES)
    throw unreadable(`it is over ${MAX_FILE_BYTES / 2 ** 20} MB`, "Split it into smaller files.");
  return format;
}
