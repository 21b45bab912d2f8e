import type { Allowed } from "../../access/outbound.ts";
import type { Task } from "../../core/agent.ts";
import type { TaskFile } from "../../core/content.ts";
import { TeamError } from "../../core/errors.ts";
import { derivedId } from "../../core/ids.ts";
import type { DocumentFile } from "../../documents/document.ts";
import { MAX_FILE_BYTES } from "../../documents/format.ts";
import type { DocumentIndex, Scope } from "../../documents/index/document-index.ts";
import { problemOf } from "../../documents/indexing.ts";
import type { Library } from "../../documents/library.ts";

const CONVERSATION = "c";
const PERSON = "p";
const DOWNLOAD_TIMEOUT_MS = 60_000;
const MAX_NAME_CHARS = 500;

export type Taken = { names: string[]; warnings: string[] };

export function conversationScope(task: Task): Scope {
  return CONVERSATION + derivedId(task.conversation);
}

export function personScope(task: Task): Scope {
  return PERSON + derivedId(task.person);
}

/** An attachment is kept as long as the task that brought it. */
export async function expireAttachments(index: DocumentIndex, keepMs: number | undefined): Promise<void> {
  if (!keepMs) return;
  await index.expire(CONVERSATION, Date.now() - keepMs);
  await index.pruneVectors();
}

async function download(name: string, url: string, allowed: Allowed, signal: AbortSignal): Promise<DocumentFile> {
  const failed = (cause: string, hint = "Check its address, or attach the file itself."): TeamError =>
    new TeamError("document_unreadable", `${name} cannot be fetched: ${cause.replace(/\.$/, "")}.`, { hint });
  if (!/^https?:\/\//i.test(url)) throw failed("its address is not http or https");
  const { guardedFetch } = await import("../../access/outbound.ts");
  const deadline = AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS);
  const finished = new AbortController();
  try {
    const response = await guardedFetch(allowed)(url, { signal: AbortSignal.any([signal, deadline, finished.signal]) });
    if (!response.ok) throw failed(`its server answers HTTP ${response.status}`);
    const tooLarge = failed(`it is over ${MAX_FILE_BYTES / 2 ** 20} MB`, "Split it into smaller files.");
    if (Number(response.headers.get("content-length")) > MAX_FILE_BYTES) throw tooLarge;
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > MAX_FILE_BYTES) throw tooLarge;
      chunks.push(chunk);
    }
    return { name, bytes: Buffer.concat(chunks), mediaType: response.headers.get("content-type") ?? undefined };
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof TeamError))
      throw failed(deadline.aborted ? "its server is too slow" : "its server cannot be reached");
    throw error.code === "address_not_allowed" ? failed(error.message, error.hint) : error;
  } finally {
    finished.abort();
  }
}

/** A name that can be stored and that no earlier file of the message has. */
function nameAmong(taken: Set<string>, given: string): string {
  const plain = given
    .replace(/[\p{Cc}\p{Cs}]/gu, "")
    .slice(-MAX_NAME_CHARS)
    .replace(/\p{Cs}/gu, "")
    .normalize();
  let name = plain;
  for (let copy = 2; taken.has(name); copy += 1) name = plain.replace(/(\.\w+)?$/, ` (${copy})$1`);
  taken.add(name);
  return name;
}

/** Indexes a message's files. One that cannot be read is named, and the others go on. */
export async function takeFiles(
  library: Library,
  scope: Scope,
  files: TaskFile[],
  allowed: Allowed,
  signal: AbortSignal,
): Promise<Taken> {
  const taken: Taken = { names: [], warnings: [] };
  const names = new Set<string>();
  for (const { name: given, bytes, url = "", mediaType } of files) {
    const name = nameAmong(names, given);
    try {
      const file = bytes ? { name, bytes, mediaType } : await download(name, url, allowed, signal);
      const omitted = await library.add(scope, file, signal);
      taken.names.push(name);
      if (omitted) taken.warnings.push(omitted);
    } catch (error) {
      if (!(error instanceof TeamError) || !/^(document_unreadable|package_missing)$/.test(error.code)) throw error;
      taken.warnings.push(problemOf(error));
    }
  }
  return taken;
}
