/** One table of a sheet, gathered row by row and then typed. */

import { lineText, rowText } from "./blocks.ts";
import { Column } from "./column.ts";
import { type Field, fieldsOf, listed, MAX_LISTED, quoted } from "./fields.ts";
import { distinct, identifier } from "./names.ts";
import { columnLetters, type DecimalMark, type Row, spread } from "./sheet.ts";
import { lastNamedColumn, type RowPart, type TableStart } from "./table-body.ts";

/** SQLite takes 2,000, and a column may become three. */
const MAX_COLUMNS = 600;

const NOTED: Partial<Record<RowPart["kind"], string>> = {
  total: "Left out as totals of other rows",
  repeat: "Left out as repeats of the header",
  line: "Left out as remarks",
  doubtful: "Kept, though they look like totals, since they do not add up the rows above",
};

export class GatheredTable {
  /** Each record's row in the sheet. */
  readonly rows: number[] = [];
  readonly #start: TableStart;
  readonly #columns = new Map<number, Column>();
  readonly #noted = new Map<string, (Row | number)[]>();
  readonly #sections: (string | null)[] = [];
  readonly #lastNamed: number;
  #section: string | null = null;

  constructor(start: TableStart) {
    this.#start = start;
    this.#lastNamed = lastNamedColumn(start);
    for (const [at, header] of [...start.columns].slice(0, MAX_COLUMNS)) this.#columns.set(at, new Column(header));
  }

  add({ kind, row }: RowPart): void {
    this.#note(NOTED[kind], row);
    if (kind === "section") this.#section = lineText(row);
    if (kind !== "record" && kind !== "doubtful") return;
    const record = this.rows.push(row.number) - 1;
    this.#sections.push(this.#section);
    for (const cell of spread(row, this.#columns)) {
      if (!this.#columns.has(cell.column) && this.#columns.size < MAX_COLUMNS)
        this.#columns.set(cell.column, new Column(""));
      this.#columns.get(cell.column)?.add(record, cell);
    }
    if (this.#columns.size === MAX_COLUMNS && !this.#columns.has(row.cells.at(-1)?.column ?? 0))
      this.#note(`Only ${MAX_COLUMNS} columns are read of`, row);
    else if ((row.cells.at(-1)?.column ?? 0) > this.#lastNamed)
      this.#note("Longer than the header, so their values may stand in the wrong columns", row);
  }

  #note(note: string | undefined, row: Row): void {
    if (!note) return;
    const rows = this.#noted.get(note) ?? [];
    // Only the first few are quoted, so the others need not be held in memory.
    rows.push(rows.length < MAX_LISTED ? row : row.number);
    this.#noted.set(note, rows);
  }

  typed(habit: DecimalMark): { fields: Field[]; notes: string[] } {
    const { above, header, columns: headers } = this.#start;
    const columns = [...this.#columns].sort(([a], [b]) => a - b);
    const votes = columns.reduce((sum, [, { markVotes }]) => sum + markVotes, 0);
    const mark = votes === 0 ? habit : votes > 0 ? "." : ",";
    const wanted = columns.map(([at, column]) =>
      identifier(column.header, `column_${columnLetters(at).toLowerCase()}`),
    );
    const [rowName = "", ...names] = distinct(["sheet_row", ...wanted, "section"]);
    const made = columns.map(([, column], at) =>
      fieldsOf({
        name: names[at] ?? "",
        column,
        reading: column.reading(mark, votes !== 0),
        isFirst: at === 0,
        rows: this.rows,
      }),
    );

    const fields = made.flatMap((column) => column.fields);
    if (this.#section !== null)
      fields.push({ name: names.at(-1) ?? "", type: "text", value: (at) => this.#sections[at] ?? null });
    fields.push({ name: rowName, type: "number", value: (record) => this.rows[record] ?? null });
    const word = (row: Row | number): string =>
      typeof row === "number" ? `row ${row}` : `row ${row.number} ${quoted(rowText(row, headers))}`;
    const notes = [
      ...(above.length > 0
        ? [`Above the table: ${listed(above.slice(-MAX_LISTED), (row) => quoted(lineText(row)))}.`]
        : []),
      ...(header.length === 0 ? ["It has no header, so its columns are named by their letters."] : []),
      ...[...this.#noted].map(([note, rows]) => `${note}: ${listed(rows, word)}.`),
      ...made.flatMap((column) => column.notes),
    ];
    return { fields, notes };
  }
}
