/** A file's tables in a SQLite file of their own: `t0`, `t1` and so on, and `about`, which describes them. */

import { existsSync } from "node:fs";
import { Database } from "../../store/sqlite/database.ts";
import type { Field } from "./fields.ts";

export type StoredColumn = Omit<Field, "value"> & { examples: string[] };

export interface StoredTable {
  /** Its name in the SQLite file. */
  id: string;
  sheet?: string;
  /** What follows the file's name in the table's. */
  suffix: string;
  rows: number;
  columns: StoredColumn[];
  notes: string[];
}

/** Whole numbers are REAL too, so that 7 / 2 is 3.5. Text compares without regard to case, as in Excel. */
export function createTable(name: string, columns: readonly Pick<Field, "name" | "type">[]): string {
  const declared = columns.map(
    (column) => `"${column.name}" ${column.type === "number" ? "REAL" : "TEXT COLLATE NOCASE"}`,
  );
  return `CREATE TABLE "${name}" (${declared.join(", ")})`;
}

/** Undefined where the file is missing or damaged. */
export function storedTables(path: string): StoredTable[] | undefined {
  if (!existsSync(path)) return undefined;
  let db: Database | undefined;
  try {
    db = new Database(path, [], { readOnly: true });
    return JSON.parse(db.get<{ tables: string }>("SELECT tables FROM about")?.tables ?? "");
  } catch {
    return undefined;
  } finally {
    db?.close();
  }
}
