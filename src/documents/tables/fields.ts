/** The columns that SQL sees. A sheet's column gives one, and more where one would lose something. */

import { excerpt } from "../../core/text/excerpt.ts";
import type { Column, ColumnType, Reading } from "./column.ts";

export interface Field {
  name: string;
  type: ColumnType;
  /** The header, where the name leaves some of it out. */
  header?: string;
  /** Its figures are in several units, which the field of this name gives. */
  unitsIn?: string;
  value(record: number): number | string | null;
}

export const MAX_LISTED = 5;
const MAX_QUOTED_CHARS = 160;

export function quoted(text: string): string {
  return JSON.stringify(excerpt(text, MAX_QUOTED_CHARS));
}

export function listed<T>(items: readonly T[], word: (item: T) => string): string {
  const more = items.length > MAX_LISTED ? ` and ${items.length - MAX_LISTED} more` : "";
  return items.slice(0, MAX_LISTED).map(word).join(", ") + more;
}

interface Source {
  name: string;
  column: Column;
  reading: Reading;
  isFirst: boolean;
  /** Each record's row in the sheet. */
  rows: readonly number[];
}

export function fieldsOf({ name, column, reading, isFirst, rows }: Source): { fields: Field[]; notes: string[] } {
  const { type } = reading;
  const notes = reading.remark ? [reading.remark] : [];
  // A label that is merged over three rows is true of each. An amount is there only once.
  const countsOnce = type === "number" && !isFirst && !column.isKey && column.repeats.size > 0;
  if (countsOnce) notes.push("a figure in merged cells stands only in the first of them");

  // A number takes a third of the memory here that it would in an array that also holds null.
  const values = type === "number" ? new Float64Array(rows.length).fill(Number.NaN) : new Array<string>(rows.length);
  const unread = new Set<number>();
  for (const record of rows.keys()) {
    const value = countsOnce && column.repeats.has(record) ? null : reading.value(record);
    if (value === undefined) unread.add(record);
    else if (value !== null) values[record] = value;
  }
  const field: Field = {
    name,
    type,
    value: (record) => (Number.isNaN(values[record]) ? null : (values[record] ?? null)),
  };
  const fields = [field];
  if (/[^\p{L}\p{N} _/]/u.test(column.header)) field.header = excerpt(column.header, MAX_QUOTED_CHARS);

  const empty = isFirst && type === "text" ? rows.filter((_, record) => field.value(record) === null).length : 0;
  if (empty > 0) notes.push(`NULL in ${empty} of the rows, which may belong to the value above them`);

  if (unread.size > 0) {
    const beside = `${name}__text`;
    const cells = listed([...unread], (record) => `row ${rows[record]} ${quoted(column.text(record) ?? "")}`);
    notes.push(`NULL for what is not a ${type}, in ${cells}; ${beside} has the text`);
    fields.push({ name: beside, type: "text", value: (at) => (unread.has(at) ? column.text(at) : null) });
  }

  const units = type === "number" ? [...column.units].filter((unit) => unit || column.units.has("%")) : [];
  if (units.includes("%")) notes.push("percentages are fractions, so 5% is 0.05");
  if (units.length > 1) {
    field.unitsIn = `${name}__unit`;
    notes.push(`mixes the units ${listed(units, (unit) => unit || "none")}; ${field.unitsIn} has each row's`);
    fields.push({ name: field.unitsIn, type: "text", value: (record) => column.unit(record) });
  } else if (units[0] && units[0] !== "%") notes.push(`in ${units[0]}`);

  return { fields, notes: notes.length > 0 ? [`${name}: ${notes.join("; ")}.`] : [] };
}
