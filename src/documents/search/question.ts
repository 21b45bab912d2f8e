import { datesIn } from "../dates.ts";
import { codesOf, type Spelling, termsOf, writtenCodes } from "../terms.ts";
import { isEnglishSpelt, withoutQuestionWords } from "./question-words.ts";

/** A pasted page is searched by its beginning. */
const MAX_QUESTION_CHARS = 2000;
const MAX_TERMS = 96;

/** A few passages cannot show which words are rare, so they are counted as part of a few more. */
const UNSEEN_PASSAGES = 20;
/** A word that no passage holds may be the asker's own way of putting it. */
const UNKNOWN_WORD = 0.7;
/** A pair that spans two words, or holds a Korean ending, says less; one that no passage holds says next to nothing. */
const SEAM = { known: 0.5, unknown: 0.1 };
/** What a word of the conversation's earlier question counts for. */
const CARRIED_OVER = 0.5;

const PAIRED = /^[\p{sc=Hangul}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\p{L}\./u;
const segmenter = new Intl.Segmenter("und", { granularity: "word" });

export interface QuestionTerm {
  term: string;
  /** Below 1 for the overlapping pairs of one word, which are not separate evidence. */
  share: number;
  isSeam: boolean;
}

export interface Question {
  text: string;
  /** With what it goes on from. */
  whole: string;
  spelling: Spelling;
  terms: QuestionTerm[];
  /** Identifiers, as `codesOf` gives them. */
  codes: string[];
  dates: string[];
  /** Its text without those dates. */
  undated: string;
}

export function questionTerms(question: string, spelling: Spelling = "any"): QuestionTerm[] {
  const text = withoutQuestionWords(question.slice(0, MAX_QUESTION_CHARS));
  const shares = new Map<string, number>();
  const inWords = new Set<string>();
  for (const { segment } of segmenter.segment(text)) {
    const pairs = termsOf(segment).filter((term) => PAIRED.test(term));
    for (const pair of pairs) shares.set(pair, 1 / Math.sqrt(pairs.length));
    const hasEnding = pairs.length > 1 && /\p{sc=Hangul}/u.test(segment);
    for (const pair of hasEnding ? pairs.slice(0, -1) : pairs) inWords.add(pair);
  }
  return [...new Set(termsOf(text, spelling))].slice(0, MAX_TERMS).map((term) => ({
    term,
    share: shares.get(term) ?? 1,
    isSeam: PAIRED.test(term) && !inWords.has(term),
  }));
}

/** `earlier` is what the conversation asked before, where this question goes on from it. */
export function questionOf(asked: string, earlier = ""): Question {
  // Documents spell a fiscal year in many ways, most of which have the year itself.
  const text = asked
    .slice(0, MAX_QUESTION_CHARS)
    .normalize()
    .replace(/\bFY ?'?(?:(19|20))?(\d\d)(?!\d)/gi, (_, century = "20", year) => `${century}${year}`);
  const spelling = isEnglishSpelt(text) ? "english" : "any";
  const terms = questionTerms(text, spelling);
  const carried = questionTerms(earlier, spelling)
    .filter(({ term }) => !terms.some((own) => own.term === term))
    .map((term) => ({ ...term, share: term.share * CARRIED_OVER }));
  // The 2024 of INV-2024-0173 is no year.
  const codes = writtenCodes(text)
    .filter((code) => /\d|^[a-z]{1,4}-/i.test(datesIn(code).rest))
    .slice(0, MAX_TERMS);
  const { dates, rest } = datesIn(codes.reduce((left, code) => left.replace(code, "\0"), text));
  const inOrder = codes.values();
  const undated = rest.replaceAll("\0", () => inOrder.next().value ?? "");
  return {
    text,
    whole: `${earlier.slice(0, MAX_QUESTION_CHARS)}\n${text}`.trim(),
    spelling,
    terms: [...terms, ...carried].slice(0, MAX_TERMS),
    codes: [...new Set(codes.flatMap(codesOf))],
    undated,
    dates,
  };
}

/** How telling a term is that `holding` of `total` have. It is about 1 for a term that singles one out. */
export function rarity(holding: number, total: number): number {
  return Math.log((total + 1) / (holding + 0.5)) / Math.log(total + 1);
}

/** Each term's weight, in units of what it takes to single out one passage. */
export function weightsOf(
  terms: QuestionTerm[],
  frequencies: ReadonlyMap<string, number>,
  passages: number,
): Map<string, number> {
  return new Map(
    terms.map(({ term, share, isSeam }) => {
      const holding = frequencies.get(term) ?? 0;
      const seam = holding > 0 ? SEAM.known : SEAM.unknown;
      return [
        term,
        rarity(holding, passages + UNSEEN_PASSAGES) * share * (isSeam ? seam : 1) * (holding > 0 ? 1 : UNKNOWN_WORD),
      ];
    }),
  );
}

/** The weight that a passage picked at random would hold. It is large where a language's terms are common ones. */
export function chanceWeight(
  weights: ReadonlyMap<string, number>,
  frequencies: ReadonlyMap<string, number>,
  passages: number,
): number {
  const held = [...weights].reduce((sum, [term, weight]) => sum + weight * (frequencies.get(term) ?? 0), 0);
  return held / (passages + UNSEEN_PASSAGES);
}

/** The summed weight of the question's terms that are among `terms`. */
export function weightIn(weights: ReadonlyMap<string, number>, terms: Iterable<string>): number {
  let sum = 0;
  for (const term of new Set(terms)) sum += weights.get(term) ?? 0;
  return sum;
}
