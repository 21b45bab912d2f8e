/** Puts a message's files into the index, for a conversation or for a person. */

import type { Task } from "../../core/agent/agent.ts";
import type { TaskFile } from "../../core/agent/content.ts";
import type { Download } from "../../core/agent/context.ts";
import { problemOf, TeamError } from "../../core/errors.ts";
import { derivedId, sha256 } from "../../core/ids.ts";
import type { DocumentFile } from "../../documents/document.ts";
import { MAX_FILE_BYTES } from "../../documents/format.ts";
import type { DocumentIndex } from "../../documents/index/document-index.ts";
import type { Entry, Scope } from "../../documents/index/entry.ts";
import { indexFile } from "../../documents/indexing.ts";
import type { Library } from "../../documents/library.ts";
import { withDistinctNames } from "../attachments/distinct-names.ts";
import type { Words } from "./words.ts";

export const CONVERSATION = "c";
const PERSON = "p";
const DOWNLOAD_LIMITS = { timeoutMs: 60_000, maxBytes: MAX_FILE_BYTES };
/** What is wrong with one file, and not with the agent. */
const OF_ONE_FILE = /^(document_unreadable|package_missing|download_failed|address_not_allowed)$/;
const MAX_NAME_CHARS = 500;

interface Taking extends Pick<DocumentFile, "ocr">, Pick<Entry, "scope" | "stamp"> {
  download: Download;
  words: Words;
  signal: AbortSignal;
}

export type Stored = { file: string; sha256: string };
type Taken = { stored: Stored[]; warnings: string[] };

export function conversationScope(task: Pick<Task, "conversation">): Scope {
  return CONVERSATION + derivedId(task.conversation);
}

export function personScope(task: Pick<Task, "person">): Scope {
  return PERSON + derivedId(task.person);
}

/** The files under names that can be stored, and that differ. */
export function storable(files: readonly TaskFile[]): TaskFile[] {
  const plain = (name: string): string =>
    name
      .replace(/[\p{Cc}\p{Cs}]/gu, "")
      .slice(-MAX_NAME_CHARS)
      .replace(/\p{Cs}/gu, "")
      .normalize();
  return withDistinctNames(files.map((file) => ({ ...file, name: plain(file.name) })));
}

/** The names in a scope, and those of them that `files` would replace with other content. */
export async function clashesIn(
  index: DocumentIndex,
  scope: Scope,
  files: readonly TaskFile[],
): Promise<{ held: string[]; clashing: string[] }> {
  const digests = new Map((await index.entries(scope)).map(({ name, digest }) => [name, digest]));
  const clashing = files.filter(
    ({ name, bytes }) => digests.has(name) && digests.get(name) !== (bytes && sha256(bytes)),
  );
  return { held: clashing.length > 0 ? [...digests.keys()] : [], clashing: clashing.map(({ name }) => name) };
}

/** Indexes a message's files. One that cannot be read is named, and the others go on. */
export async function takeFiles(
  library: Library,
  files: TaskFile[],
  { scope, stamp, ocr, download, words, signal }: Taking,
): Promise<Taken> {
  const taken: Taken = { stored: [], warnings: [] };
  for (const { name, bytes, url = "", mediaType } of files) {
    try {
      const file = bytes ? { bytes, mediaType } : await download(url, { signal, ...DOWNLOAD_LIMITS });
      const { problem, digest } = await indexFile(library.index, { scope, stamp }, { name, ...file, ocr }, signal);
      taken.stored.push({ file: name, sha256: digest });
      if (problem) taken.warnings.push(words.inPart(name, problem));
    } catch (error) {
      if (!(error instanceof TeamError) || !OF_ONE_FILE.test(error.code)) throw error;
      taken.warnings.push(words.unreadable(name, problemOf(error)));
    }
  }
  return taken;
}
