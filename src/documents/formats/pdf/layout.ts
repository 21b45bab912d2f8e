/** Makes paragraphs, headings and tables of text that has only places. */

import type { Block } from "../../document.ts";
import { levelled, type Ranked } from "../headings.ts";
import { mendHyphens } from "../wrapping.ts";
import { type Line, textOf, unjustified, withMarker } from "./lines.ts";
import { type Page, takeRunningLines } from "./margins.ts";
import { type Body, paragraphReader } from "./paragraphs.ts";
import { regionsOf } from "./regions.ts";
import { type Columns, readTable } from "./table.ts";
import { stretchesOf } from "./table-bounds.ts";

export interface PageText extends Page {
  /** The lines of each other direction in which text is written. */
  turned: Line[][];
  ocr?: true;
}

/** A run of this length is running text, and no cell or heading. */
const PROSE_CHARS = 40;
/** A page with this much running text in larger type has a body of its own. */
const OWN_BODY_CHARS = 400;
/** A table goes on after this much text at most, such as a long label or "continued". */
const MAX_INTERRUPTION_CHARS = 200;

function bodyOf(lines: Line[]): Body & { chars: number } {
  const types = new Map<number, Body & { chars: number }>();
  for (const line of lines) {
    for (const { size, bold, text } of line) {
      const key = Math.round(size * 4) * (bold ? -1 : 1);
      const type = types.get(key) ?? { size, bold, chars: 0 };
      type.chars += text.length / ((text.length < PROSE_CHARS ? 5 : 1) * (bold ? 3 : 1));
      types.set(key, type);
    }
  }
  return [...types.values()].sort((a, b) => b.chars - a.chars)[0] ?? { size: 1, bold: false, chars: 0 };
}

export function layOut(pages: PageText[]): Block[] {
  const usual = bodyOf(pages.flatMap(({ lines }) => lines));
  const running = takeRunningLines(pages, usual.size);
  let open: Columns | undefined;
  let charsSinceTable = 0;

  function regionBlocks(region: Line[], body: Body): Ranked[] {
    const lines = region.map(unjustified).map(withMarker);
    const paragraphsOf = paragraphReader(lines, body);
    return stretchesOf(lines).flatMap((stretch) => {
      if (stretch.tabular) {
        const before = charsSinceTable <= MAX_INTERRUPTION_CHARS ? open : undefined;
        const table = readTable(stretch.lines, before, charsSinceTable === 0 && stretch.lines[0] === lines[0]);
        [open, charsSinceTable] = [table.columns, 0];
        return table.blocks;
      }
      const paragraphs = paragraphsOf(stretch.lines);
      for (const { text } of paragraphs) charsSinceTable += text.length;
      return paragraphs;
    });
  }

  const ranked = pages.flatMap((page) => {
    const own = bodyOf(page.lines);
    const body = own.chars >= OWN_BODY_CHARS && own.size > usual.size ? own : usual;
    const blocks = [page.lines, ...page.turned].flatMap(regionsOf).flatMap((region) => regionBlocks(region, body));
    // Anywhere else, a running line could come between a heading and its text.
    const once = (running.get(page) ?? []).map((line) => ({ text: textOf(line) }));
    blocks.splice(blocks.findLastIndex(({ rank }) => rank === undefined) + 1, 0, ...once);
    return blocks.map((block) => ({ ...block, page: page.number, ...(page.ocr && { ocr: page.ocr }) }));
  });
  mendHyphens(ranked);
  return levelled(ranked);
}
