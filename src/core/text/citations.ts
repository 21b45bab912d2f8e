/** Citations of numbered sources, such as [1], [1, 3] and [2-4]. */

import type { Source } from "../agent/content.ts";
import { unmasked, withQuotesMasked } from "./quotations.ts";

/** Code is matched too, so that `items[1]` in it is passed over. */
const CODE_OR_CITATION = /```[\s\S]*?```|`[^`\n]*`|\[(\d{1,3}(?: ?[,;–-] ?\d{1,3})*)\](?!\()/g;

function numbersIn(list: string): number[] {
  return list.split(/[,;]/).flatMap((item) => {
    const [from = 0, to = from] = item.split(/[–-]/).map(Number);
    return Array.from({ length: to - from + 1 }, (_, step) => from + step);
  });
}

/**
 * The whole text, in pieces. Those with `numbers` are its citations, and each follows one without. What it quotes
 * from `sources` holds none.
 */
export function splitCitations(given: string, sources: readonly Source[] = []): { text: string; numbers?: number[] }[] {
  const text = withQuotesMasked(given, sources);
  const between = (from: number, to?: number): string =>
    text === given ? text.slice(from, to) : unmasked(text.slice(from, to));
  const pieces = [];
  let end = 0;
  for (const { 0: written, 1: list, index } of text.matchAll(CODE_OR_CITATION)) {
    if (list === undefined) continue;
    pieces.push({ text: between(end, index) }, { text: written, numbers: numbersIn(list) });
    end = index + written.length;
  }
  return [...pieces, { text: between(end) }];
}

/** Gives each cited source the number that `numberOf` has for it. A citation of none of `sources` is dropped. */
export function renumberCitations(
  text: string,
  sources: readonly Source[],
  numberOf: (source: Source) => number,
): string {
  const pieces: string[] = [];
  for (const { text: written, numbers } of splitCitations(text, sources)) {
    const cited = new Set(numbers?.flatMap((number) => sources[number - 1] ?? []).map(numberOf));
    if (!numbers) pieces.push(written);
    else if (cited.size > 0) pieces.push(`[${[...cited].join(", ")}]`);
    else pieces.push(pieces.pop()?.replace(/ $/, "") ?? "");
  }
  return pieces.join("");
}

export function withoutCitations(text: string): string {
  return renumberCitations(text, [], () => 0);
}
