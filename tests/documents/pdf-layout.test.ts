import { expect, test } from "vitest";
import { lines, type Placed, pdf } from "./files.ts";
import { outline, read } from "./outline.ts";

const outlineOf = async (...pages: Placed[][]) => outline(await read("a.pdf", pdf(pages)));
const row = (y: number, cells: Record<number, string>, bold?: "bold"): Placed[] =>
  Object.entries(cells).map(([x, text]) => [Number(x), y, text, 10, bold]);
const PROSE = "The rules are kept by the facilities team, who read them once a year.";

test("figures stand under all of their headers, with their signs and brackets", async () => {
  const page = [
    ...row(100, { 285: "First half", 445: "Second half" }),
    ...row(113, { 262: "2025", 342: "2026", 422: "2025", 502: "2026" }),
    ...row(126, { 50: "Sales", 230: "$", 260: "1,200", 310: "$", 340: "1,350", 428: "980", 514: "75" }),
    ...row(139, { 50: "Costs of parts, freight and" }),
    ...row(152, { 58: "storage", 265: "(800", 291: ")", 348: "900", 514: "60" }),
    ...row(165, { 50: "Stock", 260: "4,100" }),
    [285.2, 162, "2", 6],
  ] satisfies Placed[];
  expect(await outlineOf(page)).toEqual([
    "Sales | First half 2025: $1,200 | First half 2026: $1,350 | Second half 2025: 980 | Second half 2026: 75",
    "Costs of parts, freight and storage | First half 2025: (800) | First half 2026: 900 | Second half 2026: 60",
    "Stock | First half 2025: 4,100^2",
  ]);
});

test("a header in small type reaches past a label that heads the first rows", async () => {
  const years: Placed[] = [
    [300, 100, "2025", 7],
    [400, 100, "2026", 7],
  ];
  const page = [
    years,
    row(113, { 50: "Assets:" }),
    row(126, { 58: "Cash", 305: "72", 405: "80" }),
    row(139, { 58: "Land", 305: "16", 405: "14" }),
  ];
  expect(await outlineOf(page.flat())).toEqual(["Assets:", "Cash | 2025: 72 | 2026: 80", "Land | 2025: 16 | 2026: 14"]);
});

test("a header that is set left heads figures that are set right", async () => {
  const page = [
    row(100, { 200: "In", 300: "Out" }),
    row(113, { 50: "May", 270: "41", 370: "42" }),
    row(126, { 50: "June", 275: "7", 375: "9" }),
  ];
  expect(await outlineOf(page.flat())).toEqual(["May | In: 41 | Out: 42", "June | In: 7 | Out: 9"]);
});

test("a table of words keeps its wrapped cells whole, and its header on the next page", async () => {
  const first = [
    row(660, { 50: "Trip", 200: "Approver", 350: "Note" }, "bold"),
    row(680, { 50: "Overseas", 200: "Head of the", 350: "Insured by the office." }),
    row(692, { 200: "Sales department", 350: "Book early." }),
    row(712, { 50: "Domestic", 200: "Manager", 350: "By train" }),
  ];
  expect(await outlineOf(first.flat(), row(60, { 50: "Local", 200: "Nobody", 350: "By bus" }))).toEqual([
    "Trip: Overseas | Approver: Head of the Sales department | Note: Insured by the office. Book early.",
    "Trip: Domestic | Approver: Manager | Note: By train",
    "Trip: Local | Approver: Nobody | Note: By bus",
  ]);
});

test.for([
  ["first", 120, 160],
  ["middle", 130, 180],
] as const)("a label beside the %s of its rows is given to each", async ([, wedding, funeral]) => {
  const kin = ["본인", "자녀", "부모", "형제", "조부"].map((name, at) =>
    row(120 + at * 20, { 200: name, 350: `${at + 1}일` }),
  );
  const page = [
    row(100, { 50: "구분", 200: "대상", 350: "휴가" }),
    row(wedding, { 50: "결혼" }),
    row(funeral, { 50: "사망" }),
    ...kin,
  ];
  const found = await outlineOf(page.flat());
  expect(found.map((line) => line.slice(4, 6))).toEqual(["결혼", "결혼", "사망", "사망", "사망"]);
  expect(found[4]).toBe("구분: 사망 | 대상: 조부 | 휴가: 5일");
});

test("headings go by size, capitals and weight, and the largest is the title", async () => {
  const page: Placed[] = [
    [50, 100, "Staff Handbook", 20],
    [50, 130, "LEAVE", 10, "bold"],
    [50, 150, "Sick leave", 10, "bold"],
    [50, 163, PROSE],
    [50, 190, "Total due: $1,200", 10, "bold"],
    [50, 220, "제3조(숙박비) 실비로 정산한다."],
  ];
  const document = await read("a.pdf", pdf([page], "/Info << /Title (Microsoft Word - draft3.doc) >>"));
  expect(document.title).toBe("Staff Handbook");
  expect(outline(document)).toEqual([
    "# Staff Handbook",
    "## LEAVE",
    "### Sick leave",
    PROSE,
    "Total due: $1,200",
    "#### 제3조(숙박비)",
    "실비로 정산한다.",
  ]);
});

test("a running header is given once, and does not part a heading from its text", async () => {
  const page = (number: number, ...body: Placed[]): Placed[] => [
    [50, 40, "ORCHARD LTD", 10, "bold"],
    ...body,
    [300, 760, `Page ${number} of 3`],
  ];
  const pages = [
    page(1, [50, 100, PROSE], [50, 690, "Bicycle allowance", 13]),
    page(2, [50, 100, "It is 37 euros a month."]),
    page(3, [50, 100, "The end."]),
  ];
  expect(await outlineOf(...pages)).toEqual([
    PROSE,
    "ORCHARD LTD",
    "# Bicycle allowance",
    "It is 37 euros a month.",
    "The end.",
  ]);
});

test("a hyphen at a line's end stays, unless the document shows that it divides words", async () => {
  expect(await outlineOf(lines("The chair resigned, and the re-", "signed contract runs on."))).toEqual([
    "The chair resigned, and the re-signed contract runs on.",
  ]);
  expect(
    await outlineOf(
      lines("Every contract and payment is a con-", "tract, and so is each and every pay-", "ment made."),
    ),
  ).toEqual(["Every contract and payment is a contract, and so is each and every payment made."]);
});
