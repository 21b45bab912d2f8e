/** Draws a page's pictures, and nothing else, for OCR. A scan may be turned, cut into strips, or stored in layers. */

import { getResolvedPDFJS } from "unpdf";
import type { PdfPage } from "./text-layer.ts";

type Matrix = [number, number, number, number, number, number];

interface Pixels {
  width: number;
  height: number;
  /** PDF.js's: 1 has a bit for each pixel, 2 is RGB and 3 is RGBA. A stencil has none, and is as 1. */
  kind?: number;
  data: Uint8Array;
}

/** Its matrix takes the unit square to the page, in points from the top left. */
export interface Placed {
  matrix: Matrix;
  /** Null for one that cannot be decoded. */
  pixels(): Promise<Pixels | null>;
}

const MAX_PIXELS_PER_POINT = 300 / 72;
const MIN_PIXELS_PER_POINT = 200 / 72;
const MAX_PIXELS = 16e6;
const WHITE = 255;

export async function picturesOf(page: PdfPage): Promise<Placed[]> {
  const { OPS, Util } = await getResolvedPDFJS();
  const { fnArray, argsArray } = await page.getOperatorList();
  const stored = (id: string): Promise<Pixels | null> =>
    new Promise((resolve) => (id.startsWith("g_") ? page.commonObjs : page.objs).get(id, resolve));
  const saved: Matrix[] = [];
  let matrix = page.getViewport({ scale: 1 }).transform as Matrix;
  const pictures: Placed[] = [];
  for (const [at, operator] of fnArray.entries()) {
    const operands = argsArray[at];
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push(matrix);
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) matrix = saved.pop() ?? matrix;
    const change = operator === OPS.transform ? operands : operator === OPS.paintFormXObjectBegin && operands[0];
    if (change) matrix = Util.transform(matrix, change) as Matrix;
    if (![OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject].includes(operator)) continue;
    const id = operands[0].data ?? operands[0];
    pictures.push({ matrix, pixels: async () => (typeof id === "string" ? stored(id) : operands[0]) });
  }
  return pictures;
}

/** In square points. */
export const areaOf = ({ matrix: [a, b, c, d] }: Placed): number => Math.abs(a * d - b * c);

function greyAt({ width, kind = 1, data }: Pixels, x: number, y: number): number {
  if (kind === 1) return ((data[y * Math.ceil(width / 8) + (x >> 3)] ?? WHITE) >> (7 - (x & 7))) & 1 ? WHITE : 0;
  const at = (y * width + x) * (kind + 1);
  const grey = ((data[at] ?? 0) + 2 * (data[at + 1] ?? 0) + (data[at + 2] ?? 0)) / 4;
  return kind === 3 ? WHITE - ((WHITE - grey) * (data[at + 3] ?? 0)) / WHITE : grey;
}

/** As a PGM file. Where layers overlap, the darker shows. */
export async function drawn(page: PdfPage, pictures: Placed[]): Promise<Uint8Array> {
  const layers = await Promise.all(pictures.map(async (picture) => ({ picture, pixels: await picture.pixels() })));
  const finest = layers.reduce(
    (most, { picture, pixels }) =>
      Math.max(most, pixels ? Math.sqrt((pixels.width * pixels.height) / areaOf(picture)) : 0),
    MIN_PIXELS_PER_POINT,
  );
  const points = page.getViewport({ scale: 1 });
  const scale = Math.min(finest, MAX_PIXELS_PER_POINT, Math.sqrt(MAX_PIXELS / (points.width * points.height)));
  const [width, height] = [Math.ceil(points.width * scale), Math.ceil(points.height * scale)];
  const canvas = Buffer.alloc(width * height, WHITE);
  for (const { picture, pixels } of layers) {
    if (!pixels) continue;
    const [a, b, c, d, e, f] = picture.matrix.map((value) => value * scale) as Matrix;
    const [xs, ys] = [
      [e, e + a, e + c, e + a + c],
      [f, f + b, f + d, f + b + d],
    ] as const;
    const [left, right] = [Math.max(Math.floor(Math.min(...xs)), 0), Math.min(Math.max(...xs), width)];
    const [top, bottom] = [Math.max(Math.floor(Math.min(...ys)), 0), Math.min(Math.max(...ys), height)];
    const determinant = a * d - b * c;
    for (let y = top; y < bottom; y += 1) {
      for (let x = left; x < right; x += 1) {
        const across = (d * (x + 0.5 - e) - c * (y + 0.5 - f)) / determinant;
        const down = 1 - (a * (y + 0.5 - f) - b * (x + 0.5 - e)) / determinant;
        if (!(across >= 0 && across < 1 && down >= 0 && down < 1)) continue;
        const grey = greyAt(pixels, Math.floor(across * pixels.width), Math.floor(down * pixels.height));
        canvas[y * width + x] = Math.min(canvas[y * width + x] ?? WHITE, grey);
      }
    }
  }
  return Buffer.concat([Buffer.from(`P5 ${width} ${height} ${WHITE}\n`), canvas]);
}
