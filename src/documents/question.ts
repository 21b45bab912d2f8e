import { withoutQuestionWords } from "./question-words.ts";
import { termsOf } from "./terms.ts";

/** A pasted page is searched by its beginning. */
export const MAX_QUESTION_CHARS = 2000;
const MAX_TERMS = 96;

/** A few passages cannot show which words are rare, so they are counted as part of a few more. */
const UNSEEN_PASSAGES = 20;
/** A word that no passage holds may be the asker's own way of putting it. */
const UNKNOWN_WORD = 0.7;
/** A pair that spans two words, or holds a Korean ending, says less; one that no passage holds says next to nothing. */
const SEAM = { known: 0.5, unknown: 0.1 };

const PAIRED = /^[\p{sc=Hangul}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\p{L}\./u;
const segmenter = new Intl.Segmenter("und", { granularity: "word" });

export interface QuestionTerm {
  term: string;
  /** Below 1 for the overlapping pairs of one word, which are not separate evidence. */
  share: number;
  isSeam: boolean;
}

export function questionTerms(question: string): QuestionTerm[] {
  const text = withoutQuestionWords(question.slice(0, MAX_QUESTION_CHARS));
  const shares = new Map<string, number>();
  const inWords = new Set<string>();
  for (const { segment } of segmenter.segment(text)) {
    const pairs = termsOf(segment).filter((term) => PAIRED.test(term));
    for (const pair of pairs) shares.set(pair, 1 / Math.sqrt(pairs.length));
    const hasEnding = pairs.length > 1 && /\p{sc=Hangul}/u.test(segment);
    for (const pair of hasEnding ? pairs.slice(0, -1) : pairs) inWords.add(pair);
  }
  return [...new Set(termsOf(text))].slice(0, MAX_TERMS).map((term) => ({
    term,
    share: shares.get(term) ?? 1,
    isSeam: PAIRED.test(term) && !inWords.has(term),
  }));
}

/** Each term's weight, in units of what it takes to single out one passage. */
export function weightsOf(terms: QuestionTerm[], frequencies: number[], passages: number): Map<string, number> {
  const total = passages + UNSEEN_PASSAGES;
  return new Map(
    terms.map(({ term, share, isSeam }, at) => {
      const holding = frequencies[at] ?? 0;
      const rarity = Math.log((total + 1) / (holding + 0.5)) / Math.log(total + 1);
      const seam = holding > 0 ? SEAM.known : SEAM.unknown;
      return [term, rarity * share * (isSeam ? seam : 1) * (holding > 0 ? 1 : UNKNOWN_WORD)];
    }),
  );
}

/** The weight that a passage picked at random would hold. It is large where a language's terms are common ones. */
export function chanceWeight(weights: ReadonlyMap<string, number>, frequencies: number[], passages: number): number {
  const held = [...weights.values()].reduce((sum, weight, at) => sum + weight * (frequencies[at] ?? 0), 0);
  return held / (passages + UNSEEN_PASSAGES);
}

/** The summed weight of the question's terms that are among `terms`. */
export function weightIn(weights: ReadonlyMap<string, number>, terms: Iterable<string>): number {
  let sum = 0;
  for (const term of new Set(terms)) sum += weights.get(term) ?? 0;
  return sum;
}
