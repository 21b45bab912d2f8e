/**
 * Scores a request against cards by ridge regression, fitted to the cards' own sentences. A search ranking
 * weighs a word by its rarity; this also learns whether the word tells the cards apart.
 */

import { termsOf } from "../../../documents/terms.ts";

const GRAM_LETTERS = 4;
/** A word has several pieces, which together would drown its stem. */
const GRAM_WEIGHT = 0.5;
const PENALTY = 0.5;
const PASSES = 12;

/** A card is a list of topics, such as its skills, and a topic is a list of sentences. */
type Card = readonly (readonly string[])[];
type Vector = { index: number; value: number }[];

/** Terms, pairs of them for phrasing, and pieces of words for misspellings and compounds. */
function featuresOf(text: string): Set<string> {
  const terms = termsOf(text);
  const features = new Set([...terms, ...terms.slice(1).map((term, index) => `${terms[index]} ${term}`)]);
  const folded = text.normalize("NFKC").toLowerCase();
  for (const word of folded.match(/[\p{L}\p{N}]+/gu) ?? []) {
    const padded = ` ${word} `;
    for (let at = 0; at + GRAM_LETTERS <= padded.length; at += 1) {
      features.add(`#${padded.slice(at, at + GRAM_LETTERS)}`);
    }
  }
  return features;
}

function dot(vector: Vector, weights: Float64Array): number {
  let sum = 0;
  for (const { index, value } of vector) sum += value * (weights[index] ?? 0);
  return sum;
}

/** Coordinate descent on the dual. It has no random part, so a replay routes as the first attempt did. */
function fit(samples: readonly { vector: Vector; target: number }[], size: number): Float64Array {
  const weights = new Float64Array(size);
  const duals = samples.map((sample) => ({ ...sample, dual: 0 }));
  for (let pass = 0; pass < PASSES; pass += 1) {
    for (const sample of duals) {
      const change = (sample.target - dot(sample.vector, weights) - PENALTY * sample.dual) / (1 + PENALTY);
      sample.dual += change;
      for (const { index, value } of sample.vector) weights[index] = (weights[index] ?? 0) + change * value;
    }
  }
  return weights;
}

/** Gives a score for each card: about 1 for one of its own sentences, and about 0 for an unrelated text. */
export function classifier(cards: readonly Card[]): (text: string) => number[] {
  const topics = cards.flat();
  const vocabulary = new Map<string, { index: number; topics: number }>();
  for (const topic of topics) {
    for (const feature of new Set(topic.flatMap((sentence) => [...featuresOf(sentence)]))) {
      const entry = vocabulary.get(feature) ?? { index: vocabulary.size, topics: 0 };
      vocabulary.set(feature, { ...entry, topics: entry.topics + 1 });
    }
  }

  function vectorOf(text: string): Vector {
    const vector = [...featuresOf(text)].flatMap((feature) => {
      const entry = vocabulary.get(feature);
      const weight = feature.startsWith("#") ? GRAM_WEIGHT : 1;
      return entry ? [{ index: entry.index, value: weight * Math.log(1 + topics.length / entry.topics) }] : [];
    });
    const length = Math.sqrt(vector.reduce((sum, { value }) => sum + value ** 2, 0));
    return vector.map(({ index, value }) => ({ index, value: value / length }));
  }

  const sentences = cards.flatMap((card, owner) => card.flat().map((text) => ({ owner, vector: vectorOf(text) })));
  const models = cards.map((_, card) => {
    const samples = sentences.map(({ owner, vector }) => ({ vector, target: owner === card ? 1 : 0 }));
    return fit(samples, vocabulary.size);
  });
  return (text) => {
    const vector = vectorOf(text);
    return models.map((weights) => dot(vector, weights));
  };
}
