/** A quotation inside an answer is the document's own words, so nothing in it is markup or a citation. */

import type { Source } from "../agent/content.ts";

/** The last page of Unicode's private use, where each ASCII sign gets a stand-in that no parser gives a meaning. */
const STAND_INS = 0x10ff00;

export function masked(text: string): string {
  return text.replace(/[\t\n!-/:-@[-`{-~]/g, (sign) => String.fromCodePoint(STAND_INS + sign.charCodeAt(0)));
}

export function unmasked(text: string): string {
  return text.replace(/[\u{10ff00}-\u{10ff7f}]/gu, (sign) =>
    String.fromCharCode((sign.codePointAt(0) ?? 0) - STAND_INS),
  );
}

/** Masks each source's quotation and file name wherever the text has it. The longer go first, as one may hold another. */
export function withQuotesMasked(text: string, sources: readonly Source[]): string {
  const literals = sources.flatMap(({ quote, file }) => [quote, file]).filter((given) => typeof given === "string");
  return [...new Set(literals.filter(Boolean))]
    .sort((a, b) => b.length - a.length)
    .reduce((rest, literal) => rest.split(literal).join(masked(literal)), text);
}
