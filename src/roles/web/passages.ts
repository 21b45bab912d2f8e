import { termsOf } from "../../documents/terms.ts";

const MAX_PASSAGE_CHARS = 400;

const FILLER = new Set(
  termsOf(
    "a an the is are was were be do does did of in on at to for by with and or about what which who when where why how many much can i me my we you it tell please " +
      "무엇 뭐야 뭔가 누구 언제 어디 어떻 어떤 얼마 며칠 알려 대해 대한 몇 왜 줘 주세",
  ),
);

const sentences = new Intl.Segmenter("und", { granularity: "sentence" });

/** The share of the query's words that a text has, from 0 to 1. */
export function coverage(query: string, text: string): number {
  // Korean inflects at the end, so a word's first pair of syllables stands for it.
  const words = query
    .split(/\s+/)
    .flatMap((word) => termsOf(word).slice(0, /^\p{sc=Hangul}/u.test(word) ? 1 : undefined));
  const wanted = [...new Set(words)].filter((term) => !FILLER.has(term));
  const present = new Set(termsOf(text));
  return wanted.length === 0 ? 1 : wanted.filter((term) => present.has(term)).length / wanted.length;
}

/** Whole sentences, packed into pieces that are short enough to quote. */
function passagesOf(paragraph: string): string[] {
  const passages: string[] = [];
  // The segmenter's time grows with the square of its input.
  for (const part of paragraph.replace(/\s+/g, " ").match(/.{1,4000}(?: |$)|.{1,4000}/gu) ?? []) {
    for (const { segment } of sentences.segment(part)) {
      for (const piece of segment.match(/.{1,399}(?: |$)|.{1,200}/gu) ?? []) {
        const last = passages.at(-1);
        if (last !== undefined && last.length + piece.length <= MAX_PASSAGE_CHARS)
          passages[passages.length - 1] = last + piece;
        else passages.push(piece);
      }
    }
  }
  return passages.map((passage) => passage.trim());
}

/** Best first; of equals, the earlier. */
export function bestPassages(query: string, paragraphs: readonly string[], count: number): string[] {
  return paragraphs
    .flatMap(passagesOf)
    .map((text) => ({ text, score: coverage(query, text) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, count)
    .map(({ text }) => text);
}
