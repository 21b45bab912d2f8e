/** What differs between SQLite and Postgres. All other SQL, and the ranking, is shared, so both give the same answers. */

import type { IdRange } from "./ids.ts";

export type Value = string | number | null | Uint8Array;

/** Values are named $1, $2 and so on. */
export type Statement = [sql: string, ...values: Value[]];

export interface PassageRow {
  id: number;
  key: string;
  /** JSON. */
  place: string;
  headings: string;
  text: string;
  repeated: number;
  /** Separated by spaces. */
  terms: string;
}

export interface Backend {
  /** Stands before each table's name. */
  prefix: string;
  /** A table with the column `value`, made of the JSON list of numbers in that parameter. */
  numbers(parameter: string): string;
  all<Row extends object>(...statement: Statement): Promise<Row[]>;
  /** All or none, and never beside another such call. */
  together(statements: Statement[]): Promise<void>;
  addPassages(rows: PassageRow[]): Promise<void>;
  /** For each group of terms, how many passages hold one of them. */
  frequencies(groups: string[][]): Promise<number[]>;
  /** For each group of terms, the first `limit` passages in the range that hold one of them. */
  postings(groups: string[][], range: IdRange, limit: number): Promise<number[][]>;
  /** Undefined where the index was opened without vectors. */
  vectors?: { value(vector: Float32Array): Value; distance(parameter: string): string } | undefined;
  /** Leaves no byte of what was deleted in the index's own files. */
  scrub(): Promise<void>;
  close(): Promise<void>;
}
