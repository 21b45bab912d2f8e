/** How well a question fits each file as a whole: by its name, its title, whom its opening is about, and its date. */

import { termsOf } from "../terms.ts";
import type { Postings } from "./postings.ts";
import { type Question, rarity } from "./question.ts";
import type { Held, Shelf } from "./shelf.ts";
import { isDated } from "./versions.ts";

export interface Fit {
  /** In units of what it takes to single out one file. */
  score: number;
  /** The question's terms that say which file it is, and so need not stand in a passage. */
  terms: Set<string>;
}

/** What a match counts for. That of a name is at least `nameAtLeast`, however common its word is in the texts. */
const SHARE = { nameAtLeast: 0.6, title: 0.7, opening: 0.3, date: 0.4, earlierDate: 0.12 };
const MAX_WORDS_RUN_TOGETHER = 3;

/** Runs of the question's words, each as a name would write it with no spaces. */
function runsOf({ text, spelling }: Question): { letters: string; terms: string[] }[] {
  const words = text.match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.flatMap((word, at) => {
    const runs = Array.from({ length: MAX_WORDS_RUN_TOGETHER - 1 }, (_, more) => words.slice(at, at + more + 2))
      .filter((run, more) => run.length === more + 2)
      .map((run) => ({ letters: ` ${run.join("").toLowerCase()} `, terms: termsOf(run.join(" "), spelling) }));
    // Capitals may be the start of a name, as in a company's short form.
    return /^\p{Lu}{3,}$/u.test(word)
      ? [...runs, { letters: ` ${word.toLowerCase()}`, terms: termsOf(word, spelling) }]
      : runs;
  });
}

export function fitsOf({ files }: Shelf, question: Question, { holders }: Postings): Map<Held, Fit> {
  const fits = new Map<Held, Fit>();
  function credit(some: readonly Held[], score: number, terms: readonly string[]): void {
    for (const file of some) {
      const fit = fits.get(file) ?? { score: 0, terms: new Set() };
      if (terms.length > 0 && terms.every((term) => fit.terms.has(term))) continue;
      fit.score += score;
      for (const term of terms) fit.terms.add(term);
      fits.set(file, fit);
    }
  }
  const among = (some: readonly Held[]): number => rarity(some.length, files.length + 1);
  /** A word that most files use says little of the one whose name happens to have it. */
  const spreadOf = (term: string): number => rarity(holders.get(term)?.size ?? files.length, files.length + 1);

  const dated = new Set(question.dates.map((date) => date.slice(0, 4)));
  for (const { term, share } of [...question.terms, ...question.codes.map((term) => ({ term, share: 1 }))]) {
    if (dated.has(term)) continue;
    const named = files.filter(({ terms }) => terms.name.has(term));
    const spread = spreadOf(term);
    credit(named, share * among(named) * (SHARE.nameAtLeast + (1 - SHARE.nameAtLeast) * spread), [term]);
    const titled = files.filter(({ terms }) => terms.title.has(term));
    credit(titled, share * spread * SHARE.title, [term]);
    // The index has already said which files have the word at all.
    const opened = [...(holders.get(term) ?? [])].filter(
      ({ terms }) => terms.opening.has(term) && !terms.name.has(term) && !terms.title.has(term),
    );
    credit(opened, share * spread * SHARE.opening, []);
  }
  for (const { letters, terms } of runsOf(question)) {
    const named = files.filter(({ runTogether }) => runTogether.includes(letters));
    credit(named, among(named), terms);
  }
  // A document can speak of the years before its own, so the latest that is asked for counts most.
  const credited = new Set<Held>();
  for (const [at, date] of question.dates.toSorted().reverse().entries()) {
    const ofDate = files.filter((file) => isDated(file, date) && !credited.has(file));
    const year = date.startsWith("-") ? [] : [date.slice(0, 4)];
    credit(ofDate, at === 0 ? SHARE.date : SHARE.earlierDate, year);
    for (const file of ofDate) credited.add(file);
  }
  return fits;
}
