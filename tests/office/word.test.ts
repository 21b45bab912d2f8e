import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import type { Task } from "../../src/index.ts";
import { renderDocx } from "../../src/roles/formats/docx/render.ts";
import { formatsIn } from "../../src/roles/wording/formats.ts";
import { partsAskedFor, topicOf } from "../../src/roles/wording/reports.ts";
import { scriptedModel } from "../../src/testing.ts";
import { folder, team } from "../support/teams.ts";

const partOf = (bytes: Uint8Array | undefined, name = "document.xml"): string =>
  strFromU8(unzipSync(bytes ?? new Uint8Array())[`word/${name}`] ?? new Uint8Array());
const rendered = async (markdown: string) => Buffer.from(await renderDocx(markdown), "base64");
const textOf = (xml: string): string => [...xml.matchAll(/<w:t [^>]*>([^<]*)/g)].map(([, text]) => text).join("");
const namesOf = ({ files }: { files: { name: string }[] }): string[] => files.map(({ name }) => name);

test("headings, lists, tables and links are Word's own, and Korean has its font and language", async () => {
  const file = await rendered(
    "# 보고서\n\n## 내용\n\n- a\n  - b\n\n3. c\n7. d\n\n| 팀 | 수 |\n|---|--:|\n| 영업 | 4 |\n\n<https://example.com/?a&b>",
  );
  const xml = partOf(file);
  expect(xml.match(/Heading\d|ilvl w:val="\d"|<w:tblHeader|<w:tc>|<w:hyperlink/g)?.join(" ")).toBe(
    'Heading1 Heading2 ilvl w:val="0" ilvl w:val="1" ilvl w:val="0" ilvl w:val="0" <w:tblHeader <w:tc> <w:tc> <w:tc> <w:tc> <w:hyperlink',
  );
  expect(partOf(file, "numbering.xml")).toMatch(/start w:val="3".*start w:val="7"/);
  expect(partOf(file, "styles.xml")).toMatch(/eastAsia="Malgun Gothic".*eastAsia="ko-KR"/);
});

test("past a hundred numbered lists, the numbers are kept as text", async () => {
  const xml = partOf(await rendered("7. a\n".repeat(102)));
  expect([xml.match(/<w:numPr/g)?.length, textOf(xml)]).toEqual([100, `${"a".repeat(100)}7. a7. a`]);
});

test.each([
  ["<b>A</b> & </w:t>", "&lt;b&gt;A&lt;/b&gt; &amp; &lt;/w:t&gt;"],
  ["5*3*2 and 2**3**2", "5*3*2 and 2**3**2"],
  ["[1]: page", "[1]: page"],
  ["a\u0007b\uD800", "a b "],
  ["2026. 3. 2. 회의", "2026.\u00A03. 2. 회의"],
  ["[a](ftp://example.com/a) ![chart](https://example.com/a.png)", "a chart"],
])("%j stays text", async (markdown, text) => {
  const xml = partOf(await rendered(markdown));
  expect(textOf(xml)).toBe(text);
  expect(xml).not.toMatch(/<w:(hyperlink|numPr|drawing)/);
});

test.each([
  ["Write a report on leave as a Word document", ["docx"], "leave"],
  ["Write a Word report on leave", ["docx"], "leave"],
  ["Write a report on leave in Word and Markdown, please", ["docx", "md"], "leave"],
  ["Write a report on leave and save it as leave.docx", ["docx"], "leave"],
  ["Write a report on leave, as a PDF.", ["pdf"], "leave"],
  ["연차에 대한 보고서를 워드로 작성해 줘", ["docx"], "연차"],
  ["워드 파일로 연차 보고서 만들어 줘", ["docx"], "연차"],
  ["연차 보고서를 한글 파일로 써 줘", ["hwp"], "연차"],
  ["연차 보고서를 한글로 써 줘", [], "연차"],
  ["이 키워드로 보고서를 써 줘", [], undefined],
  ["Write a report on macros in Excel", [], "macros in Excel"],
  ["Write a report on word of mouth", [], "word of mouth"],
  ["Write a report on notes.docx", [], "notes.docx"],
])("%s asks for %j", (request, formats, topic) => {
  expect([formatsIn(request), topicOf(request)]).toEqual([formats, topic]);
});

test.each([
  "Write a report on sales, legal, IT, design, finance, support and research, please",
  "Write a report on our departments: sales, legal, IT, design, finance, support and research, as a Word document",
])("no part is lost of: %s", (request) => {
  expect(partsAskedFor(request).join(" ")).toBe("sales legal IT design finance support research");
});

const SOURCES = ["Sales has 12 people.", "Legal has 3 people."].map((quote) => ({ file: "staff.pdf", page: 2, quote }));

async function office(report: object = {}, options: Parameters<typeof team>[2] = {}) {
  const dir = folder();
  const code = async (_: Task) => ({ text: "Sales has 12 [1]. Legal has 3 [2].", sources: SOURCES });
  const running = await team(
    {
      lead: { role: "orchestrator", calls: ["handbook", "report", "files"], fallback: ["handbook"] },
      handbook: { code, description: "Looks facts up" },
      report: { role: "report", calls: ["handbook"], expose: true, ...report },
      files: { role: "files", folder: dir },
    },
    {},
    options,
  );
  return { ...running, dir };
}

test("a report has a source for each passage, names what it lacks, and is saved as the Word file that it is", async () => {
  const { ask, files, dir } = await office();
  const made = await ask("Write a report on sales, legal and design as a Word document");
  const name = "research-report-sales-legal-and-design.docx";
  expect(made).toMatchObject({
    sources: SOURCES,
    files: [{ name, mediaType: expect.stringContaining("wordprocessingml") }],
  });
  const [{ bytes } = { bytes: undefined }] = await files(made.run);
  expect(textOf(partOf(bytes))).toMatch(/Legal has 3 \[2\].*mentions: design\..*p\. 2: “Sales has.*p\. 2: “Legal has/);
  await ask("Save it", { continue: made.run });
  expect(readFileSync(join(dir, name))).toEqual(Buffer.from(bytes ?? []));
});

test("a format is changed afterwards or while saving, and one that cannot be made is said so", async () => {
  const { ask, dir } = await office();
  const made = await ask("Write a report on sales");
  for (const request of ["Save it as a Word document", "Save it as copy.docx"])
    await ask(request, { continue: made.run });
  const pdf = await ask("Save it as other.pdf", { continue: made.run });
  expect(pdf.warnings).toEqual(["No .pdf file can be made here, so this is a .md file."]);
  expect(readdirSync(dir)).toEqual(["copy.docx", "other.md", "research-report-sales.docx"]);
  expect(textOf(partOf(readFileSync(join(dir, "copy.docx"))))).toContain("Sales has 12");

  for (const request of ["Give me that as a Word document", "워드로 바꿔 줘"]) {
    const again = await ask(request, { continue: (await ask("Write a report on sales")).run });
    expect([again.text, namesOf(again)]).toEqual([made.text, ["research-report-sales.docx"]]);
  }
  const asked = await ask("Write a report on sales as a PDF");
  expect(asked.warnings).toContain("No .pdf file can be made here, so this is a .docx file.");
});

test("formats names the files, and a new name picks one of them", async () => {
  const { ask, dir } = await office({ formats: ["md", "docx"] });
  const made = await ask("Write a report on sales");
  expect(namesOf(made)).toEqual(["research-report-sales.md", "research-report-sales.docx"]);
  await ask("Save it as sales.docx", { continue: made.run });
  expect(readdirSync(dir)).toEqual(["sales.docx"]);
  expect(textOf(partOf(readFileSync(join(dir, "sales.docx"))))).toContain("Sales has 12");
});

test("with a model, the model decides the format, and a revision keeps it", async () => {
  const model = scriptedModel([
    ...["# Tables", { data: { formats: [] } }],
    ...["# Sales", { data: { formats: ["docx"] } }],
    ...[{ data: { subject: "" } }, "# Short"],
  ]);
  const { ask } = await office({}, { model: { report: model } });
  expect(namesOf(await ask("Write a report on tables in Word: they are 2 slow", { to: "report" }))).toEqual([
    "tables.md",
  ]);
  const made = await ask("Write an editable report: sales rose 2%", { to: "report" });
  expect(namesOf(made)).toEqual(["sales.docx"]);
  expect(namesOf(await ask("Shorten it", { continue: made.run }))).toEqual(["short.docx"]);
});
