/** Finds the files that a question fits, and then the passages. */

import type { DocumentIndex } from "../index/document-index.ts";
import type { StoredPassage } from "../index/entry.ts";
import { documentOf, sectionAt } from "../index/ids.ts";
import { type Weighing, wordEvidence } from "./evidence.ts";
import { type Fit, fitsOf } from "./fit.ts";
import { focusOn, highest, type Postings, postingsOf } from "./postings.ts";
import { chanceWeight, type Question, weightIn, weightsOf } from "./question.ts";
import { respelt } from "./respell.ts";
import type { Held, Shelf } from "./shelf.ts";
import { byCurrency } from "./versions.ts";

export interface Found extends StoredPassage {
  file: Held;
}

export interface Hit extends Found {
  /** From 1 up, the passage is taken to concern the question. */
  evidence: number;
  /** The part of that which rests on meaning, and not on words. */
  byMeaning: number;
}

export interface Meaning {
  model: string;
  vector: Float32Array;
  /** The similarity that a text like this one has to the question when they have nothing in common. */
  chance(text: string): number;
}

export interface Ranking extends Weighing {
  question: Question;
  shelf: Shelf;
  postings: Postings;
  fits: Map<Held, Fit>;
  /** The best first. */
  hits: Hit[];
}

export interface SearchOptions {
  meaning?: Meaning | undefined;
  /** Files that are looked into whatever their names, such as attachments. */
  meant?: readonly Held[];
}

const CANDIDATES = { byWords: 32, byMeaning: 24, inAFile: 6, files: 4 };
const ENOUGH_MEANING = 0.5;
const FUSION_POWER = 8;

export function withFiles(shelf: Shelf, passages: readonly StoredPassage[]): Found[] {
  return passages.flatMap((passage) => {
    const file = shelf.fileOf(passage.id);
    return file ? [{ ...passage, file }] : [];
  });
}

/** The stronger of the two, and a little more when both are strong. They share their mistakes, so they do not add up. */
function fused(words: number, meaning: number): number {
  return (words ** FUSION_POWER + meaning ** FUSION_POWER) ** (1 / FUSION_POWER);
}

/** The passages that hold the greatest weight of the question, in all files and in each of `focus`. */
function candidatesOf({ shelf, postings, fits, weights }: Omit<Ranking, "hits">, focus: readonly Held[]): number[] {
  const named = new Map([...fits].map(([file, { terms }]) => [file, weightIn(weights, terms)]));
  const scores = new Map(focus.map((file) => [sectionAt(file.id, 1), named.get(file) ?? 0]));
  for (const [term, ids] of postings.ids) {
    const weight = weights.get(term) ?? 1;
    for (const id of ids) {
      const file = shelf.fileOf(id);
      if (file && !fits.get(file)?.terms.has(term)) scores.set(id, (scores.get(id) ?? named.get(file) ?? 0) + weight);
    }
  }
  const within = new Map(focus.map(({ id }) => [id, new Map<number, number>()]));
  if (within.size > 0) for (const [id, score] of scores) within.get(documentOf(id))?.set(id, score);
  return [
    ...highest(scores, CANDIDATES.byWords),
    ...[...within.values()].flatMap((own) => highest(own, CANDIDATES.inAFile)),
  ];
}

async function rank(
  index: DocumentIndex,
  shelf: Shelf,
  question: Question,
  { meaning, meant = [] }: SearchOptions,
): Promise<Ranking> {
  const { terms, codes, spelling } = question;
  const documents = shelf.files.map(({ id }) => id);
  const [postings, near] = await Promise.all([
    postingsOf(index, shelf, shelf.size > 0 ? [...terms.map(({ term }) => term), ...codes] : []),
    meaning ? index.vectors.nearest(documents, meaning.model, meaning.vector, CANDIDATES.byMeaning) : [],
  ]);
  const weights = weightsOf(terms, postings.frequencies, shelf.size);
  const fits = fitsOf(shelf, question, postings);
  const fitting = highest(
    [...fits].map(([file, { score }]) => [file, score]),
    CANDIDATES.files,
  );
  const focus = [...new Set([...meant.slice(0, CANDIDATES.files), ...fitting])];
  await focusOn(index, postings, focus);

  const ranking = { question, shelf, postings, fits, weights, spelling };
  const ids = new Set([...candidatesOf(ranking, focus), ...near.map(({ id }) => id)]);
  const passages = withFiles(shelf, await index.passagesAt([...ids]));
  const chance = chanceWeight(weights, postings.frequencies, shelf.size);
  const byWords = wordEvidence(passages, ({ file }) => fits.get(file)?.terms ?? [], ranking, chance);
  const similarities = new Map(near.map(({ id, similarity }) => [id, similarity]));
  // To an embedding, one invoice's number is much like the next. So where one is asked for, only words count.
  const identifies =
    codes.length > 0 || terms.some(({ term }) => /^\d{3,}$/.test(term) && !question.dates.includes(term));
  const hits = passages.map((passage, at): Hit => {
    const floor = meaning?.chance(passage.text) ?? 0;
    const closeness = ((similarities.get(passage.id) || 0) - floor) / (1 - floor) || 0;
    const byMeaning = identifies ? 0 : Math.max(0, closeness) / ENOUGH_MEANING;
    const exact = codes.filter((code) => postings.ids.get(code)?.includes(passage.id)).length;
    return { ...passage, byMeaning, evidence: fused(byWords[at] ?? 0, byMeaning) + exact };
  });
  hits.sort(
    (a, b) =>
      b.evidence - a.evidence ||
      byCurrency(a.file, b.file) ||
      a.file.name.localeCompare(b.file.name, "en") ||
      a.id - b.id,
  );
  return { ...ranking, hits };
}

export async function search(
  index: DocumentIndex,
  shelf: Shelf,
  question: Question,
  options: SearchOptions = {},
): Promise<Ranking> {
  const ranking = await rank(index, shelf, question, options);
  const texts = ranking.hits.map(({ headings, text }) => `${headings}\n${text}`);
  const asWritten = respelt(question, texts);
  return asWritten ? rank(index, shelf, asWritten, options) : ranking;
}
