import {
  type Block,
  type Document,
  type DocumentFile,
  nothingRecognised,
  OCR_HINT,
  unreadable,
} from "../../document.ts";
import { titleOf } from "../headings.ts";
import { layOut, type PageText } from "./layout.ts";
import { readScans } from "./scans.ts";
import { openPdf, textLayerReader } from "./text-layer.ts";

const MIN_PAGES_WITH_COVER = 5;
const MAX_TITLE_LINES = 3;

/** The first page. A cover's largest lines, in type that no later page has, are one title. */
function openingOf(blocks: Block[]): Block[] {
  const first = blocks.filter(({ page }) => page === blocks[0]?.page);
  // A logo is read as large type.
  if (first[0]?.ocr) return first.slice(0, MAX_TITLE_LINES);
  const later = blocks.slice(first.length).reduce((least, { level = Infinity }) => Math.min(least, level), Infinity);
  const cover = first.filter(({ level = Infinity }) => level < later);
  if (later === Infinity || cover.length < 2 || (blocks.at(-1)?.page ?? 0) < MIN_PAGES_WITH_COVER) return first;
  const largest = cover.toSorted((a, b) => (a.level ?? 0) - (b.level ?? 0)).slice(0, MAX_TITLE_LINES);
  return [{ text: cover.flatMap((block) => (largest.includes(block) ? block.text : [])).join(" · "), level: 1 }];
}

export async function readPdf(file: DocumentFile): Promise<Document> {
  const pdf = await openPdf(file.bytes, 0);
  try {
    const textOf = textLayerReader();
    const pages: (PageText | undefined)[] = [];
    let damage: unknown;
    for (let number = 1; number <= pdf.numPages; number += 1) {
      try {
        const proxy = await pdf.getPage(number);
        const page = await textOf(proxy);
        proxy.cleanup();
        pages.push(page.lines.length > 0 ? page : undefined);
      } catch (error) {
        damage = error;
        pages.push(undefined);
      }
    }
    if (!file.ocr?.length && !pages.some(Boolean))
      throw damage ?? unreadable("it is scanned, with no text layer", OCR_HINT);
    const omitted = await readScans(file, pages);
    if (!pages.some(Boolean)) throw damage ?? nothingRecognised();
    const blocks = layOut(pages.filter((page) => page !== undefined));
    const { info } = await pdf.getMetadata().catch(() => ({ info: {} }));
    const title = titleOf(openingOf(blocks), "Title" in info ? String(info.Title) : "");
    return { ...title, blocks, ...(omitted && { omitted }) };
  } finally {
    await pdf.loadingTask.destroy();
  }
}
