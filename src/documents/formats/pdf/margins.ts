/** Running headers, footers and page numbers, which are no part of the text that they interrupt. */

import { type Line, stepOf, textOf } from "./lines.ts";

export interface Page {
  number: number;
  height: number;
  /** From top to bottom. */
  lines: Line[];
}

const MAX_LINES = 3;
/** The share of a page's height, at either end. */
const MARGIN = 0.12;
/** In multiples of the font size. */
const MIN_CLEARANCE = 1.8;
/** Covers and prefaces put a page's printed number this far from its place in the file. */
const MAX_NUMBER_OFFSET = 30;
const PAGE_NUMBER = /^[-–\s]*(?:page )?(?:[A-Z]-)?\d{1,4}(?: ?(?:\/|of) ?\d+)?[-–\s]*$/i;

/** The outermost lines, up to the last gap that sets them apart from the others. */
function outerLines({ lines, height }: Page, bodySize: number): Line[][] {
  return [lines.slice(0, MAX_LINES + 1), lines.slice(-MAX_LINES - 1).reverse()].map((ends) => {
    const inner = ends.findIndex((line) => {
      const [{ y, size }] = line;
      const inMargin = y < height * MARGIN || y > height * (1 - MARGIN);
      return size > bodySize * 1.3 || !(inMargin || PAGE_NUMBER.test(textOf(line)));
    });
    const isClear = (line: Line, at: number): boolean => {
      const next = ends[at + 1];
      return next !== undefined && Math.abs(stepOf(line, next)) >= MIN_CLEARANCE;
    };
    return ends.slice(0, ends.slice(0, inner < 0 ? MAX_LINES : inner).findLastIndex(isClear) + 1);
  });
}

/** What a line has in common with its like on other pages: its text, or that with a number that counts the pages. */
function keysOf(line: Line, page: number): string[] {
  const text = textOf(line).slice(0, 300);
  const counting = [...text.matchAll(/\d+/g)].flatMap(({ 0: number, index }) => {
    const offset = Number(number) - page;
    const isCounter = PAGE_NUMBER.test(text) || (Math.abs(offset) <= MAX_NUMBER_OFFSET && !line[0].bold);
    return isCounter ? `${text.slice(0, index)}\0${offset}\0${text.slice(index + number.length)}` : [];
  });
  // A table repeats its header on every page too.
  return line.length > 3 ? counting : [text, ...counting];
}

/** Takes them out of the pages. Gives back each one's first appearance, which may be all that names the document. */
export function takeRunningLines(pages: Page[], bodySize: number): Map<Page, Line[]> {
  const outer = pages.map((page) => ({ page, ends: outerLines(page, bodySize) }));
  const pagesWith = new Map<string, Set<Page>>();
  for (const { page, ends } of outer) {
    for (const key of ends.flat().flatMap((line) => keysOf(line, page.number)))
      pagesWith.set(key, (pagesWith.get(key) ?? new Set()).add(page));
  }
  const enough = pages.length > 3 ? 3 : 2;
  const firsts = new Map<Page, Line[]>();
  for (const { page, ends } of outer) {
    const running = new Set<Line>();
    for (const lines of ends) {
      for (const line of lines) {
        const others = keysOf(line, page.number)
          .map((key) => pagesWith.get(key))
          .find((found) => found && found.size >= enough);
        if (!others || running.has(line) || running.size + 1 === page.lines.length) break;
        running.add(line);
        const [first] = others;
        if (first === page && !PAGE_NUMBER.test(textOf(line))) firsts.set(page, [...(firsts.get(page) ?? []), line]);
      }
    }
    page.lines = page.lines.filter((line) => !running.has(line));
  }
  return firsts;
}
