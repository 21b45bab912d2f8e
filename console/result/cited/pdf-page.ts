import { getDocumentProxy } from "unpdf";
import { essence, findPassage } from "./find-passage.ts";

const WIDTH_PX = 1400;

export interface DrawnPage {
  picture: string;
  aspectRatio: number;
  /** All of it, in one piece. */
  hasQuote: boolean;
  /** The boxes of the quotation, as shares of the page. */
  marks: Record<"left" | "top" | "width" | "height", string>[];
}

/** How far along a piece of text its first `count` letters and digits reach. A PDF tells only the whole width. */
function shareOf(text: string, count: number, isStart: boolean, pen: CanvasRenderingContext2D): number {
  let lead = "";
  for (const sign of text) {
    count -= essence(sign).length;
    if (count < 0) break;
    lead += sign;
  }
  return pen.measureText(isStart ? lead : lead.trimEnd()).width / pen.measureText(text).width;
}

export async function drawPage(pdf: Uint8Array, number: number, quote: string): Promise<DrawnPage> {
  const file = await getDocumentProxy(pdf, { disableFontFace: false, verbosity: 0 });
  try {
    const page = await file.getPage(number);
    const natural = page.getViewport({ scale: 1 });
    const viewport = page.getViewport({ scale: WIDTH_PX / Math.max(natural.width, natural.height / 2) });
    const canvas = Object.assign(document.createElement("canvas"), { width: viewport.width, height: viewport.height });
    await page.render({ canvas, viewport }).promise;

    const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
    const pieces = (await page.getTextContent()).items.filter((item) => "str" in item);
    const text = pieces.map(({ str }) => essence(str)).join("");
    const spans = findPassage(quote, text);
    let end = 0;
    const marks = pieces.flatMap(({ str, transform: [, , , , x, y], width, height }) => {
      const start = end;
      end += essence(str).length;
      return spans
        .filter((span) => str.trim() && span.start < end && span.end > start)
        .map((span) => {
          const from = span.start > start ? shareOf(str, span.start - start, true, pen) : 0;
          const to = shareOf(str, span.end - start, false, pen);
          const box = [x + from * width - 1, y - height * 0.25, x + to * width + 1, y + height];
          const [x1, y1, x2, y2] = natural.convertToViewportRectangle(box);
          const [across, down] = [natural.width / 100, natural.height / 100];
          return {
            ...{ left: `${Math.min(x1, x2) / across}%`, width: `${Math.abs(x2 - x1) / across}%` },
            ...{ top: `${Math.min(y1, y2) / down}%`, height: `${Math.abs(y2 - y1) / down}%` },
          };
        });
    });
    const hasQuote = marks.length > 0 && text.includes(essence(quote));
    return { hasQuote, picture: canvas.toDataURL(), aspectRatio: natural.width / natural.height, marks };
  } finally {
    await file.loadingTask.destroy();
  }
}
