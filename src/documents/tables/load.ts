/** Writes a file's tables to SQLite. It runs in a subprocess. */

import { randomUUID } from "node:crypto";
import { renameSync, rmSync } from "node:fs";
import { excerpt } from "../../core/text/excerpt.ts";
import { Database } from "../../store/sqlite/database.ts";
import { type DocumentFile, unreadable } from "../document.ts";
import { formatOf } from "../format.ts";
import { readCsv } from "../formats/csv.ts";
import { readXlsx } from "../formats/xlsx.ts";
import { damaged } from "../parse.ts";
import type { Field } from "./fields.ts";
import { GatheredTable } from "./gathered-table.ts";
import { partsOf } from "./layout.ts";
import { distinct, words } from "./names.ts";
import { rounded, type Sheet } from "./sheet.ts";
import { createTable, type StoredTable } from "./stored.ts";

const MAX_TABLES = 1000;
const EXAMPLES = 3;
const EXAMPLES_WITHIN_ROWS = 1000;
const MAX_EXAMPLE_CHARS = 40;

function* tablesIn(file: DocumentFile): Generator<{ sheet: Sheet; table: GatheredTable; hiddenSheets: number }> {
  const format = formatOf(file, file.bytes.length);
  if (file.bytes.length === 0) throw unreadable("it is empty", "Save it again, or remove it.");
  try {
    const { sheets, hiddenSheets } = format === "csv" ? readCsv(file) : readXlsx(file);
    for (const sheet of sheets) {
      let table: GatheredTable | undefined;
      for (const part of partsOf(sheet.rows)) {
        if (part.kind !== "table") table?.add(part);
        else {
          if (table) yield { sheet, table, hiddenSheets };
          table = new GatheredTable(part);
        }
      }
      if (table) yield { sheet, table, hiddenSheets };
    }
  } catch (error) {
    throw damaged(format, error);
  }
}

function examplesOf({ value }: Field, rows: number): string[] {
  const examples = new Set<string>();
  for (let record = 0; record < Math.min(rows, EXAMPLES_WITHIN_ROWS) && examples.size < EXAMPLES; record += 1) {
    const found = value(record);
    if (typeof found === "number") examples.add(String(rounded(found)));
    else if (found) examples.add(excerpt(found, MAX_EXAMPLE_CHARS));
  }
  return [...examples];
}

/**
 * The table that holds most of a sheet has the sheet's name, and the others are numbered. Of tables with the same
 * columns, such as one for each month, none has it, since its sum would pass for that of them all.
 */
function nameTables(tables: StoredTable[]): void {
  const shape = ({ columns }: StoredTable): string => columns.map(({ name }) => name).join();
  const wanted = tables.map((table) => {
    const beside = tables.filter(({ sheet }) => sheet === table.sheet);
    const others = beside.filter((other) => other !== table);
    const isMain =
      others.length === 0 ||
      (table.rows > others.reduce((sum, { rows }) => sum + rows, 0) && !others.map(shape).includes(shape(table)));
    const sheet = words(table.sheet ?? "");
    return isMain ? sheet : words(`${sheet.slice(0, 60)} table ${beside.indexOf(table) + 1}`);
  });
  for (const [at, suffix] of distinct(wanted).entries()) Object.assign(tables[at] ?? {}, { suffix });
}

function write(db: Database, file: DocumentFile): StoredTable[] {
  const tables: StoredTable[] = [];
  for (const { sheet, table, hiddenSheets } of tablesIn(file)) {
    if (tables.length === MAX_TABLES)
      throw unreadable(`it has over ${MAX_TABLES} tables`, "Split it into smaller files.");
    const { fields, notes } = table.typed(sheet.decimalMark ?? ".");
    const [id, rows] = [`t${tables.length}`, table.rows.length];
    db.exec(createTable(id, fields));
    const insert = `INSERT INTO ${id} VALUES (${fields.map(() => "?").join(", ")})`;
    for (let record = 0; record < rows; record += 1) db.run(insert, ...fields.map(({ value }) => value(record)));
    if (hiddenSheets > 0) notes.push("The file's hidden sheets are not read.");
    const columns = fields.map((field) => {
      const { value: _, ...column } = field;
      return { ...column, examples: examplesOf(field, rows) };
    });
    tables.push({ id, ...(sheet.name !== undefined && { sheet: sheet.name }), suffix: "", rows, columns, notes });
  }
  nameTables(tables);
  db.exec("CREATE TABLE about (tables TEXT)");
  db.run("INSERT INTO about VALUES (?)", JSON.stringify(tables));
  return tables;
}

/** The file appears at `path` whole or not at all, so several processes may load it at once. */
export function load(file: DocumentFile, path: string): StoredTable[] {
  const draft = `${path}.${randomUUID()}.draft`;
  const db = new Database(draft, []);
  try {
    let tables: StoredTable[];
    try {
      db.exec("PRAGMA journal_mode = MEMORY");
      tables = db.transaction(() => write(db, file));
    } finally {
      db.close();
    }
    renameSync(draft, path);
    return tables;
  } finally {
    rmSync(draft, { force: true });
  }
}
