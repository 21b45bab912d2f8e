import type { Document, DocumentFile } from "./document.ts";
import type { Scope } from "./index/entry.ts";
import { parseDocument } from "./parse.ts";
import { passagesOf } from "./passages.ts";
import { type Prepared, prepare } from "./prepare.ts";

const BLOCKS_OF_A_PIECE = 2000;

export const READING_JOBS = {
  /** Each piece is the document with some of its blocks. */
  async *blocks({ file }: { file: DocumentFile }): AsyncIterable<Document> {
    const { blocks, ...about } = await parseDocument(file);
    for (let from = 0; from < blocks.length; from += BLOCKS_OF_A_PIECE)
      yield { ...about, blocks: blocks.slice(from, from + BLOCKS_OF_A_PIECE) };
  },
  async *passages({ file, scope }: { file: DocumentFile; scope: Scope }): AsyncIterable<Prepared> {
    const { blocks, ...about } = await parseDocument(file);
    yield* prepare(scope, passagesOf(blocks), about);
  },
};
