import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import type { TeamError } from "../../src/core/errors.ts";
import { type SheetFile, Tables } from "../../src/documents/tables/tables.ts";
import { type Written, workbook } from "./workbook.ts";

const root = mkdtempSync(join(tmpdir(), "tables-"));
afterAll(() => rmSync(root, { recursive: true }));
const tables = new Tables(join(root, "shared"));
const { signal } = new AbortController();

function file(name: string, content: string | Uint8Array): SheetFile & { reads: number } {
  const bytes = Buffer.from(content);
  return {
    name,
    digest: createHash("sha256").update(bytes).digest("hex"),
    reads: 0,
    async read() {
      this.reads += 1;
      return bytes;
    },
  };
}

const query = (files: SheetFile[], sql: string) => tables.query(files, sql, signal);
const names = async (files: SheetFile[]) => (await tables.describe(files, () => true, signal)).map(({ name }) => name);
const refusal = (files: SheetFile[], sql: string) =>
  query(files, sql).then(
    () => expect.unreachable(sql),
    ({ code, message, hint }: TeamError) => ({ code, message, hint }),
  );

/** Asks about one file, which is the table `t`. */
async function ask(content: string | Written[][] | Uint8Array, sql: string) {
  const sheet = typeof content === "string" ? file("t.csv", content) : undefined;
  const bytes = Array.isArray(content) ? workbook({ S: content }) : content;
  const { rows, tables: read } = await query([sheet ?? file("t.xlsx", bytes)], sql);
  return { rows, notes: read[0]?.notes?.join("\n") ?? "" };
}
const amounts = (...values: string[]) =>
  `Item\tAmount\n${values.map((value, at) => `item ${at}\t${value}\n`).join("")}`;

const invoices = file(
  "billing/Invoices.csv",
  "No,Customer,Due,Amount (€)\n007,Oak,2026-03-01,10.5\n008,Elm,2026-04-01,7\n",
);

describe("names", () => {
  const grid = [
    ["Item", "Cost"],
    ["Lamp", 3],
  ];

  test("a table is described with its types, examples and rows' numbers", async () => {
    expect(await tables.describe([invoices], () => true, signal)).toEqual([
      {
        name: "invoices",
        file: "billing/Invoices.csv",
        rows: 2,
        columns: [
          { name: "no", type: "text", examples: ["007", "008"] },
          { name: "customer", type: "text", examples: ["Oak", "Elm"] },
          { name: "due", type: "date", examples: ["2026-03-01", "2026-04-01"] },
          { name: "amount", type: "number", examples: ["10.5", "7"], header: "Amount (€)" },
          { name: "sheet_row", type: "number", examples: ["2", "3"] },
        ],
      },
    ]);
  });

  test("tables are named after file and sheet, and no two alike", async () => {
    const csv = (name: string) => file(name, `Name,Group\n${name},1\n`);
    const files = [
      file("Budget 2026.xlsx", workbook({ Q1: grid, "Q 2": grid, Actual: grid })),
      file("매출 현황.xlsx".normalize("NFD"), workbook({ "1분기": grid })),
      ...["a/x.csv", "b/x.csv", "x 2.csv", "order.csv", "2025.csv", "budget-2026-actual.csv", "notes.txt"].map(csv),
    ];
    const all = await names(files);
    expect(all.join(" ")).toBe(
      "budget_2026_q1 budget_2026_q_2 budget_2026__actual 매출_현황_1분기 x x_3 x_2 order_ _2025 budget_2026_actual",
    );
    for (const name of [...all, "매출_현황"])
      expect((await query(files, `SELECT count(*) FROM ${name}`)).rows).toEqual([[1]]);
    expect((await query(files, "SELECT name, group_ FROM X_3")).rows).toEqual([["b/x.csv", 1]]);
    expect((await refusal(files, "SELECT * FROM budget_2026")).hint).toContain("budget_2026_q1, budget_2026_q_2");
  });
});

describe("a query", () => {
  test("joins more files than SQLite attaches, and cites them", async () => {
    const files = Array.from({ length: 12 }, (_, at) => file(`m${at}.csv`, `Shop,Sold\nOak,${at + 1}\nElm,100\n`));
    const joined = files.map((_, at) => (at ? `JOIN m${at} USING (shop)` : "m0")).join(" ");
    const sum = files.map((_, at) => `m${at}.sold`).join(" + ");
    const result = await query(
      files,
      `WITH s AS (SELECT ${sum} AS n FROM ${joined} WHERE shop = 'oak') SELECT n / 4 FROM s;`,
    );
    expect(result.rows).toEqual([[19.5]]);
    expect(result.tables.map((table) => table.file).sort()).toEqual(files.map(({ name }) => name).sort());
  });

  test.for([
    "DELETE FROM invoices",
    "WITH a AS (SELECT 1) DELETE FROM invoices",
    "WITH a AS (SELECT 1) INSERT INTO invoices (no) VALUES ('1')",
    "SELECT 1; DROP TABLE invoices",
    "SELECT 1\0; SELECT 2",
    `ATTACH '${join(root, "attached.db")}' AS other`,
    `VACUUM INTO '${join(root, "attached.db")}'`,
    "PRAGMA database_list",
    "EXPLAIN SELECT 1",
    "SELECT * FROM pragma_database_list",
    "SELECT count(*) FROM PRAGMA_table_list()",
    "SELECT sql FROM sqlite_master, invoices",
    "SELECT * FROM dbstat",
    "SELECT load_extension('x')",
    "",
  ])("refuses %j", async (sql) => {
    expect(await refusal([invoices], sql)).toMatchObject({
      code: "query_invalid",
      message: expect.stringMatching(/^Only one SELECT/),
    });
    expect(existsSync(join(root, "attached.db"))).toBe(false);
  });

  test("takes semicolons in text and comments, and SQLite's own table functions", async () => {
    const sql = "-- one;\nSELECT 'a;''b', count(*), 9007199254740993 /* ; */ FROM invoices, json_each('[1,2]'); -- end";
    expect((await query([invoices], sql)).rows).toEqual([["a;'b", 4, "9007199254740993"]]);
  });

  test("cannot tell another person's table from one that does not exist", async () => {
    const salaries = file("salaries.csv", "Name,Pay\nKim,5\n");
    const asked = ["SELECT * FROM salaries", "SELECT * FROM source.t0", "SELECT * FROM about, invoices"];
    const refusals = () => Promise.all(asked.map((sql) => refusal([invoices], sql)));
    const before = await refusals();
    expect((await query([invoices, salaries], "SELECT pay FROM salaries")).rows).toEqual([[5]]);
    expect(await refusals()).toEqual(before);
    expect(before[0]).toMatchObject({
      message: "There is no table salaries.",
      hint: expect.stringContaining("invoices"),
    });
    expect(JSON.stringify(before)).not.toContain(root);
  });

  test("with a quoted name that is no column is told the columns", async () => {
    expect(await refusal([invoices], 'SELECT sum("Total") FROM invoices')).toMatchObject({
      message: 'SQLite says: no such column: "Total".',
      hint: expect.stringContaining("invoices has no, customer, due, amount, sheet_row."),
    });
  });

  test.for([
    "sum(i.customer)",
    'avg("No")',
    "sum(amount * customer)",
    "due + 30",
    "sum(coalesce(CASE WHEN 1 THEN no END, 0))",
  ])("may not compute %s", async (what) => {
    expect((await refusal([invoices], `SELECT ${what} FROM invoices i`)).message).toContain(
      "is not a column of numbers",
    );
  });

  test("has limits of rows, bytes and time, and can be cancelled", async () => {
    const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";
    expect(await query([], `${endless} SELECT i FROM n`)).toMatchObject({ rows: { length: 200 }, truncated: true });
    expect(await query([], `${endless} SELECT i FROM n LIMIT 200`)).toMatchObject({ truncated: false });
    const wide = await query([], `${endless} SELECT printf('%.9000c', 'x') FROM n`);
    expect(JSON.stringify(wide.rows).length).toBeLessThan(33_000);
    const counting = `${endless} SELECT count(*) FROM n`;
    await expect(new Tables(root, 200).query([], counting, signal)).rejects.toMatchObject({ code: "query_too_costly" });
    await expect(tables.query([], counting, AbortSignal.timeout(50))).rejects.toMatchObject({ name: "TimeoutError" });
    expect((await query([invoices], "SELECT sum(amount) FROM invoices")).rows).toEqual([[17.5]]);
  });
});

describe("the cache", () => {
  test("loads only what is named, once, and again if it is lost", async () => {
    const dir = join(root, "own 100%?");
    const [sales, amount] = [file("sales.csv", "Shop,Amount\nOak,4\n"), file("amount.csv", "A,B\nx,1\n")];
    const sum = async (asked: Tables) =>
      (await asked.query([sales, amount], "SELECT sum(amount) FROM sales", signal)).rows;
    const first = new Tables(dir);
    expect(await Promise.all([sum(first), sum(first)])).toEqual([[[4]], [[4]]]);
    expect(await sum(new Tables(dir))).toEqual([[4]]);
    expect([sales.reads, amount.reads]).toEqual([1, 0]);
    const [stored = ""] = readdirSync(dir);
    writeFileSync(join(dir, stored), "damaged");
    expect(await sum(first)).toEqual([[4]]);
    rmSync(dir, { recursive: true });
    expect(await Promise.all([sum(first), sum(new Tables(dir))])).toEqual([[[4]], [[4]]]);

    await first.describe([sales, amount], ({ name }) => name === "amount.csv", signal);
    for (const draft of ["old.draft", "new.draft"]) writeFileSync(join(dir, draft), "");
    utimesSync(join(dir, "old.draft"), 0, 0);
    await first.retain(new Set([sales.digest]));
    expect(readdirSync(dir).sort()).toEqual([stored, "new.draft"].sort());
  });

  test("a damaged file costs only the queries that name it, and is tried once", async () => {
    const broken = file("broken.xlsx", "not a zip");
    expect(await names([broken, invoices])).toEqual(["invoices"]);
    expect((await refusal([broken], "SELECT * FROM broken")).message).toMatch(
      /^broken.xlsx cannot be read: it is damaged/,
    );
    expect(broken.reads).toBe(1);
  });
});

describe("values", () => {
  test.for([
    [
      ["1,234.50", "(300)", "−5", "7-", "+1", "1.5e3", "１２", "1,23,456"],
      [1234.5, -300, -5, -7, 1, 1500, 12, 123456],
    ],
    [
      ["1.234,50", "1.234", "1 234,5", "0,5"],
      [1234.5, 1234, 1234.5, 0.5],
    ],
    [
      ["€ 12", "-€3.50", "(€4)", "5 EUR", "€1.2M", "€3k", "6"],
      [12, -3.5, -4, 5, 1_200_000, 3000, 6],
    ],
    [
      ["1,200원", "₩500", "3만원", "1.5억", "△20", "2천 원"],
      [1200, 500, 30_000, 150_000_000, -20, 2000],
    ],
    [
      ["12%", "4.25 %", "0"],
      [0.12, 0.0425, 0],
    ],
    [
      ["12 kg", "3kg"],
      [12, 3],
    ],
    [
      ["00073", "12"],
      ["00073", "12"],
    ],
    [
      ["12345678901234567", "12"],
      ["12345678901234567", "12"],
    ],
    [
      ["3A", "2팀", "12 Main St"],
      ["3A", "2팀", "12 Main St"],
    ],
    [
      ["13/02/2026", "01/02/2026"],
      ["2026-02-13", "2026-02-01"],
    ],
    [
      ["2/13/2026", "1/2/2026 1:05 PM"],
      ["2026-02-13", "2026-01-02 13:05:00"],
    ],
    [
      ["2026년 3월 1일", "2026. 3. 2.", "3.4.2026", "5-Mar-26", "March 6, 2026"],
      ["2026-03-01", "2026-03-02", "2026-04-03", "2026-03-05", "2026-03-06"],
    ],
  ] as [string[], unknown[]][])("%j", async ([written, read]) => {
    expect((await ask(amounts(...written), "SELECT amount FROM t")).rows.flat()).toEqual(read);
  });

  test("a cell that is no number is NULL and named, never 0 or its first digits", async () => {
    const { rows, notes } = await ask(
      amounts("10.5", "12 or 13", "#REF!", "20", "1,5", "2.5"),
      "SELECT sum(amount), avg(amount), group_concat(amount__text, ' / ') FROM t",
    );
    expect(rows).toEqual([[33, 11, "12 or 13 / #REF! / 1,5"]]);
    expect(notes).toContain('row 3 "12 or 13", row 4 "#REF!", row 6 "1,5"');
  });

  test("what could be read in two ways says so", async () => {
    expect((await ask(amounts("1.234", "2.500"), "SELECT * FROM t")).notes).toContain('"1.234" is read as 1.234');
    expect(await ask('Item,A,B\nx,1.234,"2,5"\n', "SELECT a FROM t")).toEqual({ rows: [[1234]], notes: "" });
    expect(await ask(amounts("01/02/2026"), "SELECT amount FROM t")).toEqual({
      rows: [["01/02/2026"]],
      notes: expect.stringContaining("the day or the month first"),
    });
  });

  test("euros are not added to dollars", async () => {
    const mixed = amounts("€1", "$2", "3 EUR");
    await expect(ask(mixed, "SELECT sum(amount) FROM t")).rejects.toThrow("mixes units");
    expect((await ask(mixed, "SELECT amount__unit, sum(amount) FROM t GROUP BY 1")).rows.flat()).toEqual([
      "$",
      2,
      "€",
      4,
    ]);
  });

  test("a workbook's cells have their values, not their looks", async () => {
    const formats = ["0.0%", '"€"#,##0', "00000", "dd mmm yyyy", "[h]:mm", "h:mm AM/PM"];
    const cells = [0.04256, 1890.5, 73, 46_023.5, 1.5, 0.75].map((value, at) => ({ value, format: formats[at] }));
    const { rows } = await ask([["A", "B", "C", "D", "E", "F"], cells], "SELECT * FROM t");
    expect(rows).toEqual([[0.04256, 1890.5, "00073", "2026-01-01 12:00:00", 36, "18:00:00", 2]]);
  });

  test("a merged label is true of each row, and a merged amount counts once", async () => {
    const rows = [
      ["Order", "Item", "Shipping"],
      [17, "Lamp", 5],
      [null, "Desk"],
      [18, "Pen", 2],
    ];
    const merged = workbook({ S: { rows, merges: ["A2:A3", "C2:C3"] } });
    const result = await ask(merged, "SELECT order_, count(*), sum(shipping) FROM t GROUP BY 1");
    expect(result.rows.flat()).toEqual([17, 2, 5, 18, 1, 2]);
  });
});

describe("rows that are not data", () => {
  const SUM = "SELECT sum(amount), count(*) FROM t";

  test.for([
    ["a total", "Item,Amount\na,10\nb,20\nTotal,30", "row 4"],
    ["a total on top", "구분,Amount\n합 계,30\n가,10\n나,20", "row 2"],
    ["subtotals", "팀,항목,Amount\n영업,a,10\n영업,소계,10\n개발,b,20\n개발 계,,20\n총계,,30", "row 5"],
    ["totals that are named after their group", "Item,Amount\na,10\nNorth Total,10\nb,20\nTotal south,20", "row 5"],
    ["a total with no label", "Item,Amount\na,10\nb,20\n,30", "row 4"],
    ["a total below an empty row", "Item,Due,Amount\na,2026-01-01,10\nb,2026-01-02,20\n\nTotal due,,31", "row 5"],
    ["a repeated header", "Item,Amount\na,10\nItem,Amount\nb,20", "row 3"],
    ["a second printed page", "Costs\nItem,Amount\na,10\n\nCosts\nItem,Amount\nb,20", "row 6"],
    ["a footnote", "Item,Amount\na,10\nb,20\n* before tax", "row 4"],
  ] as const)("%s", async ([, csv, named]) => {
    expect(await ask(csv, SUM)).toEqual({ rows: [[30, 2]], notes: expect.stringContaining(named) });
  });

  test("a formula over its own column is a total, and a running balance is not", async () => {
    const rows: Written[][] = [
      ["Item", "Amount", "Balance"],
      ["a", 10, { value: 10, formula: "SUM($B$2:B2)" }],
      ["b", { value: 20, formula: "B2*2" }, { value: 30, formula: "C2+B3" }],
      ["Spent", { value: 30, formula: "SUM(B2:B3)" }],
      ["Never calculated", { formula: "SUBTOTAL(9,B2:B3)" }],
    ];
    expect((await ask(rows, SUM)).rows).toEqual([[30, 2]]);
  });

  test("names that look like totals, and rows with gaps, are data", async () => {
    const csv =
      "Customer,City,Amount\nOak,Oslo,10\nTotal Energies,Paris,10\n회계,서울,20\n\nElm,Bern,n/a\nAsh,,\nFir,Rome,1";
    expect((await ask(csv, SUM)).rows).toEqual([[41, 6]]);
  });

  test("labels between rows become a column", async () => {
    const csv = "Item,Amount\n\nTravel\nTrain,10\nHotel,20\nSubtotal,30\n\nOffice\nPaper,5\nSubtotal,5";
    const { rows } = await ask(csv, "SELECT section, sum(amount) FROM t GROUP BY 1");
    expect(rows.flat()).toEqual(["Office", 5, "Travel", 30]);
  });

  test("tables on one sheet are apart, and each names the others", async () => {
    const csv =
      "Plan\nItem,Amount,,Rate,Value\na,10,,VAT,19\nb,20\nTotal,30,,Fee,2\n\nActual\nItem,Amount\na,1\nb,2\nc,4";
    expect(await names([file("t.csv", csv)])).toEqual(["t_table_1", "t_table_2", "t_table_3"]);
    await expect(ask(csv, SUM)).rejects.toMatchObject({
      hint: expect.stringContaining("t_table_1, t_table_2, t_table_3"),
    });
    expect(await ask(csv, `${SUM}_table_3`)).toEqual({
      rows: [[7, 3]],
      notes: expect.stringContaining("t_table_1, t_table_2"),
    });
    expect(
      (await ask(csv, "SELECT sum(amount) FROM t_table_1 UNION ALL SELECT sum(value) FROM t_table_2")).rows,
    ).toEqual([[30], [21]]);
  });
});

describe("a sheet that is saved or typed in another way gives the same sums", () => {
  const header = ["Customer", "City", "Due", "Amount"];
  const records = [
    ["Müller GmbH", "Bern", "2026-01-05", "1234.5"],
    ["Kim, Lee", "Oslo", "2026-02-13", "-300.25"],
    ["한빛상사", "Oslo", "2026-03-01", "20000"],
    ["Oak", "Rome", "2026-03-02", "7.5"],
  ];
  const grid = [header, ...records];
  const changed = (column: number, ...values: string[]) => [
    header,
    ...records.map((row, at) => row.with(column, values[at] ?? "")),
  ];
  const beside = (row: number, ...cells: string[]) => grid.with(row, [...(grid[row] ?? []), "", ...cells]);
  const GRIDS: Record<string, string[][]> = {
    plain: grid,
    "thousands and accountants' negatives": changed(3, "$1,234.50", "($300.25)", "$20,000", "$7.50"),
    "decimal commas": changed(3, "1.234,5", "−300,25", "20.000", "7,5"),
    "spaces in thousands": changed(3, "1\u00a0234,5", "300,25-", "20\u202f000", "7,5"),
    "days first": changed(2, "05/01/2026", "13/02/2026", "01/03/2026", "02/03/2026"),
    "days counted": [header.with(2, "Due date"), ...changed(2, "46027", "46066", "46082", "46083").slice(1)],
    "a title": [["Report"], [], ...grid],
    "export details": [["Exported", "2026-04-01"], ["By", "Kim"], ...grid],
    "a line of details": [["Acme", "Sales", "Internal"], [], ...grid],
    "a row of units": grid.toSpliced(1, 0, ["", "", "-", "$"]),
    "an empty row": grid.toSpliced(3, 0, []),
    "every other row empty": grid.flatMap((row) => [row, []]),
    "an offset": [[], ...grid.map((row) => ["", ...row])],
    "reversed columns": grid.map((row) => row.toReversed()),
    "a total": [...grid, ["Total", "", "", "20941.75"]],
    "a rounded total with no label": [...grid, [], ["", "", "", "20942"]],
    "a total beside the header": beside(0, "Total", "20941.75"),
    "a total beside a record": beside(2, "합계", "20941.75"),
    "a code fence": [["```csv"], ...grid, ["```"]],
  };
  const csv = (rows: string[][], separator: string, end: string) =>
    rows.map((row) => row.map((cell) => (cell.includes(",") ? `"${cell}"` : cell)).join(separator) + end).join("");

  test.for(Object.entries(GRIDS))("%s", async ([, rows]) => {
    const due = rows.flat().includes("Due date") ? "due_date" : "due";
    const typed = rows.map((row) => row.map((cell) => (cell ? Number(cell) || cell : null)));
    const asText = workbook({ S: rows.map((row) => row.map((cell) => cell || null)) });
    const saved = [csv(rows, ",", "\n"), `\ufeff${csv(rows, ";", "\r\n")}`, csv(rows, ", ", "\r"), asText];
    for (const content of rows.flat().includes("20.000") ? saved : [...saved, typed]) {
      const sums = await ask(content, `SELECT count(*), sum(amount), min(${due}), max(${due}) FROM t`);
      expect(sums.rows).toEqual([[4, 20_941.75, "2026-01-05", "2026-03-02"]]);
    }
  });

  test("or the cause", async () => {
    const sum = (rows: string[][]) => ask(csv(rows, ",", "\n"), "SELECT sum(amount) FROM t");
    await expect(sum([["Details", "", "", "Values"], ...grid])).rejects.toMatchObject({
      hint: expect.stringContaining("values_amount"),
    });
    await expect(sum([])).rejects.toThrow("t.csv cannot be read: it is empty.");
    expect((await sum([...grid, ["Elm", "Bern", "2026-03-03", "1", "200"]])).notes).toMatch(
      /Longer than the header.*row 6/,
    );
    expect(await sum([...grid, [], ["Elm", "Oslo", "", "ask Kim"], ["Ash", "Rome", "", "1"]])).toEqual({
      rows: [[20_942.75]],
      notes: expect.stringContaining('row 7 "ask Kim"'),
    });
  });
});
