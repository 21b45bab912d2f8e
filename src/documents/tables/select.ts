/** Runs a query, in a subprocess, on a database in memory that holds copies of the tables it names and nothing else. */

import { pathToFileURL } from "node:url";
import { messageOf, TeamError } from "../../core/errors.ts";
import type { Json } from "../../core/json.ts";
import { excerpt } from "../../core/text/excerpt.ts";
import { Database, type SqlValue } from "../../store/sqlite/database.ts";
import { rounded } from "./sheet.ts";
import { checkSums, invalidQuery, notASelect } from "./statement.ts";
import { createTable, type StoredTable } from "./stored.ts";

export interface Source {
  /** What the query calls it. */
  name: string;
  path: string;
  table: StoredTable;
}

export type Selection =
  | { kind: "rows"; columns: string[]; rows: Json[][]; truncated: boolean }
  /** The query names a table that is not among the sources. */
  | { kind: "needs"; name: string }
  /** A source's file is missing or damaged. */
  | { kind: "lost"; path: string };

const MAX_ROWS = 200;
const MAX_RESULT_BYTES = 32_000;
const MAX_VALUE_CHARS = 2000;
const MAX_HINT_CHARS = 8000;
const BUILT_IN_TABLE = /^(sqlite_|pragma_|dbstat$|fts\d)/i;
const FORBIDDEN_FUNCTION = /^(load_extension$|sqlite_|fts\d|rtree)/i;

function jsonOf(value: SqlValue): Json {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === "number") return Number.isFinite(value) ? rounded(value) : String(value);
  return value instanceof Uint8Array ? Buffer.from(value.subarray(0, MAX_VALUE_CHARS)).toString("hex") : value;
}

function limited(found: Iterable<SqlValue[]>, columns: string[]): Selection {
  const rows: Json[][] = [];
  let bytes = 0;
  let truncated = false;
  for (const values of found) {
    const row = values.map(jsonOf).map((value) => {
      if (typeof value !== "string" || value.length <= MAX_VALUE_CHARS) return value;
      truncated = true;
      return excerpt(value, MAX_VALUE_CHARS);
    });
    bytes += Buffer.byteLength(JSON.stringify(row));
    if (rows.length === MAX_ROWS || bytes > MAX_RESULT_BYTES) return { kind: "rows", columns, rows, truncated: true };
    rows.push(row);
  }
  return { kind: "rows", columns, rows, truncated };
}

/** One file at a time, so that SQLite's limit of ten attached files does not limit a join. */
function copied(db: Database, { name, path, table }: Source): boolean {
  try {
    db.run("ATTACH ? AS source", `${pathToFileURL(path)}?mode=ro`);
    db.exec(`INSERT INTO main."${name}" SELECT * FROM source.${table.id}; DETACH source`);
    return true;
  } catch {
    return false;
  }
}

const ALLOWED = {
  read: (table: string): boolean => !BUILT_IN_TABLE.test(table),
  call: (name: string): boolean => !FORBIDDEN_FUNCTION.test(name),
};

export function select(sql: string, sources: readonly Source[]): Selection {
  const [empty, filled] = [new Database(":memory:", []), new Database(":memory:", [])];
  const schema = ["PRAGMA temp_store = MEMORY", ...sources.map(({ name, table }) => createTable(name, table.columns))];
  try {
    for (const db of [empty, filled]) db.exec(schema.join(";"));
    // A mistake or a missing table shows before any row is copied.
    empty.untrusted(sql, ALLOWED);
    const known = sources.flatMap(({ table }) => table.columns);
    checkSums(sql, known);
    const lost = sources.find((source) => !copied(filled, source));
    if (lost) return { kind: "lost", path: lost.path };
    const { columns, rows } = filled.untrusted(sql, ALLOWED);
    return limited(rows(), columns);
  } catch (error) {
    if (error instanceof TeamError) throw error;
    const message = messageOf(error);
    const missing = /^no such table: (?:main\.)?(.*)/s.exec(message)?.[1];
    if (missing !== undefined) return { kind: "needs", name: missing };
    if (/not authorized|prohibited|authorization denied|may not be modified/.test(message)) throw notASelect();
    const columns = sources.map(
      ({ name, table }) => `${name} has ${table.columns.map((column) => column.name).join(", ")}.`,
    );
    throw invalidQuery(
      `SQLite says: ${message.split(" - should this be")[0]?.slice(0, 300)}.`,
      [excerpt(columns.join(" "), MAX_HINT_CHARS), "Write SQLite's SQL, with text in single quotes."].join(" ").trim(),
    );
  } finally {
    empty.close();
    filled.close();
  }
}
