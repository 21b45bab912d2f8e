import { getResolvedPDFJS } from "unpdf";
import { type Block, type Document, type DocumentFile, unreadable } from "../../document.ts";
import { titleOf } from "../headings.ts";
import { layOut, type PageText } from "./layout.ts";
import { openPdf, type Pdf, type PdfPage, textLayerReader } from "./text-layer.ts";

const OCR_HINT = "Add a text layer with an OCR program, such as ocrmypdf.";
/** Looking for pictures decodes them, which is slow. */
const MAX_NAMED_PAGES = 10;
const MIN_PAGES_WITH_COVER = 5;
const MAX_TITLE_LINES = 3;

async function hasPicture(page: PdfPage): Promise<boolean> {
  const { OPS } = await getResolvedPDFJS();
  const pictures = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject];
  return (await page.getOperatorList()).fnArray.some((operator) => pictures.includes(operator));
}

/** Names the pages that gave no text and are not simply blank. */
async function omission(pdf: Pdf, textless: number[]): Promise<string | undefined> {
  const lost: number[] = [];
  for (const number of textless) {
    if (
      await pdf
        .getPage(number)
        .then(hasPicture)
        .catch(() => true)
    )
      lost.push(number);
    if (lost.length > MAX_NAMED_PAGES) break;
  }
  if (lost.length === 0) return undefined;
  const list = lost.slice(0, MAX_NAMED_PAGES).join(", ") + (lost.length > MAX_NAMED_PAGES ? " and more" : "");
  return `${lost.length > 1 ? `pages ${list} are` : `page ${list} is`} scanned or damaged. ${OCR_HINT}`;
}

/** The first page. A cover's largest lines, in type that no later page has, are one title. */
function openingOf(blocks: Block[]): Block[] {
  const first = blocks.filter(({ page }) => page === blocks[0]?.page);
  const later = blocks.slice(first.length).reduce((least, { level = Infinity }) => Math.min(least, level), Infinity);
  const cover = first.filter(({ level = Infinity }) => level < later);
  if (later === Infinity || cover.length < 2 || (blocks.at(-1)?.page ?? 0) < MIN_PAGES_WITH_COVER) return first;
  const largest = cover.toSorted((a, b) => (a.level ?? 0) - (b.level ?? 0)).slice(0, MAX_TITLE_LINES);
  return [{ text: cover.flatMap((block) => (largest.includes(block) ? block.text : [])).join(" · "), level: 1 }];
}

export async function readPdf({ bytes }: DocumentFile): Promise<Document> {
  const pdf = await openPdf(bytes, 0);
  try {
    const textOf = textLayerReader();
    const pages: PageText[] = [];
    const textless: number[] = [];
    let damage: unknown;
    for (let number = 1; number <= pdf.numPages; number += 1) {
      try {
        const proxy = await pdf.getPage(number);
        const page = await textOf(proxy);
        proxy.cleanup();
        if (page.lines.length > 0) pages.push(page);
        else textless.push(number);
      } catch (error) {
        damage = error;
        textless.push(number);
      }
    }
    if (pages.length === 0) throw damage ?? unreadable("it is scanned, with no text layer", OCR_HINT);
    const drawn = textless.length > 0 ? await openPdf(bytes, -1) : undefined;
    const omitted = drawn && (await omission(drawn, textless).finally(() => drawn.loadingTask.destroy()));
    const blocks = layOut(pages);
    const { info } = await pdf.getMetadata().catch(() => ({ info: {} }));
    return {
      ...titleOf(openingOf(blocks), "Title" in info ? String(info.Title) : ""),
      blocks,
      ...(omitted && { omitted }),
    };
  } finally {
    await pdf.loadingTask.destroy();
  }
}
