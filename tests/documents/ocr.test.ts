import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { lines, PICTURE, pdf } from "./files.ts";
import { read } from "./outline.ts";

/** 720 by 180 pixels, grey. */
const SCAN = readFileSync(new URL("scan.jpg", import.meta.url));
const [ENGLISH, KOREAN] = ["The bicycle allowance is 37 euros a month.", "출장비는 실비로 정산한다."];

test("a picture is read in English and Korean, and marked as recognised", async () => {
  const { blocks } = await read("scan.jpg", SCAN, ["eng", "kor"]);
  expect(
    blocks
      .map(({ text }) => text)
      .join(" ")
      .replace("\n", " "),
  ).toBe(`${ENGLISH} ${KOREAN}`);
  expect(blocks.every(({ ocr, page }) => ocr && !page)).toBe(true);
});

test("a PDF's scanned page is read beside its typed ones, and one with no text is named", async () => {
  const scan = `260 0 0 65 50 600 cm BI /W 720 /H 180 /BPC 8 /CS /G /F [/AHx /DCT] ID ${SCAN.toString("hex")}> EI`;
  const { blocks, omitted } = await read("a.pdf", pdf([lines("Typed."), scan, PICTURE]), ["eng"]);
  expect(blocks.slice(0, 2)).toEqual([
    { text: "Typed.", page: 1 },
    { text: expect.stringContaining(ENGLISH), page: 2, ocr: true },
  ]);
  expect(omitted).toMatch(/^page 3 is/);
});

test.for([
  [undefined, "Set ocr: [eng] on the agent"],
  [["eng", "deu"], "Run: npm install tesseract.js @tesseract.js-data/eng @tesseract.js-data/deu"],
  [["../eng"], "Use Tesseract's names"],
] as const)("with ocr: %j, a scan says what to do", async ([languages, remedy]) => {
  for (const [name, bytes] of [
    ["a.jpg", SCAN],
    ["a.pdf", pdf([PICTURE])],
  ] as const)
    await expect(read(name, bytes, languages && [...languages])).rejects.toMatchObject({
      hint: expect.stringContaining(remedy),
    });
});
