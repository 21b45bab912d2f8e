import type { Block, Place } from "./document.ts";
import { sentencesOf } from "./sentences.ts";
import { standalone } from "./table-text.ts";

/** What is indexed, ranked and shown to a model. It never crosses a page, a slide, a row or a heading. */
export interface Passage {
  text: string;
  /** The headings above it, which say what its own words may leave out. */
  headings: string;
  place: Place;
}

const MAX_PASSAGE_CHARS = 1200;
/** A shorter paragraph is too little to be found by, and takes the next one in. */
const MIN_PASSAGE_CHARS = 200;
const MAX_SENTENCE_CHARS = 400;
const MAX_HEADING_CHARS = 200;

/** Pieces of about equal length, each beginning with the sentence that ended the one before. */
function piecesOf(text: string): string[] {
  if (text.length <= MAX_PASSAGE_CHARS) return [text];
  const length = text.length / Math.ceil(text.length / MAX_PASSAGE_CHARS);
  const pieces: string[] = [];
  let [from, covered] = [0, 0];
  for (const { start, end } of sentencesOf(text, MAX_SENTENCE_CHARS)) {
    if (end - covered < length && end < text.length) continue;
    pieces.push(text.slice(from, end).trim());
    [from, covered] = [start, end];
  }
  return pieces;
}

export function passagesOf(blocks: readonly Block[]): Passage[] {
  const passages: Passage[] = [];
  let trail: { text: string; level: number }[] = [];
  /** The passage that may take the next block, and how much of it is not headings. */
  let open: { passage: Passage; bodyChars: number } | undefined;
  for (const block of blocks) {
    const { text: _, header, level, ...place } = block;
    const text = standalone(block);
    const last = open?.passage.place;
    const moved = !last || last.page !== place.page || last.slide !== place.slide || place.row !== undefined;
    if (last?.slide !== place.slide) trail = [];
    if (level) trail = trail.filter((heading) => heading.level < level);
    const room = level ? 1 : MIN_PASSAGE_CHARS;
    if (!open || moved || open.bodyChars >= room || open.passage.text.length > MAX_PASSAGE_CHARS) {
      open = { passage: { text, headings: "", place }, bodyChars: 0 };
      passages.push(open.passage);
    } else open.passage.text += `\n${text}`;
    if (level) trail.push({ text: text.slice(0, MAX_HEADING_CHARS).replace(/\p{Cs}/gu, ""), level });
    else open.bodyChars += text.length;
    open.passage.headings = place.sheet ?? trail.map((heading) => heading.text).join("\n");
  }
  return passages.flatMap((passage) => piecesOf(passage.text).map((text) => ({ ...passage, text })));
}
