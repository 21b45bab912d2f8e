/** An answer refers to its files until it is written. Each is then read and encoded a piece at a time. */

import { randomUUID } from "node:crypto";
import type { FileRef, Part } from "../core/task/wire.ts";

export interface FileSource {
  /** Each piece but the last is a multiple of three bytes long. */
  pieces(file: FileRef): AsyncIterable<Uint8Array>;
}

/** Holds a file's place while an answer is serialised. It never leaves this module, so no text can hold it. */
const GAP = randomUUID();

let met: FileRef[] | undefined;

/** A class, so that nothing in a caller's data can pass for one. */
class OutgoingFile implements FileRef {
  readonly digest: string;
  readonly size: number;

  constructor({ digest, size }: FileRef) {
    this.digest = digest;
    this.size = size;
  }

  toJSON(): string {
    if (!met) throw new Error("An answer with files must be written by jsonPieces.");
    met.push(this);
    return GAP;
  }
}

/** Parts from a task's own log, as they go into an answer. */
export function outgoingParts(parts: readonly Part[]): Part[] {
  return parts.map((part) => (typeof part.raw === "object" ? { ...part, raw: new OutgoingFile(part.raw) } : part));
}

/** An outgoing file as a `data:` address, or as the address that it has. */
export function outgoingUrl({ raw, url }: Part, mediaType: string): string | { toJSON(): string } {
  return url ?? { toJSON: () => `data:${mediaType};base64,${raw instanceof OutgoingFile ? raw.toJSON() : raw}` };
}

async function* filled(
  texts: readonly string[],
  files: readonly FileRef[],
  source: FileSource,
): AsyncGenerator<string> {
  for (const [index, text] of texts.entries()) {
    yield text;
    const file = files[index];
    for await (const { buffer, byteOffset, length } of file ? source.pieces(file) : []) {
      yield Buffer.from(buffer, byteOffset, length).toString("base64");
    }
  }
}

/** The value as JSON: whole if it has no file, and otherwise in pieces. */
export function jsonPieces(value: unknown, source: FileSource): string | AsyncGenerator<string> {
  const files: FileRef[] = [];
  met = files;
  try {
    const json = JSON.stringify(value);
    return files.length === 0 ? json : filled(json.split(GAP), files, source);
  } finally {
    met = undefined;
  }
}

/** The value with its files in it, for a transport that takes nothing in pieces. */
export async function withFiles<T>(value: T, source: FileSource): Promise<T> {
  const pieces = jsonPieces(value, source);
  if (typeof pieces === "string") return value;
  let json = "";
  for await (const piece of pieces) json += piece;
  return JSON.parse(json);
}
