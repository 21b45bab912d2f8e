/** SQL over sheets and CSV files. Every call is given the files that its asker may read, and knows of no others. */

import { hasCode, TeamError } from "../../core/errors.ts";
import type { Json } from "../../core/json.ts";
import { listOf } from "../document.ts";
import { formatOf } from "../format.ts";
import { runQuick, type SheetFile, TableCache } from "./cache.ts";
import { FileNames, words } from "./names.ts";
import type { Selection, Source } from "./select.ts";
import { checkOneSelect, invalidQuery } from "./statement.ts";

export type { SheetFile };

export interface TableInfo {
  name: string;
  file: string;
  sheet?: string;
  rows: number;
  /** `header` is given where the name leaves some of it out, such as a currency's sign. */
  columns: { name: string; type: "number" | "text" | "date"; examples: string[]; header?: string }[];
  /** What a reader of its sums must know: rows that were left out, cells that are not of their column's type. */
  notes?: string[];
}

export interface QueryResult {
  columns: string[];
  rows: Json[][];
  /** Rows or long values were cut off. */
  truncated: boolean;
  /** Those that the query read. */
  tables: TableInfo[];
}

type Named = { info: TableInfo; source: Source };

const QUERY_LIMIT_MS = 10_000;
/** As many as SQLite joins. */
const MAX_TABLES = 64;
const MAX_SUGGESTIONS = 20;

export function isSheet(file: Pick<SheetFile, "name" | "mediaType">): boolean {
  try {
    return ["xlsx", "csv"].includes(formatOf(file, 0));
  } catch {
    return false;
  }
}

export class Tables {
  readonly #cache: TableCache;
  readonly #queryLimitMs: number;

  constructor(cacheDir: string, queryLimitMs: number = QUERY_LIMIT_MS) {
    this.#cache = new TableCache(cacheDir);
    this.#queryLimitMs = queryLimitMs;
  }

  /** A file that cannot be read has no tables. A query that names it is told why. */
  async describe(files: SheetFile[], wanted: (file: SheetFile) => boolean, signal: AbortSignal): Promise<TableInfo[]> {
    const names = new FileNames(files.filter(isSheet));
    const tables = await Promise.all(
      [...names.byStem]
        .filter(([, file]) => wanted(file))
        .map(([stem]) =>
          this.#tablesOf(names, stem, signal).catch((error: unknown) => {
            if (hasCode(error, "document_unreadable", "ENOENT")) return [];
            throw error;
          }),
        ),
    );
    return tables.flat().map(({ info }) => info);
  }

  /** Throws `query_invalid`, `query_too_costly`, or `document_unreadable` for a file that it names. */
  async query(files: SheetFile[], sql: string, signal: AbortSignal): Promise<QueryResult> {
    checkOneSelect(sql);
    const names = new FileNames(files.filter(isSheet));
    const rebuilt = new Set<string>();
    // SQLite itself says which table it lacks, so no file is loaded because a column has its name.
    for (let used: Named[] = []; used.length <= MAX_TABLES; ) {
      const found = await this.#select(sql, used, signal);
      if (found.kind === "rows") {
        const tables = [...new Map(used.map(({ info }) => [info.name, info])).values()];
        return { columns: found.columns, rows: found.rows, truncated: found.truncated, tables };
      }
      if (found.kind === "needs") used.push(await this.#find(names, found.name, signal));
      else if (rebuilt.has(found.path))
        throw new TeamError("query_too_costly", "A table could not be opened.", {
          hint: "Try again.",
          transient: true,
        });
      else {
        rebuilt.add(found.path);
        this.#cache.discard(found.path);
        used = [];
      }
    }
    throw invalidQuery(`The query names over ${MAX_TABLES} tables.`, "Split it into several queries.");
  }

  /** Deletes what was loaded from any other file. */
  retain(digests: ReadonlySet<string>): Promise<void> {
    return this.#cache.retain(digests);
  }

  async #select(sql: string, used: Named[], signal: AbortSignal): Promise<Selection> {
    const pieces: Selection[] = [];
    const hint = "Give each join a condition, and each recursion an end.";
    const overLimit = (limit: string) => new TeamError("query_too_costly", `The query takes over ${limit}.`, { hint });
    const onPiece = (piece: Selection): void => void pieces.push(piece);
    const sources = used.map(({ source }) => source);
    await runQuick("select", { sql, sources }, { signal, timeLimitMs: this.#queryLimitMs, overLimit, onPiece });
    return pieces[0] as Selection;
  }

  async #tablesOf(names: FileNames<SheetFile>, stem: string, signal: AbortSignal): Promise<Named[]> {
    const file = names.byStem.get(stem);
    if (!file) return [];
    const tables = await this.#cache.tablesOf(file, signal);
    return tables.map((table) => {
      const { sheet, rows, suffix } = table;
      const name = names.tableName(stem, suffix);
      const beside = tables.filter((other) => other !== table && other.sheet === sheet).slice(0, MAX_SUGGESTIONS);
      const others = beside.map((other) => names.tableName(stem, other.suffix)).join(", ");
      const notes = others ? [...table.notes, `The sheet also has: ${others}.`] : table.notes;
      const columns = table.columns.map(({ unitsIn: _, ...column }) => column);
      const info: TableInfo = { name, file: file.name, ...(sheet && { sheet }), rows, columns };
      if (notes.length > 0) info.notes = notes;
      return { info, source: { name, path: this.#cache.pathOf(file.digest), table } };
    });
  }

  async #find(names: FileNames<SheetFile>, written: string, signal: AbortSignal): Promise<Named> {
    // SQLite ignores the case of these letters only.
    const name = written.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
    const stem = names.stemOf(name) ?? names.stemOf(words(written));
    const tables = stem === undefined ? [] : await this.#tablesOf(names, stem, signal);
    // A workbook of one sheet also answers to its file's name alone.
    const sheets = new Set(tables.map(({ info }) => info.sheet ?? ""));
    const full = name === stem && sheets.size === 1 ? names.tableName(stem, words([...sheets].join())) : name;
    const found = tables.find(({ info }) => info.name === full);
    if (found) return { info: found.info, source: { ...found.source, name } };

    const asked = words(written).split("_");
    const likeness = (other: string): number => asked.filter((word) => other.includes(word)).length;
    const stems = [...names.byStem.keys()].filter((other) => other !== stem).sort((a, b) => likeness(b) - likeness(a));
    const known = [...tables.map(({ info }) => info.name), ...stems];
    const listed = listOf(known, MAX_SUGGESTIONS);
    throw invalidQuery(
      `There is no table ${written.slice(0, 200)}.`,
      listed ? `There are: ${listed}. A workbook's name is followed by its sheet's.` : "There are no tables to query.",
    );
  }
}
