/** Reads one file into the index. */

import { sha256 } from "../core/ids.ts";
import type { DocumentFile } from "./document.ts";
import type { DocumentIndex, Draft, NewEntry } from "./index/document-index.ts";
import { type Entry, SHARED, type StoredPassage } from "./index/entry.ts";
import { idsOfDocument } from "./index/ids.ts";
import { type Prepared, prepare } from "./prepare.ts";
import { isUnreadable, readPassages } from "./read.ts";
import { isSheet } from "./tables/tables.ts";

/** Raised when readers, passages or terms change, so that what an earlier version indexed is read again. */
const VERSION = "2";
const READ_AT_ONCE = 2000;

type Slot = Pick<NewEntry, "scope" | "stamp" | "writtenAt">;

export function readingOf(ocr: DocumentFile["ocr"]): string {
  return [VERSION, ...(ocr ?? [])].join(" ");
}

/** Stores each piece, and completes `entry` from them. */
function writerOf(draft: Draft, entry: NewEntry): (piece: Prepared) => Promise<void> {
  return async (piece) => {
    if ("passages" in piece) {
      entry.passages += piece.passages.length;
      return draft.add(piece.passages);
    }
    Object.assign(entry.profile, piece.profile);
    if (piece.omitted) entry.problem = `${entry.name} is indexed in part: ${piece.omitted}`;
  };
}

/** Throws if the file cannot be read. A folder holds its own originals, and the index holds all others. */
export function indexFile(
  index: DocumentIndex,
  slot: Slot,
  file: DocumentFile,
  signal?: AbortSignal,
): Promise<NewEntry> {
  return index.put(async (draft) => {
    const { name, bytes, mediaType, ocr } = file;
    const empty = { problem: null, passages: 0, profile: { mediaType } };
    const entry: NewEntry = { ...slot, ...empty, name, digest: sha256(bytes), reading: readingOf(ocr) };
    await readPassages(file, slot.scope, writerOf(draft, entry), signal);
    entry.profile.isSheet = isSheet(file);
    if (slot.scope !== SHARED) await draft.keepOriginal(bytes);
    return entry;
  }, slot.stamp);
}

async function allPassages(index: DocumentIndex, { id }: Entry): Promise<StoredPassage[]> {
  const [first, last] = idsOfDocument(id);
  const passages: StoredPassage[] = [];
  for (;;) {
    const more = await index.passagesIn([(passages.at(-1)?.id ?? first - 1) + 1, last], READ_AT_ONCE);
    passages.push(...more);
    if (more.length < READ_AT_ONCE) return passages;
  }
}

/** Writes a person's document anew, from its original, or else from its passages as they are. */
export async function rebuild(from: DocumentIndex, known: Entry, to: DocumentIndex): Promise<void> {
  const { name, profile, reading } = known;
  const ocr = reading.split(" ").slice(1);
  const bytes = await from.original(known);
  try {
    if (bytes) return void (await indexFile(to, known, { name, bytes, mediaType: profile.mediaType, ocr }));
  } catch (error) {
    if (!isUnreadable(error)) throw error;
  }
  const passages = await allPassages(from, known);
  // Another process has rebuilt it meanwhile.
  if (passages.length !== known.passages) return;
  await to.put(async (draft) => {
    const entry: NewEntry = { ...known, reading: readingOf(ocr), passages: 0 };
    const write = writerOf(draft, entry);
    for (const piece of prepare(known.scope, passages, {})) await write(piece);
    if (bytes) await draft.keepOriginal(bytes);
    return entry;
  });
}

/** Indexes people's own documents again, where an earlier version read them. */
export async function upgrade(index: DocumentIndex): Promise<void> {
  for (const known of await index.ownEntries())
    if (known.reading.split(" ")[0] !== VERSION) await rebuild(index, known, index);
}
