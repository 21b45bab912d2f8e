/** Text in a picture, by Tesseract. Its languages come from installed packages, so nothing is downloaded. */

import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import type Tesseract from "tesseract.js";
import { loadOptional } from "../../../core/modules/installation.ts";
import { unreadable } from "../../document.ts";
import type { PageText } from "../pdf/layout.ts";
import { linesOf, type Run } from "../pdf/lines.ts";

/** Undefined for a picture with no text. */
export type Recognise = (picture: Uint8Array, page: number) => Promise<PageText | undefined>;

/** Out of 100. What is read into a photograph or a stain stays below it. */
const MIN_CONFIDENCE = 45;
/** Lines of the same type are measured this far apart. */
const SIZE_NOISE = 1.3;
/** In multiples of the font size. */
const MAX_WORD_GAP = 1.1;

/** As it is often misread, far from its figure. */
const LONE_DOLLAR = /^['‘]?[$§]$/;

const require = createRequire(import.meta.url);

function runsOf({ words, text, baseline }: Tesseract.Line, size: number): Run[] {
  const runs: Run[] = [];
  const y = (baseline.y0 + baseline.y1) / 2;
  let read = 0;
  for (const word of words) {
    // A Korean word comes in syllables, and only the line's text tells where the spaces are.
    const start = text.indexOf(word.text, read);
    const joint = start === read ? "" : " ";
    read = start + word.text.length;
    // A table's ruling.
    if (/^[|[\]_]+$/.test(word.text) && word.bbox.y1 - word.bbox.y0 > size) continue;
    const [last, { x0: left, x1: right }] = [runs.at(-1), word.bbox];
    if (last && left - last.right < size * MAX_WORD_GAP)
      Object.assign(last, { text: last.text + joint + word.text, right });
    else runs.push({ text: word.text.replace(LONE_DOLLAR, "$"), left, right, y, size, bold: false });
  }
  return runs;
}

function pageOf({ blocks }: Tesseract.Page, number: number): PageText | undefined {
  const lines = (blocks ?? [])
    .flatMap(({ paragraphs }) => paragraphs.flatMap((paragraph) => paragraph.lines))
    .filter(({ confidence, text }) => confidence >= MIN_CONFIDENCE && /[\p{L}\d]/u.test(text));
  const sizeOf = (line: Tesseract.Line): number => line.rowAttributes.rowHeight || line.bbox.y1 - line.bbox.y0;
  const usual = lines.map(sizeOf).sort((a, b) => a - b)[Math.floor((lines.length - 1) / 2)];
  if (!usual) return undefined;
  // Measured in its own usual type, a page compares with those of other resolutions and with typed ones.
  const scale = 10 / usual;
  const runs = lines
    .flatMap((line) => runsOf(line, sizeOf(line) > usual * SIZE_NOISE ? sizeOf(line) : usual))
    .map((run) => ({
      ...run,
      left: run.left * scale,
      right: run.right * scale,
      y: run.y * scale,
      size: run.size * scale,
    }));
  const height = runs.reduce((most, { y }) => Math.max(most, y), 0);
  return { number, height, lines: linesOf(runs), turned: [], ocr: true };
}

async function started(languages: readonly string[]): Promise<Tesseract.Worker> {
  const wrong = languages.find((language) => !/^[a-z]{3}(_[a-z]+)*$/.test(language));
  if (wrong !== undefined)
    throw unreadable(`OCR has no language "${wrong}"`, "Use Tesseract's names, as in ocr: [eng, kor].");
  const packages = ["tesseract.js", ...languages.map((language) => `@tesseract.js-data/${language}`)].join(" ");
  const [tesseract, files] = await loadOptional(
    "OCR",
    packages,
    async (): Promise<[typeof Tesseract, string[]]> => [
      require("tesseract.js"),
      languages.map((name) => require.resolve(`@tesseract.js-data/${name}/4.0.0_best_int/${name}.traineddata.gz`)),
    ],
  );
  // A worker takes one folder for all of its languages, and each package has its own.
  const langPath = await mkdtemp(join(tmpdir(), "a2a-team-ocr-"));
  try {
    for (const file of files) await copyFile(file, join(langPath, basename(file)));
    const worker = await new Promise<Tesseract.Worker>((resolve, reject) => {
      // A worker that cannot load a language tells only its handler.
      const errorHandler = (cause: unknown): void =>
        reject(unreadable(`OCR did not start (${cause})`, `Run: npm install ${packages}`));
      const options = { langPath, cacheMethod: "none", errorHandler };
      tesseract.createWorker([...languages], tesseract.OEM.LSTM_ONLY, options).then(resolve, errorHandler);
    });
    await worker.setParameters({ tessedit_pageseg_mode: tesseract.PSM.AUTO, preserve_interword_spaces: "1" });
    return worker;
  } finally {
    await rm(langPath, { recursive: true, force: true });
  }
}

export async function withOcr<Result>(
  languages: readonly string[],
  use: (recognise: Recognise) => Promise<Result>,
): Promise<Result> {
  const worker = await started(languages);
  try {
    return await use(async (picture, page) => {
      const wanted = { text: false, blocks: true };
      const { data } = await worker.recognize(Buffer.from(picture), { rotateAuto: true }, wanted);
      return pageOf(data, page);
    });
  } finally {
    await worker.terminate();
  }
}
