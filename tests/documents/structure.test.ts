import { describe, expect, test } from "vitest";
import { missingPackage } from "../support/tools.ts";
import { hwpx, links, zip } from "./files.ts";
import { outline, read } from "./outline.ts";

const DEPOTS = [
  "Region: Highlands | Depot: Birch | Stock May: 10 | Stock June: 12",
  "Region: Highlands | Depot: Cedar | Stock May: 7 | Stock June: 9",
];

/** The grid of those rows. `<` is merged with the cell on its left, and `^` with the one above. */
const GRID = ["Region Depot Stock <", "^ ^ May June", "Highlands Birch 10 12", "^ Cedar 7 9"].map((row) =>
  row.split(" "),
);

function table(
  row: string,
  cell: (text: string, columns: number, rows: number, x: number, y: number) => string,
): string {
  const cells = (texts: string[], y: number) =>
    texts.map((text, x) => cell(text, texts[x + 1] === "<" ? 2 : 1, GRID[y + 1]?.[x] === "^" ? 2 : 1, x, y));
  return GRID.map((texts, y) => `<${row}>${cells(texts, y).join("")}</${row}>`).join("");
}

const isCovered = (text: string) => text === "<" || text === "^";
const HTML = `<table>${table("tr", (text, columns, rows) => (isCovered(text) ? "" : `<td colspan=${columns} rowspan=${rows}>${text}`))}</table>`;

const run = (text: string, look = "") => `<w:r><w:rPr>${look}</w:rPr><w:t>${text}</w:t></w:r>`;
const paragraph = (runs: string, settings = "") => `<w:p><w:pPr>${settings}</w:pPr>${runs}</w:p>`;
const word = (body: string[], parts: Record<string, string> = {}) =>
  zip({
    "word/document.xml": `<w:document><w:body>${body.join("")}</w:body></w:document>`,
    "word/_rels/document.xml.rels": links(Object.keys(parts).map((name) => [name, `${name}.xml`])),
    ...Object.fromEntries(Object.entries(parts).map(([name, xml]) => [`word/${name}.xml`, xml])),
  });
const slide = (graphic: string, part = "") =>
  zip({
    "ppt/presentation.xml": '<p:presentation><p:sldIdLst><p:sldId id="256" r:id="r0"/></p:sldIdLst></p:presentation>',
    "ppt/_rels/presentation.xml.rels": links([["slide", "slide.xml"]]),
    "ppt/slide.xml": `<p:sld>${graphic.replace(/^.+$/gm, "<a:graphicData>$&</a:graphicData>")}</p:sld>`,
    "ppt/_rels/slide.xml.rels": links([["chart", "part.xml"]]),
    "ppt/part.xml": part,
  });

describe("a value stands under all of its headers, and beside a label that it shares", () => {
  const inWord = table("w:tr", (text, columns, rows) => {
    const merge = text === "^" ? "<w:vMerge/>" : rows > 1 ? '<w:vMerge w:val="restart"/>' : "";
    const content = paragraph(text === "^" ? "" : run(text));
    return text === "<" ? "" : `<w:tc><w:tcPr><w:gridSpan w:val="${columns}"/>${merge}</w:tcPr>${content}</w:tc>`;
  });
  const onSlide = table("a:tr", (text, columns, rows) =>
    isCovered(text)
      ? `<a:tc ${text === "<" ? "h" : "v"}Merge="1"/>`
      : `<a:tc gridSpan="${columns}" rowSpan="${rows}"><a:p><a:t>${text}</a:t></a:p></a:tc>`,
  );

  test.for([
    ["a.html", HTML],
    ["in-a-layout-table.html", `<table><tr><td><img><td>${HTML}</table>`],
    ["a.md", `${HTML}\n`],
    ["a.docx", word([`<w:tbl>${inWord}</w:tbl>`])],
    ["a.pptx", slide(`<a:tbl><a:tblPr firstRow="1"/>${onSlide}</a:tbl>`)],
  ] as const)("%s", async ([name, content]) => {
    expect(outline(await read(name, content))).toEqual(DEPOTS);
  });

  test.skipIf(missingPackage("kordoc"))("a.hwpx", async () => {
    const rows = table("hp:tr", (text, columns, rows, x, y) =>
      isCovered(text)
        ? ""
        : `<hp:tc><hp:subList><hp:p><hp:run><hp:t>${text}</hp:t></hp:run></hp:p></hp:subList><hp:cellAddr colAddr="${x}" rowAddr="${y}"/><hp:cellSpan colSpan="${columns}" rowSpan="${rows}"/></hp:tc>`,
    );
    expect(outline(await read("a.hwpx", hwpx(`<hp:tbl rowCnt="4" colCnt="4">${rows}</hp:tbl>`)))).toEqual(DEPOTS);
  });
});

test("names down a table's side are no header", async () => {
  const page = "<table><tr><th>Supplier<td>Orchard<tr><th>Term<td>Two years</table>";
  expect(outline(await read("a.html", page))).toEqual(["Supplier | Orchard", "Term | Two years"]);
});

test("DOCX gives the numbers that Word shows, headings made by hand, footnotes and accepted changes", async () => {
  const level = (depth: number, format: string, text: string) =>
    `<w:lvl w:ilvl="${depth}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
  const item = (depth: number, runs: string) =>
    paragraph(runs, `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="1"/></w:numPr>`);
  const article = (text: string) => paragraph(run(text), '<w:pStyle w:val="a3"/>');
  const changed = `${run("Pay within ")}<w:del>${run("60")}</w:del><w:ins>${run("30")}</w:ins>${run(" days.")}`;
  const file = word(
    [
      paragraph(run("Supply Agreement", '<w:sz w:val="40"/>')),
      article("Payment"),
      item(1, `${changed}<w:r><w:footnoteReference w:id="7"/></w:r>`),
      item(2, run("By transfer.") + run("Unseen.", "<w:vanish/>")),
      article("Term"),
      paragraph(run("Renewal", "<w:b/>")),
      item(1, run("It runs for two years.")),
    ],
    {
      styles:
        '<w:style w:styleId="a3"><w:name w:val="제목 1"/><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>',
      numbering: `<w:abstractNum w:abstractNumId="0">${level(0, "decimal", "제%1조")}${level(1, "decimal", "%1.%2")}${level(2, "lowerRoman", "(%3)")}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`,
      footnotes: `<w:footnote w:id="7">${paragraph(run("Calendar days."))}</w:footnote>`,
    },
  );
  const document = await read("a.docx", file);
  expect(document.title).toBe("Supply Agreement");
  expect(outline(document)).toEqual([
    "# Supply Agreement",
    "## 제1조 Payment",
    "1.1 Pay within 30 days.[1]",
    "[1] Calendar days.",
    "(i) By transfer.",
    "## 제2조 Term",
    "### Renewal",
    "2.1 It runs for two years.",
  ]);
});

test("a chart is a table of what it shows, and what cannot be read is named", async () => {
  const points = (...values: string[]) =>
    values.map((value, at) => `<c:pt idx="${at}"><c:v>${value}</c:v></c:pt>`).join("");
  const series = (name: string, pattern: string, ...values: string[]) =>
    `<c:ser><c:tx>${points(name)}</c:tx><c:cat>${points("Lisbon", "Oslo")}</c:cat><c:val><c:formatCode>${pattern}</c:formatCode>${points(...values)}</c:val></c:ser>`;
  const chart = `<c:title><a:p><a:t>Bicycles</a:t></a:p></c:title>${series("Sold", "General", "314", "927")}${series("Share", "0%", "0.25", "0.75")}`;
  const document = await read("a.pptx", slide('<c:chart r:id="r0"/>\n<p:oleObj/>', chart));
  expect(outline(document)).toEqual(["Bicycles", "Lisbon | Sold: 314 | Share: 25%", "Oslo | Sold: 927 | Share: 75%"]);
  expect(document.omitted).toContain("an embedded file on slide 1");
});

test("SmartArt gives its text", async () => {
  const file = slide(
    '<dgm:relIds r:dm="r0"/>',
    "<dgm:pt><dgm:t><a:p><a:r><a:t>Plan</a:t></a:r></a:p></dgm:t></dgm:pt>",
  );
  expect(outline(await read("a.pptx", file))).toEqual(["Plan"]);
});

test("HTML gives its lists' numbers, and its <title> only where no heading is one", async () => {
  const body = '<p>Read this first.<ol start=3><li><p>Pay.<ol type="a"><li>By card.</ol><li>Sign.</ol>';
  const document = await read("a.html", `<title>Intranet</title>${body}`);
  expect([document.title, ...outline(document)]).toEqual([
    "Intranet",
    "Read this first.",
    "3. Pay.",
    "a. By card.",
    "4. Sign.",
  ]);
  expect((await read("a.html", `<title>Intranet</title><h1>Orders</h1>${body}`)).title).toBe("Orders");
});

test("plain text has a title line, and underlined and numbered headings, but its lists and code have none", async () => {
  const section = "The policy applies to all staff who travel on behalf of the company.";
  const text = [
    "Travel policy",
    "Rules\n-----",
    `1. Scope\n${section}`,
    "1.1 Hotels\nBook early.",
    "1. Pack\n2. Leave",
    "제3조(숙박비) 실비로 정산한다.",
  ];
  const document = await read("a.txt", text.join("\n\n"));
  expect(document.title).toBe("Travel policy");
  expect(
    outline(document)
      .filter((line) => line.startsWith("#"))
      .map((line) => line.replace(/#+ /, "")),
  ).toEqual(["Rules", "1. Scope", "1.1 Hotels", "제3조(숙박비)"]);
  expect(outline(await read("a.sql", "SELECT\n\n1"))).toEqual(["SELECT", "1"]);
});

test.for([
  ["header.md", `| ${"name ".repeat(20_000)} | b |\n|-|-|\n${"|1|2|\n".repeat(20_000)}`],
  ["columns.html", `<table><tr>${"<th>a long name".repeat(5000)}${"<tr><td>1".repeat(5000)}</table>`],
  [
    "spans.html",
    `<table><tr><th>a<th>b${`<tr><td>x<td colspan=1000000000 rowspan=0>${"y".repeat(100)}`.repeat(2000)}</table>`,
  ],
  ["rows.html", `<table><tr>${`<td rowspan=65534>${"y".repeat(100)}`.repeat(2000)}${"<tr><td>1".repeat(5000)}</table>`],
] as const)("what is read of %s stays in proportion to it", async ([name, content]) => {
  const { blocks } = await read(name, content);
  expect(blocks.length).toBeGreaterThan(1000);
  expect(JSON.stringify(blocks).length).toBeLessThan(content.length * 25);
});
