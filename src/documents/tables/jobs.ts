import type { DocumentFile } from "../document.ts";
import { type Selection, type Source, select } from "./select.ts";
import { type StoredTable, storedTables } from "./stored.ts";

export const TABLE_JOBS = {
  async *stored(path: string): AsyncIterable<StoredTable[]> {
    const tables = storedTables(path);
    if (tables) yield tables;
  },
  async *load({ file, path }: { file: DocumentFile; path: string }): AsyncIterable<StoredTable[]> {
    yield (await import("./load.ts")).load(file, path);
  },
  async *select({ sql, sources }: { sql: string; sources: Source[] }): AsyncIterable<Selection> {
    yield select(sql, sources);
  },
};
