/** Loads a generated ledger as CSV and as XLSX, adds it up with `query`, and reads it for search. */

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readDocument } from "../../src/documents/read.ts";
import { serialToIso } from "../../src/documents/tables/dates.ts";
import { Tables } from "../../src/documents/tables/tables.ts";
import { type Written, workbook } from "../../tests/documents/workbook.ts";
import { median } from "../speed/figures.ts";

const ROWS = 500_000;
const RUNS = 7;
const HEADER = ["Invoice", "Customer", "Region", "Issued", "Status", "Quantity", "Tax", "Amount"];
const { signal } = new AbortController();

const centsOf = (row: number): number => (row * 7919) % 1_000_003;

function* ledger(cell: (value: number, kind: "date" | "money") => Written): Generator<Written[]> {
  yield HEADER;
  for (let row = 0; row < ROWS; row += 1) {
    const names = [`INV-${row}`, `Customer ${row % 5000}`, `Region ${row % 12}`];
    const amounts = [(row % 40) + 1, (row % 2000) / 100, cell(centsOf(row) / 100, "money")];
    yield [...names, cell(45_000 + (row % 1000), "date"), row % 9 ? "paid" : "late", ...amounts];
  }
}

const FILES: Record<string, () => Uint8Array> = {
  "ledger.csv": () => {
    const money = new Intl.NumberFormat("en", { style: "currency", currency: "EUR" });
    const rows = ledger((value, kind) => (kind === "date" ? serialToIso(value) : `"${money.format(value)}"`));
    return Buffer.from(Array.from(rows, (cells) => cells.join(",")).join("\n"));
  },
  "ledger.xlsx": () =>
    workbook({ All: { rows: ledger((value, kind) => ({ value, format: kind === "date" ? 14 : '"€"#,##0.00' })) } }),
};

async function timed<T>(work: () => Promise<T>): Promise<[result: T, ms: number]> {
  const started = performance.now();
  return [await work(), performance.now() - started];
}

export async function sheets(): Promise<void> {
  const expected = Array.from({ length: ROWS }, (_, row) => centsOf(row)).reduce((a, b) => a + b) / 100;
  const dir = mkdtempSync(join(tmpdir(), "sheets-"));
  try {
    for (const [name, make] of Object.entries(FILES)) {
      const bytes = make();
      const files = [{ name, digest: name, read: async () => bytes }];
      const tables = new Tables(dir);
      console.log(`  ${name}: ${ROWS} rows of ${HEADER.length} columns, ${(bytes.length / 2 ** 20).toFixed(0)} MB`);
      const [, loadMs] = await timed(() => tables.describe(files, () => true, signal));
      console.log(`    first load        ${(loadMs / 1000).toFixed(1)} s`);

      const times: number[] = [];
      for (let run = 0; run <= RUNS; run += 1) {
        const [{ rows }, ms] = await timed(() => tables.query(files, "SELECT sum(amount) FROM ledger", signal));
        if (rows[0]?.[0] !== expected) throw new Error(`The sum is ${rows[0]?.[0]}, and should be ${expected}.`);
        times.push(ms);
      }
      const [first = 0, ...later] = times;
      console.log(
        `    a sum             ${first.toFixed(0)} ms with a process to start, then a median of ${median(later).toFixed(0)} ms   [reach: 1000 ms]`,
      );

      const [{ blocks }, readMs] = await timed(() => readDocument({ name, bytes }));
      console.log(`    read for search   ${(readMs / 1000).toFixed(1)} s, ${blocks.length} blocks`);
    }
  } finally {
    rmSync(dir, { recursive: true });
  }
}
