/** What a section has in common with a question: words, pairs of words, and both again in its headings. */

import { indexTerms, termsOf } from "../terms.ts";
import { bm25, sum } from "./evidence.ts";
import type { Found, Ranking } from "./search.ts";

/** The score of each thing that matches, by a name that is the same in every section. */
export type Matches = Map<string, number>;

const PAIR = 1.5;
/** A word that says which file it is says little about which page. */
const NAMES_THE_FILE = 0.3;
/** These tell a model how to answer. Documents seldom hold them, so they would pass for rare and telling words. */
const INSTRUCTING = {
  share: 0.2,
  terms: new Set(
    indexTerms(`answer question response solution calculate compute extract round decimal place based using use utilize
      provided provide information following within primarily clearly outlined shown details data judgment address approach
      considering taking assume defined define then not like useful relevant only but no something ask best units two one`),
  ),
};

interface Matcher {
  weights: Matches;
  /** `length` is that of the section against the usual. */
  matches(section: Found & { passages: Found[] }, terms: string[], length: number): Matches;
}

export function matcherOf({ question, spelling, fits, ...ranking }: Ranking): Matcher {
  const weights = new Map(
    [...ranking.weights].map(([term, weight]) => [
      term,
      weight * (INSTRUCTING.terms.has(term) ? INSTRUCTING.share : 1),
    ]),
  );
  /** In either order and over short words, so that "statement of income" meets "income statement". */
  function pairsOf(terms: readonly string[]): string[] {
    const kept = terms.filter((term) => weights.has(term) || term.length > 3);
    return kept
      .slice(1)
      .flatMap((term, at) =>
        weights.has(term) && weights.has(kept[at] ?? "") ? [[kept[at], term].sort().join(" ")] : [],
      );
  }
  const meanWeightOf = (pair: string): number => sum(pair.split(" ").map((term) => weights.get(term) ?? 0)) / 2;
  const pairs = new Map(pairsOf(termsOf(question.text, spelling)).map((pair) => [pair, meanWeightOf(pair)]));

  return {
    weights,
    matches({ file, passages }, terms, length) {
      const matches = bm25(weights, terms, length);
      for (const [pair, score] of bm25(pairs, pairsOf(terms), length)) matches.set(pair, PAIR * score);
      for (const line of new Set(passages.flatMap(({ headings }) => headings.split("\n")))) {
        const heading = termsOf(line, spelling);
        const asked = heading.filter((term) => weights.has(term));
        for (const term of asked) {
          const score = ((weights.get(term) ?? 0) * asked.length) / heading.length;
          matches.set(`# ${term}`, Math.max(matches.get(`# ${term}`) ?? 0, score));
        }
        for (const pair of pairsOf(heading)) if (pairs.has(pair)) matches.set(`# ${pair}`, pairs.get(pair) ?? 0);
      }
      for (const term of fits.get(file)?.terms ?? []) {
        for (const [key, score] of matches) if (key.split(" ").includes(term)) matches.set(key, NAMES_THE_FILE * score);
        if (weights.has(term)) matches.set(term, NAMES_THE_FILE * (weights.get(term) ?? 0));
      }
      return matches;
    },
  };
}
