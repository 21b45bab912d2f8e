/** Workbooks with formats, formulas, merges and hidden parts, written from nothing. */

import { strToU8, zipSync } from "fflate";
import { columnLetters } from "../../src/documents/tables/sheet.ts";

type Rich = {
  value?: string | number | boolean;
  format?: string | number;
  formula?: string;
  bold?: true;
  error?: true;
};
export type Written = string | number | null | Rich;

export interface SheetSpec {
  rows: Iterable<Written[]>;
  merges?: string[];
  hidden?: true;
  hiddenRows?: number[];
  /** Further rows, as XML. */
  extra?: string;
}

const OOXML = "http://schemas.openxmlformats.org";
const LINK = `${OOXML}/officeDocument/2006/relationships`;
const MAIN = `xmlns="${OOXML}/spreadsheetml/2006/main"`;

const escaped = (text: string): string => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

export function workbook(sheets: Record<string, SheetSpec | Written[][]>, { from1904 = false } = {}): Uint8Array {
  const [strings, patterns] = [new Map<string, number>(), new Map<string, number>()];
  const styles = new Map([['<xf numFmtId="0" fontId="0"/>', 0]]);
  const placeOf = (list: Map<string, number>, item: string): number => {
    if (!list.has(item)) list.set(item, list.size);
    return list.get(item) ?? 0;
  };

  function cell(written: Written, at: string): string {
    if (written === null) return "";
    const {
      value,
      format = 0,
      formula,
      bold,
      error,
    }: Rich = typeof written === "object" ? written : { value: written };
    const id = typeof format === "number" ? format : 164 + placeOf(patterns, format);
    const style = placeOf(styles, `<xf numFmtId="${id}" fontId="${bold ? 1 : 0}"/>`);
    const type =
      typeof value === "string" ? (error ? "e" : formula ? "str" : "s") : typeof value === "boolean" ? "b" : "n";
    const stored = type === "s" ? placeOf(strings, String(value)) : type === "b" ? Number(value) : (value ?? "");
    return `<c r="${at}" s="${style}" t="${type}">${formula ? `<f>${escaped(formula)}</f>` : ""}<v>${stored}</v></c>`;
  }

  const specs = Object.entries(sheets).map(([name, spec]) => ({
    name,
    ...(Array.isArray(spec) ? { rows: spec } : spec),
  }));
  const parts = specs.map(({ rows, merges = [], hiddenRows = [], extra = "" }: SheetSpec, at) => {
    const written = Array.from(rows, (cells, row) => {
      const inside = cells.map((value, column) => cell(value, `${columnLetters(column)}${row + 1}`)).join("");
      return `<row r="${row + 1}"${hiddenRows.includes(row + 1) ? ' hidden="1"' : ""}>${inside}</row>`;
    });
    const merged = `<mergeCells>${merges.map((ref) => `<mergeCell ref="${ref}"/>`).join("")}</mergeCells>`;
    return [
      `xl/${at}.xml`,
      `<worksheet ${MAIN}><sheetData>${written.join("")}${extra}</sheetData>${merged}</worksheet>`,
    ];
  });
  const listed = specs.map(
    ({ name, hidden }: SheetSpec & { name: string }, at) =>
      `<sheet name="${escaped(name)}" r:id="${at}"${hidden ? ' state="hidden"' : ""}/>`,
  );
  const links = [...specs.map((_, at) => [at, "worksheet"]), ["styles", "styles"], ["strings", "sharedStrings"]].map(
    ([id, type]) => `<Relationship Id="${id}" Type="${LINK}/${type}" Target="${id}.xml"/>`,
  );
  const formats = [...patterns].map(([code, at]) => `<numFmt numFmtId="${164 + at}" formatCode="${escaped(code)}"/>`);
  const files: Record<string, string> = {
    ...Object.fromEntries(parts),
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${LINK}"><workbookPr date1904="${Number(from1904)}"/><sheets>${listed.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${links.join("")}</Relationships>`,
    "xl/strings.xml": `<sst ${MAIN}>${[...strings.keys()].map((text) => `<si><t>${escaped(text)}</t></si>`).join("")}</sst>`,
    "xl/styles.xml": `<styleSheet ${MAIN}><numFmts>${formats.join("")}</numFmts><fonts><font/><font><b/></font></fonts><cellXfs>${[...styles.keys()].join("")}</cellXfs></styleSheet>`,
  };
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])), { level: 1 });
}
