/** Finds words in a text, in any order. A word may stand inside another, since Korean and Chinese do not set all apart. */

import { excerpt } from "./excerpt.ts";

const ACCENTS = /[\u0300-\u036f]/g;
const LEAD_CHARS = 30;
const PASSAGE_CHARS = 160;

/** Upper case comes last, since it alone is the same for ß and ss, and for both of the Greek small sigmas. */
function folded(text: string): string {
  return text.normalize("NFKD").toLowerCase().toUpperCase().replace(ACCENTS, "").normalize();
}

export function wordsOf(search: string): string[] {
  return [...new Set(folded(search).match(/\S+/g))];
}

export function lackedBy(text: string, words: readonly string[]): string[] {
  const plain = words.length > 0 ? folded(text) : "";
  return words.filter((word) => !plain.includes(word));
}

/** The text from shortly before the word. Folding changes its length a little, so the place is taken as a share. */
export function passageAt(text: string, word: string): string {
  const plain = folded(text);
  const start = Math.max(0, Math.round((plain.indexOf(word) / plain.length) * text.length) - LEAD_CHARS);
  const rest = text.slice(start, start + 2 * PASSAGE_CHARS).replace(/\s+/g, " ");
  return excerpt(start > 0 ? rest.replace(/^(\S{0,15} |\p{Cs})?/u, "… ") : rest, PASSAGE_CHARS);
}
