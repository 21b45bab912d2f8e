import { format, getFormatDateInfo, getFormatFromId, isValidFormat } from "numfmt";
import { serialToIso } from "../tables/dates.ts";
import { figureOf } from "../tables/figures.ts";
import { type NumberFormat, rounded } from "../tables/sheet.ts";
import { parseXml } from "./xml-stream.ts";

export interface Style {
  format: NumberFormat | undefined;
  bold: boolean;
}

const DAYS_FROM_1900_TO_1904 = 1462;
const REMEMBERED_TEXTS = 10_000;

/** Excel shows these dates in each reader's own order. Korea's is ISO, which no reader mistakes. */
function builtIn(id: number): string {
  const isLocalDate = id === 14 || id === 22 || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
  return getFormatFromId(id, isLocalDate ? "ko" : "en");
}

function kindOf(pattern: string, one: string): NumberFormat["kind"] {
  const { type } = getFormatDateInfo(pattern);
  if (/\[(h+|m+|s+)\]/i.test(pattern)) return "duration";
  if (type !== "none") return type === "time" ? "time" : "date";
  return /^\D*0[\d -]*1$/.test(one) ? "code" : "number";
}

function numberFormat(pattern: string, from1904: boolean): NumberFormat | undefined {
  if (/^(general|@|)$/i.test(pattern) || !isValidFormat(pattern)) return undefined;
  const options = { locale: /\p{sc=Hangul}|aaa/u.test(pattern) ? "ko" : "en", throws: false };
  const one = format(pattern, 1, options).trim();
  const kind = kindOf(pattern, one);
  const shift = kind === "date" && from1904 ? DAYS_FROM_1900_TO_1904 : 0;
  const texts = new Map<number, string>();
  const show = (value: number): string => {
    const text = texts.get(value) ?? format(pattern, value + shift, options).trim();
    if (texts.size < REMEMBERED_TEXTS) texts.set(value, text);
    return text;
  };
  const typed = (value: number): number | string => {
    if (kind === "date") return serialToIso(value + shift);
    if (kind === "time") return format("hh:mm:ss", value, options);
    return kind === "duration" ? rounded(value * 24) : value;
  };
  return { kind, unit: kind === "duration" ? "hours" : (figureOf(one)?.unit ?? ""), show, typed };
}

/** In the order by which cells refer to them. */
export function readStyles(xml: Uint8Array, from1904: boolean): Style[] {
  const patterns = new Map<number, string>();
  const formats = new Map<number, NumberFormat | undefined>();
  const boldFonts: boolean[] = [];
  const styles: Style[] = [];
  let list = "";
  parseXml(xml, {
    open(name, { numFmtId, formatCode = "", fontId, val }) {
      const id = Number(numFmtId ?? 0);
      if (["numFmts", "fonts", "cellXfs", "cellStyleXfs", "dxfs"].includes(name)) list = name;
      else if (list === "numFmts" && name === "numFmt") patterns.set(id, formatCode);
      else if (list === "fonts" && name === "font") boldFonts.push(false);
      else if (list === "fonts" && name === "b") boldFonts[boldFonts.length - 1] = val !== "0" && val !== "false";
      else if (list === "cellXfs" && name === "xf") {
        if (!formats.has(id)) formats.set(id, numberFormat(patterns.get(id) ?? builtIn(id) ?? "", from1904));
        styles.push({ format: formats.get(id), bold: boldFonts[Number(fontId)] ?? false });
      }
    },
  });
  return styles;
}
