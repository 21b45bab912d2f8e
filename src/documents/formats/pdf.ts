import { getDocumentProxy, getResolvedPDFJS } from "unpdf";
import { packagePath } from "../../core/modules/installation.ts";
import { type Block, type Document, type DocumentFile, locked, unreadable } from "../document.ts";
import { pageBlocks, type Run } from "./pdf-layout.ts";

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type Page = Awaited<ReturnType<Pdf["getPage"]>>;

const OCR_HINT = "Add a text layer with an OCR program, such as ocrmypdf.";
/** Looking for pictures decodes them, which is slow. */
const MAX_NAMED_PAGES = 10;

async function textOf(page: Page): Promise<Block[]> {
  const [a = 1, b = 0, c = 0, d = 1] = page.getViewport({ scale: 1 }).transform;
  // Text is laid out in the direction in which it is written, whichever way the page is turned.
  const byDirection = new Map<number, Run[]>();
  for (const item of (await page.getTextContent()).items) {
    if (!("str" in item) || item.str.trim() === "") continue;
    const [alongX, alongY, upX, upY, x, y] = item.transform as [number, number, number, number, number, number];
    const [aheadX, aheadY] = item.dir === "ttb" ? [-upX, -upY] : [alongX, alongY];
    const degrees = Math.round((Math.atan2(b * aheadX + d * aheadY, a * aheadX + c * aheadY) * 18) / Math.PI) * 10;
    const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
    const [seenX, seenY] = [a * x + c * y, b * x + d * y];
    const left = seenX * cos + seenY * sin;
    const right = left + (item.dir === "ttb" ? item.height : item.width);
    const runs = byDirection.get(degrees) ?? [];
    runs.push({ text: item.str, left, right, y: seenY * cos - seenX * sin, size: Math.hypot(upX, upY) || 1 });
    byDirection.set(degrees, runs);
  }
  return [...byDirection.values()].sort((one, other) => other.length - one.length).flatMap(pageBlocks);
}

async function hasPicture(page: Page): Promise<boolean> {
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

export async function readPdf({ bytes }: DocumentFile): Promise<Document> {
  // Without the CMaps, Korean, Chinese and Japanese text comes out empty, and no error says so.
  const options = { cMapUrl: `${packagePath("dist/cmaps")}/`, cMapPacked: true, disableFontFace: true, verbosity: 0 };
  const pdf = await getDocumentProxy(new Uint8Array(bytes), options).catch((error: Error) => {
    throw error.name === "PasswordException" ? locked() : error;
  });
  try {
    const pages: Block[][] = [];
    let damage: unknown;
    for (let page = 1; page <= pdf.numPages; page += 1) {
      try {
        const proxy = await pdf.getPage(page);
        pages.push((await textOf(proxy)).map((block) => ({ ...block, page })));
        proxy.cleanup();
      } catch (error) {
        damage = error;
        pages.push([]);
      }
    }
    const textless = pages.flatMap((blocks, at) => (blocks.length === 0 ? [at + 1] : []));
    if (textless.length === pages.length) throw damage ?? unreadable("it is scanned, with no text layer", OCR_HINT);
    const omitted = await omission(pdf, textless);
    return { blocks: pages.flat(), ...(omitted && { omitted }) };
  } finally {
    await pdf.loadingTask.destroy();
  }
}
