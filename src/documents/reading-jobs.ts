import type { Document, DocumentFile } from "./document.ts";
import { formatOf } from "./format.ts";
import type { Scope } from "./index/entry.ts";
import { parseDocument } from "./parse.ts";
import { passagesOf } from "./passages.ts";
import { type Prepared, prepare } from "./prepare.ts";
import type { RowPlace, SheetRow } from "./tables/rows-around.ts";

const BLOCKS_OF_A_PIECE = 2000;

export const READING_JOBS = {
  /** Each piece is the document with some of its blocks. */
  async *blocks({ file }: { file: DocumentFile }): AsyncIterable<Document> {
    const { blocks, ...about } = await parseDocument(file);
    for (let from = 0; from < blocks.length; from += BLOCKS_OF_A_PIECE)
      yield { ...about, blocks: blocks.slice(from, from + BLOCKS_OF_A_PIECE) };
  },
  async *rows({ file, place }: { file: DocumentFile; place: RowPlace }): AsyncIterable<SheetRow[]> {
    const isCsv = formatOf(file, file.bytes.length) === "csv";
    const read = isCsv ? (await import("./formats/csv.ts")).readCsv : (await import("./formats/xlsx.ts")).readXlsx;
    yield (await import("./tables/rows-around.ts")).rowsAround(read(file), place);
  },
  async *passages({ file, scope }: { file: DocumentFile; scope: Scope }): AsyncIterable<Prepared> {
    const { blocks, ...about } = await parseDocument(file);
    yield* prepare(scope, passagesOf(blocks), about);
  },
};
