/** The pages that are pictures: read by OCR where that is on, and otherwise named. */

import { type DocumentFile, listOf, nothingRecognised, OCR_HINT } from "../../document.ts";
import { type Recognise, withOcr } from "../ocr/recognise.ts";
import type { PageText } from "./layout.ts";
import { textOf } from "./lines.ts";
import { areaOf, drawn, picturesOf } from "./page-picture.ts";
import { openPdf, type Pdf } from "./text-layer.ts";

/** A scanner's stamp or a page number is all the text that many scans have. */
const MAX_STAMP_CHARS = 60;
/** Looking for pictures decodes them, which is slow. */
const MAX_NAMED_PAGES = 10;

const charsOf = (page: PageText | undefined): number => textOf(page?.lines.flat() ?? []).length;

/** Whether a page holds more than was read. A blank one does not, nor a short one with a small picture. */
async function isLost(pdf: Pdf, pages: (PageText | undefined)[], at: number, recognise?: Recognise): Promise<boolean> {
  const page = await pdf.getPage(at + 1);
  try {
    const typed = pages[at];
    const pictures = await picturesOf(page);
    const { width, height } = page.getViewport({ scale: 1 });
    const covered = pictures.reduce((sum, picture) => sum + areaOf(picture), 0) / (width * height);
    if (covered <= (typed ? 0.5 : 0)) return false;
    const read = await recognise?.(await drawn(page, pictures), at + 1);
    if (read) pages[at] = { ...read, turned: typed ? [typed.lines, ...typed.turned] : [] };
    return !read;
  } finally {
    page.cleanup();
  }
}

/** Fills in what OCR reads of `pages`, and says which of them are left out. */
export async function readScans(
  { bytes, ocr = [] }: DocumentFile,
  pages: (PageText | undefined)[],
): Promise<string | undefined> {
  const short = [...pages.keys()].filter((at) => charsOf(pages[at]) <= MAX_STAMP_CHARS);
  // Among typed pages, one with a few words on a picture is a cover.
  const isScan = (at: number): boolean => !pages[at] || short.length === pages.length;
  const suspects = ocr.length > 0 ? short : short.filter(isScan);
  if (suspects.length === 0) return undefined;
  const pdf = await openPdf(bytes, -1);
  const lostOf = async (candidates: number[], limit: number, recognise?: Recognise): Promise<number[]> => {
    const lost: number[] = [];
    for (const at of candidates) {
      if (lost.length < limit && (await isLost(pdf, pages, at, recognise).catch(() => true))) lost.push(at);
    }
    return lost;
  };
  try {
    // OCR is started only for a file that has a scan.
    let lost = await lostOf(suspects, ocr.length > 0 ? 1 : MAX_NAMED_PAGES + 1);
    if (ocr.length > 0 && lost.length > 0)
      lost = (await withOcr(ocr, (recognise) => lostOf(suspects, Infinity, recognise))).filter(isScan);
    if (lost.length === 0) return undefined;
    const numbers = lost.map((at) => at + 1);
    const list = listOf(numbers, MAX_NAMED_PAGES);
    const subject = lost.length > 1 ? `pages ${list} are` : `page ${list} is`;
    return ocr.length > 0
      ? `${subject} damaged, or without text that OCR can read. ${nothingRecognised().hint}`
      : `${subject} scanned or damaged. ${OCR_HINT}`;
  } finally {
    await pdf.loadingTask.destroy();
  }
}
