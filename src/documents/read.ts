import { availableParallelism } from "node:os";
import { TeamError } from "../core/errors.ts";
import { packagePath } from "../core/modules/installation.ts";
import { type Document, type DocumentFile, unreadable } from "./document.ts";
import { formatOf } from "./format.ts";
import { READING_JOBS } from "./reading-jobs.ts";
import { subprocessPool } from "./subprocess/pool.ts";

export const READERS: number = Math.min(2, availableParallelism());
const TIME_LIMIT_MS = 120_000;
/** Plain text up to this size is read in less time than a process takes to start. */
const SMALL_TEXT_BYTES = 64 * 1024;

const run = subprocessPool<typeof READING_JOBS>(() => packagePath("dist/reader-process.js"), READERS);

/**
 * The text of a file in any supported format, as blocks with their page, slide, or sheet and row.
 * Throws a TeamError that names the file and the cause: `document_unreadable`, or `package_missing`.
 */
export async function readDocument(
  file: DocumentFile,
  signal?: AbortSignal,
  timeLimitMs: number = TIME_LIMIT_MS,
): Promise<Document> {
  let document: Document = { blocks: [] };
  try {
    const format = formatOf(file, file.bytes.length);
    if ((format === "text" || format === "markdown") && file.bytes.length <= SMALL_TEXT_BYTES) {
      for await (document of READING_JOBS.document(file));
      return document;
    }
    await run("document", file, {
      signal,
      timeLimitMs,
      overLimit: (limit) =>
        unreadable(`it takes over ${limit} to read`, "If it is not damaged, split it into smaller files."),
      onPiece(piece) {
        document = piece;
      },
    });
    return document;
  } catch (error) {
    if (!(error instanceof TeamError) || signal?.aborted) throw error;
    const { code, message, hint, transient } = error;
    throw new TeamError(code, `${file.name} cannot be read: ${message.replace(/\.$/, "")}.`, { hint, transient });
  }
}
