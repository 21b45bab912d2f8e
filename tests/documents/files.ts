/** Small real files of each format, written from nothing. The benchmark makes its pages with `pdf`. */

import { deflateSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";

/** Text at a point, counted from the top left, in 10 point type unless a size is given. */
export type Placed = [x: number, y: number, text: string, size?: number, bold?: "bold"];

/** Korean is set in a font that is not embedded, which only Adobe's CMaps can turn back into text. */
const FONTS = `/Font << /L << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>
  /B << /Type /Font /Subtype /Type1 /BaseFont /Helvetica-Bold >>
  /K << /Type /Font /Subtype /Type0 /BaseFont /HYSMyeongJo-Medium /Encoding /UniKS-UCS2-H /DescendantFonts [
    << /Type /Font /Subtype /CIDFontType0 /BaseFont /HYSMyeongJo-Medium
       /CIDSystemInfo << /Registry (Adobe) /Ordering (Korea1) /Supplement 1 >>
       /FontDescriptor << /Type /FontDescriptor /FontName /HYSMyeongJo-Medium /Flags 6 >> >> ] >> >>`;

export const PICTURE = "100 0 0 100 50 50 cm BI /W 2 /H 2 /BPC 8 /CS /G ID abcd EI";

function shown([x, y, text, size = 10, bold]: Placed): string {
  const korean = /\p{sc=Hangul}/u.test(text);
  const hex = (korean ? Buffer.from(text, "utf16le").swap16() : Buffer.from(text, "latin1")).toString("hex");
  return `BT /${korean ? "K" : bold ? "B" : "L"} ${size} Tf ${x} ${792 - y} Td <${hex}> Tj ET`;
}

export const lines = (...texts: string[]): Placed[] => texts.map((text, at) => [50, 50 + at * 13, text]);

/** A page is placed text, or drawing operators. `trailer` adds entries to the file's trailer. */
export function pdf(pages: (Placed[] | string)[], trailer = ""): Buffer {
  const kids = pages.map((_, at) => `${4 + at * 2} 0 R`).join(" ");
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${kids}] /MediaBox [0 0 612 792] >>`,
    `<< ${FONTS} >>`,
    ...pages.flatMap((page, at) => {
      const stream = deflateSync(typeof page === "string" ? page : page.map(shown).join("\n")).toString("latin1");
      return [
        `<< /Type /Page /Parent 2 0 R /Resources 3 0 R /Contents ${5 + at * 2} 0 R >>`,
        `<< /Length ${stream.length} /Filter /FlateDecode >>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let body = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [at, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${trailer} >>\nstartxref\n${body.length}\n%%EOF\n`;
  return Buffer.from(body + table + end, "latin1");
}

const OOXML = "http://schemas.openxmlformats.org";
const LINK = `${OOXML}/officeDocument/2006/relationships`;

export function zip(parts: Record<string, string>): Uint8Array {
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, strToU8(text)])));
}

export function links(targets: [type: string, target: string][]): string {
  const listed = targets.map(([type, to], at) => `<Relationship Id="r${at}" Type="${LINK}/${type}" Target="${to}"/>`);
  return `<Relationships xmlns="${OOXML}/package/2006/relationships">${listed.join("")}</Relationships>`;
}

/** A paragraph, a heading if it starts with "# ", or a table. */
export function docx(...blocks: (string | string[][])[]): Uint8Array {
  const paragraph = (text: string): string =>
    `<w:p>${text.startsWith("# ") ? '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>' : ""}<w:r><w:t>${text.replace("# ", "")}</w:t></w:r></w:p>`;
  const row = (cells: string[]): string =>
    `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join("")}</w:tr>`;
  const body = blocks.map((block) =>
    Array.isArray(block) ? `<w:tbl>${block.map(row).join("")}</w:tbl>` : paragraph(block),
  );
  return zip({
    "word/document.xml": `<w:document xmlns:w="${OOXML}/wordprocessingml/2006/main"><w:body>${body.join("")}</w:body></w:document>`,
  });
}

/** The slides' files are numbered backwards, as after reordering, and each title is drawn last. */
export function pptx(...slides: { title: string; body: string; notes?: string }[]): Uint8Array {
  const shape = (kind: string, text = ""): string =>
    `<p:sp><p:nvSpPr><p:nvPr><p:ph type="${kind}"/></p:nvPr></p:nvSpPr><p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp>`;
  const file = (at: number): string => `slide${slides.length - at}.xml`;
  const parts = slides.flatMap(({ title, body, notes }, at) => [
    [`ppt/slides/${file(at)}`, `<p:sld>${shape("body", body)}${shape("sldNum", "99")}${shape("title", title)}</p:sld>`],
    [`ppt/slides/_rels/${file(at)}.rels`, links([["notesSlide", `../notesSlides/${file(at)}`]])],
    [`ppt/notesSlides/${file(at)}`, `<p:notes>${shape("body", notes)}</p:notes>`],
  ]);
  return zip({
    "ppt/presentation.xml": `<p:presentation>${slides.map((_, at) => `<p:sldId id="${256 + at}" r:id="r${at}"/>`).join("")}</p:presentation>`,
    "ppt/_rels/presentation.xml.rels": links(slides.map((_, at) => ["slide", `slides/${file(at)}`])),
    ...Object.fromEntries(parts),
  });
}

/** An empty row is left out of the file, as Excel leaves it out. */
export function xlsx(sheets: Record<string, (string | number | Date)[][]>): Uint8Array {
  const main = `xmlns="${OOXML}/spreadsheetml/2006/main"`;
  const cell = (value: string | number | Date, at: string): string => {
    if (value instanceof Date) return `<c r="${at}" s="1"><v>${value.getTime() / 86_400_000 + 25_569}</v></c>`;
    if (typeof value === "number") return `<c r="${at}"><v>${value}</v></c>`;
    return `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;
  };
  const row = (cells: (string | number | Date)[], at: number): string =>
    cells.length > 0
      ? `<row r="${at + 1}">${cells.map((value, column) => cell(value, `${"ABCDEFG"[column]}${at + 1}`)).join("")}</row>`
      : "";
  const names = Object.keys(sheets);
  const listed = names.map((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="r${at}"/>`);
  return zip({
    "xl/workbook.xml": `<workbook ${main} xmlns:r="${LINK}"><sheets>${listed.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": links([
      ...names.map((_, at): [string, string] => ["worksheet", `worksheets/sheet${at}.xml`]),
      ["styles", "styles.xml"],
    ]),
    "xl/styles.xml": `<styleSheet ${main}><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
    ...Object.fromEntries(
      Object.values(sheets).map((rows, at) => [
        `xl/worksheets/sheet${at}.xml`,
        `<worksheet ${main}><sheetData>${rows.map(row).join("")}</sheetData></worksheet>`,
      ]),
    ),
  });
}

/** A paragraph is text, or the XML of what it holds. */
export function hwpx(...paragraphs: string[]): Uint8Array {
  const body = paragraphs
    .map((text) => `<hp:p><hp:run>${text.startsWith("<") ? text : `<hp:t>${text}</hp:t>`}</hp:run></hp:p>`)
    .join("");
  return zip({
    mimetype: "application/hwp+zip",
    "Contents/section0.xml": `<hs:sec xmlns:hs="http://www.hancom.co.kr/hwpml/2011/section" xmlns:hp="http://www.hancom.co.kr/hwpml/2011/paragraph">${body}</hs:sec>`,
  });
}
