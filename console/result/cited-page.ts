import { getDocumentProxy } from "unpdf";

const WIDTH_PX = 1400;
/** A shorter piece of text may be in the quote by chance. */
const MIN_MATCH_CHARS = 4;

function squeezed(text: string): string {
  return text.normalize("NFKC").replace(/\s+/g, "");
}

/** Whether a piece of a page's text lies in the quote, holds it, or runs into either of its ends. */
function overlaps(piece: string, quote: string): boolean {
  if (piece.length < MIN_MATCH_CHARS) return false;
  const edge = MIN_MATCH_CHARS * 3;
  return quote.includes(piece) || piece.includes(quote.slice(0, edge)) || piece.includes(quote.slice(-edge));
}

/** A picture of the page with the quote marked. Null if the quote is not there, as when the file has changed. */
export async function drawCitedPage(pdf: Uint8Array, number: number, quote: string): Promise<string | null> {
  const file = await getDocumentProxy(pdf, { disableFontFace: false, verbosity: 0 });
  try {
    const page = await file.getPage(number);
    const wanted = squeezed(quote);
    const pieces = (await page.getTextContent()).items.filter((item) => "str" in item);
    const marked = pieces.filter(({ str }) => overlaps(squeezed(str), wanted));
    if (marked.length === 0) return null;

    const natural = page.getViewport({ scale: 1 });
    const viewport = page.getViewport({ scale: WIDTH_PX / Math.max(natural.width, natural.height / 2) });
    const canvas = Object.assign(document.createElement("canvas"), { width: viewport.width, height: viewport.height });
    await page.render({ canvas, viewport }).promise;
    const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
    pen.setTransform(new DOMMatrix(viewport.transform));
    pen.globalCompositeOperation = "multiply";
    pen.fillStyle = "#ffe98a";
    for (const { transform, width, height } of marked) {
      pen.fillRect(transform[4] - 1, transform[5] - height * 0.25, width + 2, height * 1.25);
    }
    return canvas.toDataURL();
  } finally {
    await file.loadingTask.destroy();
  }
}
