/** One file's way into the index. */

import { TeamError } from "../core/errors.ts";
import { sha256 } from "../core/ids.ts";
import type { Document, DocumentFile } from "./document.ts";
import type { DocumentIndex, Entry, NewPassage, Scope } from "./index/document-index.ts";
import { type Passage, passagesOf } from "./passages.ts";
import { readDocument } from "./read.ts";
import { termsOf } from "./terms.ts";

/** Raised when readers, passages or terms change, so that what an earlier version indexed is read again. */
export const INDEX_VERSION = 1;

const KEY_CHARS = 24;

export function digestOf(bytes: Uint8Array): string {
  return `${INDEX_VERSION}:${sha256(bytes)}`;
}

export function problemOf({ message, hint }: TeamError): string {
  return hint ? `${message} ${hint}` : message;
}

/** What a passage is about beside its own words: the file's name, and the headings above it. */
export function contextOf(file: string, { headings }: Passage): string {
  return `${file.replace(/\.\w+$/, "")}\n${headings}`;
}

function* indexed(scope: Scope, name: string, { blocks }: Document): Iterable<NewPassage> {
  for (const passage of passagesOf(blocks)) {
    const key = sha256(`${scope}\0${passage.headings}\0${passage.text}`).slice(0, KEY_CHARS);
    yield { ...passage, key, terms: termsOf(`${contextOf(name, passage)}\n${passage.text}`) };
  }
}

export async function putDocument(
  index: DocumentIndex,
  scope: Scope,
  entry: Pick<Entry, "name" | "stamp" | "digest">,
  document: Document,
): Promise<string | null> {
  const problem = document.omitted ? `${entry.name} is indexed in part: ${document.omitted}` : null;
  await index.put(scope, { ...entry, problem }, indexed(scope, entry.name, document));
  return problem;
}

/** The document, or why it cannot be read. */
export function tryReading(file: DocumentFile, signal?: AbortSignal): Promise<Document | TeamError> {
  return readDocument(file, signal).catch((error: unknown) => {
    if (error instanceof TeamError && !signal?.aborted) return error;
    throw error;
  });
}
