import { describe, expect, test } from "vitest";
import { readDocument } from "../../src/documents/read.ts";
import { standalone } from "../../src/documents/table-text.ts";
import { missingPackage } from "../support/tools.ts";
import { docx, hwpx, lines, PICTURE, type Placed, pdf, pptx, xlsx } from "./files.ts";

const read = (name: string, content: string | Uint8Array, mediaType?: string) =>
  readDocument({ name, bytes: typeof content === "string" ? Buffer.from(content) : content, mediaType });
const blocks = async (name: string, content: string | Uint8Array) =>
  (await read(name, content)).blocks.map(({ header, ...block }) => ({
    ...block,
    text: standalone({ ...block, header }),
  }));
const texts = async (name: string, content: string | Uint8Array) =>
  (await blocks(name, content)).map(({ text }) => text);

describe("PDF", () => {
  test("pages count from 1, a blank one included, and Korean in a font that is not embedded is read", async () => {
    expect(await blocks("a.pdf", pdf([lines("The first page."), [], lines("출장비는 실비로 정산한다.")]))).toEqual([
      { text: "The first page.", page: 1 },
      { text: "출장비는 실비로 정산한다.", page: 3 },
    ]);
  });

  test("columns are read one after the other, though they were drawn line by line", async () => {
    const column = (side: string) =>
      [1, 2, 3, 4].map((at) => `${side} column has a line of running text, number ${at}`);
    const [left, right] = [column("one"), column("two")];
    const drawn = left.flatMap((text, at): Placed[] => [
      [50, 100 + at * 13, text],
      [320, 100 + at * 13, right[at]!],
    ]);
    const title: Placed = [50, 60, "A title that spans both of the columns", 20];
    expect(await blocks("a.pdf", pdf([[...drawn, title]]))).toEqual([
      { text: title[2], level: 1, page: 1 },
      { text: left.join(" "), page: 1 },
      { text: right.join(" "), page: 1 },
    ]);
  });

  test("a table's rows stay rows", async () => {
    const rows = ["Item Price", "Desk 120", "Lamp 35", "Chair 80"].map((row) => row.split(" "));
    const drawn = rows.flatMap((cells, row) => cells.map((text, at): Placed => [50 + at * 250, 100 + row * 13, text]));
    expect(await texts("a.pdf", pdf([drawn]))).toEqual([
      "Item: Desk | Price: 120",
      "Item: Lamp | Price: 35",
      "Item: Chair | Price: 80",
    ]);
  });

  test("a scanned page among others is named, and the others are kept", async () => {
    expect(await read("a.pdf", pdf([lines("Typed."), PICTURE]))).toEqual({
      blocks: [{ text: "Typed.", page: 1 }],
      omitted: expect.stringContaining("page 2 is scanned"),
    });
  });
});

test("DOCX gives headings and table rows, and invents no page", async () => {
  const table = [
    ["Grade", "Days"],
    ["Senior", "20"],
  ];
  expect(await blocks("a.docx", docx("# Leave", "It accrues monthly.", table))).toEqual([
    { text: "Leave", level: 1 },
    { text: "It accrues monthly." },
    { text: "Grade: Senior | Days: 20" },
  ]);
});

test("PPTX goes by the order of the show, title first, with its notes and without slide numbers", async () => {
  const file = pptx({ title: "Goals", body: "Grow" }, { title: "Risks", body: "Churn", notes: "Mention refunds" });
  expect(await blocks("a.pptx", file)).toEqual([
    { text: "Goals", level: 1, slide: 1 },
    { text: "Grow", slide: 1 },
    { text: "Risks", level: 1, slide: 2 },
    { text: "Churn", slide: 2 },
    { text: "Mention refunds", slide: 2 },
  ]);
});

test("XLSX gives the sheet and the row that Excel shows, below a title line and an empty row", async () => {
  const file = xlsx({
    Notes: [["Draft"]],
    Stock: [["Stock list"], [], ["Item", "Price", "Due"], ["Lamp", 0.1 + 0.2, new Date("2026-03-01")]],
  });
  expect((await blocks("a.xlsx", file)).at(-1)).toEqual({
    text: "Item: Lamp | Price: 0.3 | Due: 2026-03-01",
    sheet: "Stock",
    row: 4,
  });
});

test.for([
  ["commas", "a.csv", 'Item,Note\nLamp,"red, tall"\n', 2],
  ["semicolons and CRLF", "a.CSV", "Item;Note\r\nLamp;red, tall\r\n", 2],
  ["tabs and a byte order mark", "a.tsv", "\ufeffItem\tNote\nLamp\tred, tall", 2],
  ["old Mac line ends and padding", "a.csv", "Item ; Note\r Lamp ; red, tall\r", 2],
  ["Excel's sep line", "a.csv", "sep=|\nItem|Note\nLamp|red, tall\n", 2],
  ["a title line and empty rows", "a.csv", 'Stock list\n\nItem,Note\n,\nLamp,"red, tall"\n\n', 5],
] as const)("CSV with %s", async ([, name, content, row]) => {
  expect((await blocks(name, content)).at(-1)).toEqual({ text: "Item: Lamp | Note: red, tall", row });
});

test("HTML gives what a reader sees, in the charset that it declares", async () => {
  const page = `<meta charset="latin1"><nav>Menu</nav><script>track()</script><h2>Caf\xe9</h2>
    <p>Open\n  daily &amp; late.<p hidden>Unseen`;
  expect(await blocks("a.html", Buffer.from(page, "latin1"))).toEqual([
    { text: "Café", level: 2 },
    { text: "Open daily & late." },
  ]);
});

test.for(["\n", "\r\n", "\r"])("Markdown with %j line ends", async (end) => {
  const page = ["# Setup", "```sh", "# not a heading", "```", "", "| Key | Value |", "|--|--|", "| port | 80 |"];
  expect(await blocks("a.md", page.join(end))).toEqual([
    { text: "Setup", level: 1 },
    { text: "# not a heading" },
    { text: "Key: port | Value: 80" },
  ]);
});

test("Markdown keeps its lists as written, and finds the code and tables inside them", async () => {
  const page = [
    "Steps",
    "=====",
    "1. Install",
    "    ````",
    "    ```",
    "    ````",
    "2. Start",
    "3. Stop",
    "---",
    "Done.",
  ];
  const table = ["", "- Limits", "", "  Key | Value", "  --- | ---", "  mode | a \\| b"];
  expect(await texts("a.md", [...page, ...table].join("\n"))).toEqual([
    "Steps",
    "1. Install",
    "```",
    "2. Start\n3. Stop",
    "Done.",
    "- Limits",
    "Key: mode | Value: a | b",
  ]);
});

test("the media type decides where the name does not", async () => {
  expect((await read("download", pdf([lines("Typed.")]), "application/pdf")).blocks).toHaveLength(1);
});

test.skipIf(missingPackage("kordoc"))("HWPX is read, and has no pages", async () => {
  expect(await blocks("규정.hwpx", hwpx("연차는 15일이다.", "병가는 따로 센다."))).toEqual([
    { text: "연차는 15일이다." },
    { text: "병가는 따로 센다." },
  ]);
});

const COMPOUND = Buffer.from("d0cf11e0a1b11ae1", "hex");
const PASSWORD = `/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <${"11".repeat(32)}> /U <${"22".repeat(32)}> >>`;

test.for([
  ["scan.pdf", "it is scanned", pdf([PICTURE])],
  ["locked.pdf", "locked with a password", pdf([lines("Secret.")], PASSWORD)],
  ["cut.pdf", "it is damaged", Buffer.from("%PDF-1.4\n1 0 obj")],
  ["locked.docx", "locked with a password", Buffer.concat([COMPOUND, Buffer.from("EncryptedPackage", "utf16le")])],
  ["old.xlsx", "Office 97-2003", COMPOUND],
  ["text.pptx", "it is damaged", Buffer.from("not a zip")],
  ["empty.txt", "it is empty", Buffer.alloc(0)],
  ["blank.md", "it holds no text", Buffer.from(" \n")],
  ["wide.txt", "not UTF-8", Buffer.from("\ufeff연차", "utf16le")],
  ["euc-kr.csv", "not UTF-8", Buffer.from("bfacc2f7", "hex")],
  ["open.csv", "row 2 is never closed", Buffer.from('a,b\n1,"2\n')],
  ["photo.png", "it is a picture", Buffer.from("x")],
  ["mail.msg", "Outlook's own format", COMPOUND],
  ["notes.eml", "none of an e-mail's headers", Buffer.from("Just words.")],
  ["deep.html", "nested over", Buffer.from("<div>".repeat(3000))],
  ["film.mov", ".mov is not a supported format", Buffer.from("x")],
  ["huge.txt", "over 100 MB", Buffer.alloc(100 * 2 ** 20 + 1)],
] as const)("%s is refused: %s", async ([name, cause, bytes]) => {
  await expect(read(name, bytes)).rejects.toMatchObject({
    code: "document_unreadable",
    message: expect.stringMatching(new RegExp(`^${name} cannot be read: .*${cause}`)),
    hint: expect.any(String),
  });
});

test("a reader that runs out of time costs only its file", async () => {
  const file = (pages: number) => ({ name: "a.pdf", bytes: pdf(Array(pages).fill(lines("Typed."))) });
  await expect(readDocument(file(2000), undefined, 1)).rejects.toThrow("to read");
  expect((await readDocument(file(1))).blocks).toHaveLength(1);
});
