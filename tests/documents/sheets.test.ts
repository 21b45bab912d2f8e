import { strToU8, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { parseDocument } from "../../src/documents/parse.ts";
import { readDocument } from "../../src/documents/read.ts";
import { type SheetSpec, type Written, workbook } from "./workbook.ts";

/** A heading starts with a # for each level. */
async function texts(content: string | SheetSpec | Written[][], from1904 = false): Promise<string[]> {
  const file =
    typeof content === "string"
      ? { name: "a.csv", bytes: Buffer.from(content) }
      : { name: "a.xlsx", bytes: workbook({ S: content }, { from1904 }) };
  return (await parseDocument(file)).blocks.map(({ text, level }) => (level ? `${"#".repeat(level)} ${text}` : text));
}

test.for([
  [{ value: 0.0425, format: 10 }, "4.25%"],
  [{ value: 1890.5, format: '"€"#,##0.00' }, "€1,890.50"],
  [{ value: 73, format: "00000" }, "00073"],
  [{ value: -300, format: "#,##0_);(#,##0)" }, "(300)"],
  [{ value: 1200, format: '_-"₩"* #,##0_-' }, "₩1,200"],
  [{ value: 46_023, format: 14 }, "2026-01-01"],
  [{ value: 46_023, format: 'yyyy"년" m"월" d"일" (aaa)' }, "2026년 1월 1일 (목)"],
  [{ value: 1.5, format: "[h]:mm" }, "36:00"],
  [{ value: 12, format: '0"unclosed' }, "12"],
  [{ value: 123_456_789_012_345 }, "123456789012345"],
  [{ value: 42, formula: "6*7" }, "42"],
  [{ value: "late", formula: 'IF(A1,"late")' }, "late"],
  [{ formula: "6*7" }, "=6*7"],
  [{ value: "#DIV/0!", formula: "1/0", error: true }, "#DIV/0!"],
  [{ value: true }, "TRUE"],
  [{ value: "R&D_x000D_\n<new>" }, "R&D <new>"],
] as [Written, string][])("the cell %j shows %s", async ([cell, shown]) => {
  expect(
    await texts([
      ["Loan", "Value"],
      ["Orchard", cell],
    ]),
  ).toEqual([`Loan: Orchard | Value: ${shown}`]);
});

test("a workbook of the 1904 system has the same dates, and its durations are not moved", async () => {
  const cells = [
    { value: 44_561, format: 14 },
    { value: 1.5, format: 46 },
  ];
  expect(await texts([["Due", "Took"], cells], true)).toEqual(["Due: 2026-01-01 | Took: 36:00:00"]);
});

describe("each value stands under all of its headers", () => {
  test("with cells merged down and across", async () => {
    const rows = [
      ["Region", "Depot", "Mon", "Tue"],
      ["Highlands", "Alder", 1, 2],
      [null, "Cedar", "closed"],
    ];
    expect((await texts({ rows, merges: ["A2:A3", "C3:D3"] }))[1]).toBe(
      "Region: Highlands | Depot: Cedar | Mon: closed | Tue: closed",
    );
  });

  test("with titles and a merged header of three rows", async () => {
    const rows = [
      ["Sales report"],
      [null, null, null, null, "(단위: 천원)"],
      ["Region", "Sales"],
      [null, 2025, null, 2026],
      [null, "Plan", "Actual", "Plan", "Actual"],
      ["North", 1, 2, 3, 4],
    ];
    expect(await texts({ rows, merges: ["A1:E1", "A3:A5", "B3:E3", "B4:C4", "D4:E4"] })).toEqual([
      "# Sales report – (단위: 천원)",
      "Region: North | Sales / 2025 / Plan: 1 | Sales / 2025 / Actual: 2 | Sales / 2026 / Plan: 3 | Sales / 2026 / Actual: 4",
    ]);
  });

  test.for([
    [
      "Region,2025,,2026,\n,A,B,A,B\nNorth,1,2,3,4",
      "Region: North | 2025 / A: 1 | 2025 / B: 2 | 2026 / A: 3 | 2026 / B: 4",
    ],
    ["Item,Mass,Price\n,kg,EUR\nLamp,2,30", "Item: Lamp | Mass / kg: 2 | Price / EUR: 30"],
    ["Item,2025,2026\nLamp,2,30", "Item: Lamp | 2025: 2 | 2026: 30"],
    ["Item,31.12.2025,31.12.2026\nCash,2,30", "Item: Cash | 31.12.2025: 2 | 31.12.2026: 30"],
    ["Zone,1 kg,5 kg\nEU,2,30", "Zone: EU | 1 kg: 2 | 5 kg: 30"],
    ["Exported,2026-01-01\nItem,Price\nLamp,30", "Item: Lamp | Price: 30"],
    ["Item,Note,,2025,2026\nCash,4,,1,2\nDebt,,,3,4\nStock,7,,5,6", "Item: Stock | Note: 7 | 2025: 5 | 2026: 6"],
    [
      "Acme,Sales,Draft\nDo not,pass,on\nItem,Shop,Mass,Price\nLamp,Oak,2,30",
      "Item: Lamp | Shop: Oak | Mass: 2 | Price: 30",
    ],
    [",Mon,Tue\nKim,on,off", "Kim | Mon: on | Tue: off"],
    ["Exported by,Kim\nSystem,Ledger\nItem,Mass,Price\nLamp,2,30", "Item: Lamp | Mass: 2 | Price: 30"],
    ["Item,,Price,,Tax\n\nLamp,,30,,3", "Item: Lamp | Price: 30 | Tax: 3"],
    ["Name,Team,Room\nKim,,\nLee,Sales,East", "Name: Lee | Team: Sales | Room: East"],
    ["Name,Team\nKim,Sales\n\nLee,Legal\nPark,Legal", "Name: Park | Team: Legal"],
    ["Item,Price\nLamp,30\n\nName,Team,Room\nKim,Sales,East", "Name: Kim | Team: Sales | Room: East"],
    ["Lamp,2,30\nDesk,9,80", "Desk | 9 | 80"],
    ["Amount\n1\n2", "Amount: 2"],
    ['Item, Note\nLamp, "red, tall"', "Item: Lamp | Note: red, tall"],
    ["Item,Price", "Item | Price"],
  ] as const)("in %j", async ([csv, last]) => {
    expect((await texts(csv)).at(-1)).toBe(last);
  });

  test("with several tables on a sheet", async () => {
    const csv = "Stock,,,Rates\nItem,Count,,Tax,Rate\nLamp,2,,VAT,19%\nTotal,2\n\nStaff\nName,Age\nKim,41";
    expect(await texts(csv)).toEqual([
      ...["# Stock", "Item: Lamp | Count: 2", "Item: Total | Count: 2"],
      ...["# Rates", "Tax: VAT | Rate: 19%"],
      ...["# Staff", "Name: Kim | Age: 41"],
    ]);
  });
});

test("hidden rows are read, and hidden sheets are left out aloud", async () => {
  const rows = [
    ["Item", "Price"],
    ["Lamp", 30],
  ];
  const bytes = workbook({ Open: { rows, hiddenRows: [2] }, Drafts: { rows, hidden: true } });
  expect(await readDocument({ name: "a.xlsx", bytes })).toEqual({
    blocks: [{ text: "Item: Lamp | Price: 30", sheet: "Open", row: 2 }],
    omitted: "its hidden sheet is not read.",
  });
});

test("a stray cell in the last corner and a merge of billions of cells give a block each", async () => {
  const rows = [["Item", "Price"], ["Lamp", 30], [], ["Remark"]];
  const extra = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>';
  expect(await texts({ rows, extra, merges: ["A4:XFD1048575"] })).toEqual(["Item: Lamp | Price: 30", "Remark", "1"]);
});

test("prefixes, cells without addresses, rich text and readings are taken as other programs write them", async () => {
  const text = (inside: string) => `<x:c t="inlineStr"><x:is>${inside}</x:is></x:c>`;
  const header =
    text("<x:r><x:t>It</x:t></x:r><x:r><x:t>em</x:t></x:r><x:rPh><x:t>ai</x:t></x:rPh>") + text("<x:t>N</x:t>");
  const sheet = `<x:worksheet><x:sheetData><x:row>${header}</x:row><x:row><x:c/><x:c><x:v>2</x:v></x:c></x:row></x:sheetData></x:worksheet>`;
  const read = (xml: string) => {
    const bytes = zipSync({
      "xl/workbook.xml": strToU8('<x:workbook><x:sheet name="S" q:id="a"/></x:workbook>'),
      "xl/_rels/workbook.xml.rels": strToU8('<Relationship Id="a" Type="x/worksheet" Target="/xl/s.xml"/>'),
      "xl/s.xml": strToU8(xml),
    });
    return parseDocument({ name: "a.xlsx", bytes });
  };
  expect((await read(sheet)).blocks).toEqual([{ text: "N: 2", sheet: "S", row: 2 }]);
  await expect(read(sheet.slice(0, -40))).rejects.toThrow("cut short");
});

test("a CSV file that is parsed in pieces loses no row, and a stray quotation mark is named", async () => {
  const rows = Array.from({ length: 3000 }, (_, at) => `${at},"${"long, ".repeat(30)}\n""text"""`);
  const read = await texts(`No,Note\n${rows.join("\n")}`);
  expect(read).toEqual(rows.map((_, at) => `No: ${at} | Note: ${"long, ".repeat(30)}"text"`));
  await expect(texts('Item,Price\n"Best" pen,1\n"Lamp",2\n')).rejects.toThrow("row 2 is never closed");
});
