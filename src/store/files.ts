/** Files live beside the log: each is stored once, in pieces, under its digest, and events only refer to it. */

import { createHash } from "node:crypto";
import { TeamError } from "../core/errors.ts";
import type { FileRef, Part } from "../core/task/wire.ts";
import type { FilePiece, FileTable } from "./store.ts";

/** A multiple of three, so that each piece has a base64 form of its own. It is part of the store's format. */
const PIECE_BYTES = 3 * 2 ** 16;
const PIECE_CHARS = (PIECE_BYTES / 3) * 4;
const BATCH_BYTES = 8 * PIECE_BYTES;

/** A file that a task is to have. Without `base64`, the store has its bytes already. */
export type NewFile = { digest: string; base64?: string };

/** Decodes a piece at a time, so that no second copy of a large file is made. */
export function* piecesOf({ digest, base64 = "" }: NewFile, from = 0): Generator<FilePiece> {
  for (let index = from; index * PIECE_CHARS < base64.length; index += 1) {
    yield { digest, index, bytes: Buffer.from(base64.slice(index * PIECE_CHARS, (index + 1) * PIECE_CHARS), "base64") };
  }
}

function newFile(raw: string): NewFile & FileRef {
  // Line breaks and inner padding would shift the pieces.
  const base64 = /\s|=[^=]/.test(raw) ? Buffer.from(raw, "base64").toString("base64") : raw;
  const hash = createHash("sha256");
  let size = 0;
  for (const { bytes } of piecesOf({ digest: "", base64 })) {
    hash.update(bytes);
    size += bytes.length;
  }
  return { digest: hash.digest("hex"), size, base64 };
}

/** The parts as an event holds them. Their files are added to `files`, which must be kept before that event is. */
export function referringParts(parts: readonly Part[], files: NewFile[]): Part[] {
  return parts.map((part) => {
    if (part.raw === undefined) return part;
    const file = typeof part.raw === "string" ? newFile(part.raw) : part.raw;
    files.push(file);
    return { ...part, raw: { digest: file.digest, size: file.size } };
  });
}

/** No request names a digest. A reference comes only from a task's own events, so access follows its owner. */
export class Files {
  readonly #table: FileTable;

  constructor(table: FileTable) {
    this.#table = table;
  }

  /** Linked first, so that a prune cannot take a file that is being stored, or that was found to be there. */
  async keep(taskId: string, files: readonly NewFile[]): Promise<void> {
    const given = new Map(files.flatMap((file) => (file.base64 ? [[file.digest, file]] : [])));
    const stored = await this.#table.link(taskId, [...new Set(files.map(({ digest }) => digest))]);
    let batch: FilePiece[] = [];
    let bytes = 0;
    for (const file of given.values()) {
      for (const piece of piecesOf(file, stored[file.digest])) {
        batch.push(piece);
        bytes += piece.bytes.length;
        if (bytes < BATCH_BYTES) continue;
        await this.#table.put(batch);
        [batch, bytes] = [[], 0];
      }
    }
    if (batch.length > 0) await this.#table.put(batch);
  }

  async *pieces({ digest, size }: FileRef): AsyncGenerator<Uint8Array> {
    for (let index = 0; index * PIECE_BYTES < size; index += 1) {
      const piece = await this.#table.piece(digest, index);
      if (!piece) {
        throw new TeamError("file_missing", "A file of this conversation is no longer in the store.", {
          hint: "Attach it again. `keep` removes a file with the last run that has it.",
        });
      }
      yield piece;
    }
  }

  readonly read = async (file: FileRef): Promise<Uint8Array> => {
    const bytes = Buffer.alloc(file.size);
    let at = 0;
    for await (const piece of this.pieces(file)) {
      bytes.set(piece, at);
      at += piece.length;
    }
    return bytes;
  };
}
