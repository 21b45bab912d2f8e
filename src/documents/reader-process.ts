/** Reads the files that reader-pool.ts sends, one at a time. */

import { Worker } from "node:worker_threads";
import { errorInfo, messageOf, TeamError } from "../core/errors.ts";
import { type Document, type DocumentFile, unreadable } from "./document.ts";
import type { ReadReply, ReadRequest } from "./reader-pool.ts";

const MAX_DETAIL_CHARS = 100;

const FORMATS: Record<ReadRequest["format"], (file: DocumentFile) => Promise<Document>> = {
  pdf: async (file) => (await import("./formats/pdf.ts")).readPdf(file),
  docx: async (file) => (await import("./formats/office.ts")).readDocx(file),
  xlsx: async (file) => (await import("./formats/office.ts")).readXlsx(file),
  pptx: async (file) => (await import("./formats/pptx.ts")).readPptx(file),
  csv: async (file) => (await import("./formats/csv.ts")).readCsv(file),
  html: async (file) => (await import("./formats/html.ts")).readHtml(file),
  hwp: async (file) => (await import("./formats/hwp.ts")).readHwp(file),
};

// V8's own limit leaves buffers out, and a parser that spins never sees its parent go. A thread watches both.
new Worker(
  `setInterval(() => {
    if (process.memoryUsage.rss() > ${Number(process.argv[2]) * 2 ** 20} || process.ppid !== ${process.ppid})
      process.kill(process.pid, "SIGKILL");
  }, 50)`,
  { eval: true },
).unref();

async function replyTo({ format, file }: ReadRequest): Promise<ReadReply> {
  try {
    return { document: await FORMATS[format](file) };
  } catch (error) {
    if (error instanceof TeamError) return { error: errorInfo(error) };
    const detail = messageOf(error)
      .split(/[.:]\s|\.$|\n/)[0]
      ?.trim()
      .slice(0, MAX_DETAIL_CHARS);
    const cause = `it is damaged, or is not ${format.toUpperCase()} (${detail})`;
    return { error: errorInfo(unreadable(cause, "Open it in its own program and save it again.")) };
  }
}

process.on("message", async (request: ReadRequest) => process.send?.(await replyTo(request)));
// PDF.js leaves promises rejected behind a damaged file, whose error has been reported.
process.on("unhandledRejection", () => {});
