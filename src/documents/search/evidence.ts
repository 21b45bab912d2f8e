/** How far a passage can be trusted to concern a question, by its words. */

import type { StoredPassage } from "../index/entry.ts";
import { sentencesOf } from "../sentences.ts";
import { statementsOf } from "../table-text.ts";
import { type Spelling, termsOf } from "../terms.ts";
import { weightIn } from "./question.ts";

export interface Weighing {
  weights: ReadonlyMap<string, number>;
  spelling: Spelling;
}

const BM25 = { k1: 1.2, b: 0.75 };
const MAX_SENTENCE_CHARS = 400;
const LENGTH_POWER = 0.4;
/** What a passage must reach. docs/documents.md says how it was chosen. */
const ENOUGH = 0.72;

/** `lengthRatio` is that of the text to the usual. */
export function bm25(weights: Weighing["weights"], terms: readonly string[], lengthRatio: number): Map<string, number> {
  const counts = new Map<string, number>();
  for (const term of terms) if (weights.has(term)) counts.set(term, (counts.get(term) ?? 0) + 1);
  const damping = BM25.k1 * (1 - BM25.b + BM25.b * lengthRatio);
  return new Map(
    [...counts].map(([term, count]) => [term, ((weights.get(term) ?? 0) * count * (BM25.k1 + 1)) / (count + damping)]),
  );
}

/** A passage's sentences, and the rows of its tables. */
export function sentencesIn(passage: string): string[] {
  return statementsOf(passage).flatMap(({ text, isRow }) =>
    isRow ? [text] : sentencesOf(text, MAX_SENTENCE_CHARS).map(({ start, end }) => text.slice(start, end)),
  );
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/**
 * The mean of a passage's BM25 and of its best sentence's match, less what chance gives, as a share of the
 * question's weight. A long question needs a smaller share than a short one, which one rare word can meet.
 * `aboutOf` gives the terms that hold for a passage's whole file.
 */
export function wordEvidence<Found extends StoredPassage>(
  passages: readonly Found[],
  aboutOf: (passage: Found) => Iterable<string>,
  { weights, spelling }: Weighing,
  chance: number,
): number[] {
  const whole = sum(weights.values());
  if (whole === 0) return passages.map(() => 0);
  const analysed = passages.map((passage) => {
    const context = [...aboutOf(passage), ...termsOf(passage.headings, spelling)];
    const sentences = passage.place.row ? [passage.text] : sentencesIn(passage.text);
    const terms = [...context, ...termsOf(passage.text, spelling)];
    return { context, sentences: sentences.map((sentence) => termsOf(sentence, spelling)), terms };
  });
  const meanLength = sum(analysed.map(({ terms }) => terms.length)) / analysed.length || 1;
  return analysed.map(({ context, sentences, terms }) => {
    const scores = bm25(weights, terms, terms.length / meanLength);
    // A heading speaks for each sentence below it, but less surely than the sentence's own words.
    const sentence = Math.max(
      0,
      ...sentences.map((own) => (weightIn(weights, own) + weightIn(weights, [...own, ...context])) / 2),
    );
    const share = Math.max(0, (sum(scores.values()) + sentence) / 2 - chance) / whole;
    const evidence = (share * Math.max(whole, 1) ** LENGTH_POWER) / ENOUGH;
    return scores.size === weights.size ? Math.max(evidence, 1 + evidence / 100) : evidence;
  });
}
