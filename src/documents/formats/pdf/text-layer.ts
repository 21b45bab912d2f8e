/** A page's text as PDF.js finds it. */

import { getDocumentProxy } from "unpdf";
import { packagePath } from "../../../core/modules/installation.ts";
import { locked } from "../../document.ts";
import type { PageText } from "./layout.ts";
import { linesOf, type Run } from "./lines.ts";

export type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
export type PdfPage = Awaited<ReturnType<Pdf["getPage"]>>;

const BOLD = /bold|black|heavy|demi|[-,]bd|cmbx|sfbx|-medi(?:ital)?$|[a-z]B$/i;
/** Only drawing a page tells its fonts' names. A file with new fonts on every page is not drawn whole. */
const MAX_DRAWN_PAGES = 40;

// PDF.js needs this to hand over a font, and Node 20 lacks it.
if (!("transferToFixedLength" in ArrayBuffer.prototype)) {
  Object.defineProperty(ArrayBuffer.prototype, "transferToFixedLength", {
    value(this: ArrayBuffer, length: number): ArrayBuffer {
      return this.slice(0, length);
    },
  });
}

/** Pictures of over `maxImageSize` pixels are passed over, and not decoded. */
export function openPdf(bytes: Uint8Array, maxImageSize: number): Promise<Pdf> {
  // Without the CMaps, Korean, Chinese and Japanese text comes out empty, and no error says so.
  const options = { cMapUrl: `${packagePath("dist/cmaps")}/`, cMapPacked: true, disableFontFace: true, verbosity: 0 };
  return getDocumentProxy(new Uint8Array(bytes), { ...options, maxImageSize }).catch((error: Error) => {
    throw error.name === "PasswordException" ? locked() : error;
  });
}

/** For the pages of one file, which share their fonts. */
export function textLayerReader(): (page: PdfPage) => Promise<PageText> {
  const boldness = new Map<string, boolean>();
  let drawn = 0;

  async function learnFonts(page: PdfPage, items: { fontName: string }[]): Promise<void> {
    const unknown = new Set(items.map(({ fontName }) => fontName).filter((font) => !boldness.has(font)));
    if (unknown.size === 0 || drawn++ >= MAX_DRAWN_PAGES) return;
    await page.getOperatorList({ annotationMode: 0 }).catch(() => {});
    for (const font of unknown)
      boldness.set(font, page.commonObjs.has(font) && BOLD.test(page.commonObjs.get(font)?.name ?? ""));
  }

  return async (page) => {
    const { transform, height } = page.getViewport({ scale: 1 });
    const [a = 1, b = 0, c = 0, d = 1, e = 0, f = 0] = transform;
    const items = (await page.getTextContent()).items.flatMap((item) => ("str" in item && item.str.trim() ? item : []));
    await learnFonts(page, items);
    // Text is laid out in the direction in which it is written, whichever way the page is turned.
    const byDirection = new Map<number, Run[]>();
    for (const item of items) {
      const [alongX, alongY, upX, upY, x, y] = item.transform as [number, number, number, number, number, number];
      const [aheadX, aheadY] = item.dir === "ttb" ? [-upX, -upY] : [alongX, alongY];
      const degrees = Math.round((Math.atan2(b * aheadX + d * aheadY, a * aheadX + c * aheadY) * 18) / Math.PI) * 10;
      const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
      const [seenX, seenY] = [a * x + c * y + e, b * x + d * y + f];
      const left = seenX * cos + seenY * sin;
      const runs = byDirection.get(degrees) ?? [];
      runs.push({
        text: item.str.trim(),
        left,
        right: left + (item.dir === "ttb" ? item.height : item.width),
        y: seenY * cos - seenX * sin,
        size: Math.hypot(upX, upY) || 1,
        bold: boldness.get(item.fontName) ?? false,
      });
      byDirection.set(degrees, runs);
    }
    const [lines = [], ...turned] = [...byDirection.values()]
      .sort((one, other) => other.length - one.length)
      .map(linesOf);
    return { number: page.pageNumber, height, lines, turned };
  };
}
