/** Reads a file in any supported format. Failures are TeamErrors that name the file and the cause. */

import { availableParallelism } from "node:os";
import { TeamError } from "../core/errors.ts";
import { packagePath } from "../core/modules/installation.ts";
import { type Document, type DocumentFile, unreadable } from "./document.ts";
import { formatOf } from "./format.ts";
import type { Scope } from "./index/entry.ts";
import type { Prepared } from "./prepare.ts";
import { READING_JOBS } from "./reading-jobs.ts";
import { type JobOptions, subprocessPool } from "./subprocess/pool.ts";
import type { RowPlace, SheetRow } from "./tables/rows-around.ts";

type Limits = Omit<JobOptions<never>, "onPiece">;

export const PARALLEL_READS: number = Math.min(2, availableParallelism());
const TIME_LIMIT_MS = { plain: 120_000, ocr: 1_800_000 };
/** Plain text up to this size is read in less time than a process takes to start. */
const SMALL_TEXT_BYTES = 64 * 1024;

/** One more than a folder's indexing takes, so that an attachment does not wait behind it. */
const run = subprocessPool<typeof READING_JOBS>(() => packagePath("dist/reader-process.js"), PARALLEL_READS + 1);

function isSmallText(file: DocumentFile): boolean {
  const format = formatOf(file, file.bytes.length);
  return (format === "text" || format === "markdown") && file.bytes.length <= SMALL_TEXT_BYTES;
}

function limitsOf(file: DocumentFile, signal: AbortSignal | undefined, timeLimitMs?: number): Limits {
  return {
    signal,
    timeLimitMs: timeLimitMs ?? TIME_LIMIT_MS[file.ocr?.length ? "ocr" : "plain"],
    overLimit: (limit) =>
      unreadable(`it takes over ${limit} to read`, "If it is not damaged, split it into smaller files."),
  };
}

export function isUnreadable(error: unknown): error is TeamError {
  return error instanceof TeamError && (error.code === "document_unreadable" || error.code === "package_missing");
}

export function naming({ name }: Pick<DocumentFile, "name">, error: unknown): unknown {
  if (!isUnreadable(error)) return error;
  const { code, message, hint, transient } = error;
  return new TeamError<string>(code, `${name} cannot be read: ${message.replace(/\.$/, "")}.`, { hint, transient });
}

/** Its text, as blocks with their page, slide, or sheet and row. */
export async function readDocument(file: DocumentFile, signal?: AbortSignal, timeLimitMs?: number): Promise<Document> {
  const pieces: Document[] = [];
  const onPiece = (piece: Document): void => void pieces.push(piece);
  try {
    if (isSmallText(file)) for await (const piece of READING_JOBS.blocks({ file })) onPiece(piece);
    else await run("blocks", { file }, { ...limitsOf(file, signal, timeLimitMs), onPiece });
    return { ...pieces[0], blocks: pieces.flatMap(({ blocks }) => blocks) };
  } catch (error) {
    throw naming(file, error);
  }
}

/** The rows around one of a sheet's. */
export async function readRows(file: DocumentFile, place: RowPlace): Promise<SheetRow[]> {
  const rows: SheetRow[] = [];
  await run("rows", { file, place }, { ...limitsOf(file, undefined), onPiece: (piece) => void rows.push(...piece) });
  return rows;
}

/** Its passages, ready for the index. */
export async function readPassages(
  file: DocumentFile,
  scope: Scope,
  onPiece: (piece: Prepared) => Promise<void>,
  signal?: AbortSignal,
): Promise<void> {
  try {
    if (isSmallText(file)) for await (const piece of READING_JOBS.passages({ file, scope })) await onPiece(piece);
    else await run("passages", { file, scope }, { ...limitsOf(file, signal), onPiece });
  } catch (error) {
    throw naming(file, error);
  }
}
