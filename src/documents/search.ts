/** Ranks passages, and says how far each can be trusted to concern the question. */

import type { DocumentIndex, Scope, StoredPassage } from "./index/document-index.ts";
import { contextOf } from "./indexing.ts";
import { chanceWeight, questionTerms, weightIn, weightsOf } from "./question.ts";
import { sentencesOf } from "./sentences.ts";
import { termsOf } from "./terms.ts";

export interface Hit extends StoredPassage {
  /** From 1 up, the passage is taken to answer the question. */
  evidence: number;
}

export interface Meaning {
  model: string;
  vector: Float32Array;
  /** The similarity that a text like this one has to the question when they have nothing in common. */
  chance(text: string): number;
}

export interface Ranking {
  hits: Hit[];
  weights: Map<string, number>;
}

const CANDIDATES = 24;
/** Candidates come from the rarest terms, up to this many passages, which bounds a question's cost. */
const MAX_POSTINGS = 5000;
const BM25 = { k1: 1.2, b: 0.75 };
const MAX_SENTENCE_CHARS = 400;
const LENGTH_POWER = 0.4;
const FUSION_POWER = 8;

/** What words alone, and meaning alone, must reach. docs/documents.md says how these were chosen. */
const ENOUGH = { words: 0.72, meaning: 0.5 };

function rarest(weights: Map<string, number>, frequencies: number[]): Map<string, number> {
  const known = [...weights]
    .map((entry, at) => ({ entry, holding: frequencies[at] ?? 0 }))
    .filter(({ holding }) => holding > 0);
  let postings = 0;
  const chosen = known
    .sort((a, b) => a.holding - b.holding)
    .filter(({ holding }, at) => {
      postings += holding;
      return at < 2 || postings <= MAX_POSTINGS;
    });
  return new Map(chosen.map(({ entry }) => entry));
}

/**
 * The mean of a passage's BM25 and of its best sentence's match, less what chance gives, as a share of the
 * question's weight. A long question needs a smaller share than a short one, which one rare word can meet.
 */
function wordEvidence(passages: StoredPassage[], weights: Map<string, number>, chance: number): number[] {
  const whole = weightIn(weights, weights.keys());
  if (whole === 0) return passages.map(() => 0);
  const analysed = passages.map((passage) => {
    const context = termsOf(contextOf(passage.file, passage));
    const spans = sentencesOf(passage.text, MAX_SENTENCE_CHARS);
    const sentences = spans.map(({ start, end }) => termsOf(passage.text.slice(start, end)));
    return { context, sentences, terms: [...context, ...sentences.flat()] };
  });
  const meanLength = analysed.reduce((sum, { terms }) => sum + terms.length, 0) / analysed.length || 1;
  return analysed.map(({ context, sentences, terms }) => {
    const counts = new Map<string, number>();
    for (const term of terms) if (weights.has(term)) counts.set(term, (counts.get(term) ?? 0) + 1);
    const damping = BM25.k1 * (1 - BM25.b + (BM25.b * terms.length) / meanLength);
    let bm25 = 0;
    for (const [term, count] of counts) bm25 += ((weights.get(term) ?? 0) * count * (BM25.k1 + 1)) / (count + damping);
    // A heading speaks for each sentence below it, but less surely than the sentence's own words.
    const sentence = Math.max(
      0,
      ...sentences.map((own) => (weightIn(weights, own) + weightIn(weights, [...own, ...context])) / 2),
    );
    const share = Math.max(0, (bm25 + sentence) / 2 - chance) / whole;
    const evidence = (share * Math.max(whole, 1) ** LENGTH_POWER) / ENOUGH.words;
    return counts.size === weights.size ? Math.max(evidence, 1 + evidence / 100) : evidence;
  });
}

/** The stronger of the two, and a little more when both are strong. They share their mistakes, so they do not add up. */
function fused(words: number, meaning: number): number {
  return (words ** FUSION_POWER + meaning ** FUSION_POWER) ** (1 / FUSION_POWER);
}

export async function search(
  index: DocumentIndex,
  scopes: readonly Scope[],
  question: string,
  meaning?: Meaning,
): Promise<Ranking> {
  const terms = questionTerms(question);
  const [size, frequencies, near] = await Promise.all([
    index.size(scopes),
    index.frequencies(
      scopes,
      terms.map(({ term }) => term),
    ),
    meaning ? index.nearest(scopes, meaning.model, meaning.vector, CANDIDATES) : [],
  ]);
  const weights = weightsOf(terms, frequencies, size);
  const matching = await index.matching(scopes, rarest(weights, frequencies), CANDIDATES);
  const passages = [...new Map([...matching, ...near].map((passage) => [passage.id, passage])).values()];
  const similarities = new Map(near.map(({ id, similarity }) => [id, similarity]));
  const byWords = wordEvidence(passages, weights, chanceWeight(weights, frequencies, size));
  const hits = passages.map((passage, at) => {
    const words = byWords[at] ?? 0;
    if (!meaning) return { ...passage, evidence: words };
    const floor = meaning.chance(passage.text);
    const closeness = ((similarities.get(passage.id) || 0) - floor) / (1 - floor) || 0;
    return { ...passage, evidence: fused(words, Math.max(0, closeness) / ENOUGH.meaning) };
  });
  hits.sort((a, b) => b.evidence - a.evidence || a.file.localeCompare(b.file, "en") || a.id - b.id);
  return { hits, weights };
}
