/** Ranks the whole pages and sections that a model is shown. */

import type { DocumentIndex } from "../index/document-index.ts";
import { sectionOf } from "../index/ids.ts";
import { joined } from "../passages.ts";
import { termsOf } from "../terms.ts";
import { sum } from "./evidence.ts";
import { highest } from "./postings.ts";
import { type Found, type Ranking, withFiles } from "./search.ts";
import { type Matches, matcherOf } from "./section-matches.ts";
import type { Held } from "./shelf.ts";

/** A section as one text, under the id of its first passage. */
export interface Section extends Found {
  passages: Found[];
}

type Scored = { section: Section; matches: Matches; factor: number };

const CANDIDATES = 80;
/** How fast a file's sections fall behind those of the file that the question fits best. */
const FIT_SHARPNESS = 3;
const FILE_FACTOR = { meant: 1.5, notInForce: 0.6 };
/** A question with a figure in it, such as a year, is more often answered by a page of figures. */
const FIGURES_FACTOR = 2;
/** Of two equal matches the shorter leaves more room. */
const BREVITY_POWER = 0.25;
/** What a match counts for each time that a section ahead has it too, so that every part of a request gets a turn. */
const REPEATED_MATCH = 0.9;
/** A section that meaning alone finds gains up to this share of the best match by words. */
const MEANING_SHARE = 0.5;

/** Passages in reading order, as sections. A sheet's rows stay apart, since each is cited by its number. */
export function asSections(passages: readonly Found[]): Section[] {
  const groups = new Map<number, Found[]>();
  for (const passage of passages) {
    const key = passage.place.row === undefined ? sectionOf(passage.id) : passage.id;
    groups.set(key, [...(groups.get(key) ?? []), passage]);
  }
  return [...groups.values()].flatMap((group) =>
    group[0] ? [{ ...group[0], text: joined(group), passages: group }] : [],
  );
}

/** The sections that hold most of the question, by the index alone. */
function candidatesOf(
  { shelf, postings, fits, hits }: Ranking,
  weights: Matches,
  fitOf: (file: Held) => number,
): number[] {
  const scores = new Map<number, number>();
  for (const [term, ids] of postings.ids) {
    for (const id of new Set(ids.map(sectionOf))) {
      const file = shelf.fileOf(id);
      if (file && !fits.get(file)?.terms.has(term))
        scores.set(id, (scores.get(id) ?? 0) + (weights.get(term) ?? 1) * fitOf(file));
    }
  }
  return [...new Set([...hits.map(({ id }) => sectionOf(id)), ...highest(scores, CANDIDATES)])];
}

/** The best first, where a match counts for less each time that a section ahead has it too. */
function inTurn(scored: Scored[]): Section[] {
  const order: Section[] = [];
  const times = new Map<string, number>();
  const worthOf = ({ matches, factor }: Scored): number =>
    factor * sum([...matches].map(([key, score]) => score * REPEATED_MATCH ** (times.get(key) ?? 0)));
  const worthiest = (among: Iterable<Scored>, count: number): Scored[] =>
    highest(new Map([...among].map((one) => [one, worthOf(one)])), count);
  const left = new Set(worthiest(scored, 2 * CANDIDATES));
  while (order.length < CANDIDATES) {
    const [next] = worthiest(left, 1);
    if (!next || worthOf(next) === 0) break;
    left.delete(next);
    order.push(next.section);
    for (const key of next.matches.keys()) times.set(key, (times.get(key) ?? 0) + 1);
  }
  return order;
}

/** The best first. `meant` are files that the asker attached or named. */
export async function rankSections(index: DocumentIndex, ranking: Ranking, meant: readonly Held[]): Promise<Section[]> {
  const { shelf, fits, spelling, hits, question, postings } = ranking;
  const bestFit = [...fits.values()].reduce((best, { score }) => Math.max(best, score), 0);
  const fitOf = (file: Held): number =>
    meant.includes(file) ? FILE_FACTOR.meant : Math.exp(FIT_SHARPNESS * ((fits.get(file)?.score ?? 0) - bestFit));
  const matcher = matcherOf(ranking);
  const passages = await index.passagesAt(candidatesOf(ranking, matcher.weights, fitOf), true);
  const sections = asSections(withFiles(shelf, passages)).map((section) => ({
    section,
    terms: termsOf(section.text, spelling),
  }));
  const meanLength = sum(sections.map(({ terms }) => terms.length)) / sections.length || 1;
  const isInForce = (file: Held): boolean => shelf.isMeantVersion(file, question.text);
  const outOfForce = new Set(
    [...new Set(sections.map(({ section }) => section.file))].filter((file) => !isInForce(file)),
  );
  const identified = new Set(question.codes.flatMap((code) => postings.ids.get(code) ?? []));

  const scored = sections.map(({ section, terms }): Scored => {
    const length = Math.max(terms.length, 1) / meanLength;
    const figures = /\d/.test(question.text)
      ? terms.filter((term) => /^\d/.test(term)).length / (terms.length || 1)
      : 0;
    const standing = fitOf(section.file) * (outOfForce.has(section.file) ? FILE_FACTOR.notInForce : 1);
    const factor = (standing * (1 + FIGURES_FACTOR * figures)) / Math.max(length, 0.2) ** BREVITY_POWER;
    return { section, matches: matcher.matches(section, terms, length), factor };
  });
  const top = scored.reduce((best, { matches }) => Math.max(best, sum(matches.values())), 1);
  const meaning = new Map(hits.map(({ id, byMeaning }) => [id, byMeaning]));
  for (const { section, matches } of scored) {
    const closeness = Math.max(...section.passages.map(({ id }) => meaning.get(id) ?? 0));
    if (closeness > 0) matches.set(`meaning ${section.id}`, MEANING_SHARE * top * Math.min(closeness, 1));
    if (section.passages.some(({ id }) => identified.has(id))) matches.set(`identifier ${section.id}`, top);
  }
  return inTurn(scored);
}
