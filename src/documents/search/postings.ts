/** Where a question's terms are, among the documents that the asker may see. */

import type { DocumentIndex } from "../index/document-index.ts";
import type { Held, Shelf } from "./shelf.ts";

export interface Postings {
  /** How many passages hold each term. A file's name counts as one. */
  frequencies: Map<string, number>;
  /** The ids of those passages. For a common term, only those in the files that `focusOn` was given. */
  ids: Map<string, number[]>;
  /** The files that hold each term but the common ones. */
  holders: Map<string, Set<Held>>;
  common: string[];
}

/** Whole lists are read for the rarest terms, up to this many ids, which bounds a question's cost. */
const MAX_POSTINGS = 60_000;
const MAX_POSTINGS_IN_A_FILE = 5000;

export async function postingsOf(index: DocumentIndex, shelf: Shelf, terms: string[]): Promise<Postings> {
  const counts = await index.frequencies(shelf.scopes, terms);
  const frequencies = new Map(terms.map((term, at) => [term, Math.min(counts[at] ?? 0, shelf.size)]));
  let total = 0;
  const rare = terms
    .map((term, at) => ({ term, count: counts[at] ?? 0 }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => a.count - b.count)
    .filter(({ count }, at) => {
      total += count;
      return at === 0 || total <= MAX_POSTINGS;
    })
    .map(({ term }) => term);
  const lists = await index.postings(shelf.scopes, rare, MAX_POSTINGS);
  const ids = new Map<string, number[]>();
  const holders = new Map<string, Set<Held>>();
  for (const [at, term] of rare.entries()) {
    const files = new Set<Held>();
    const isSeen = (id: number): boolean => {
      const file = shelf.fileOf(id);
      return file !== undefined && files.add(file).size > 0;
    };
    ids.set(term, lists[at]?.filter(isSeen) ?? []);
    holders.set(term, files);
  }
  const common = terms.filter((term) => frequencies.get(term) && !ids.has(term));
  for (const term of terms) {
    const naming = shelf.files.filter((file) => file.terms.name.has(term)).length;
    frequencies.set(term, Math.max(naming, ids.get(term)?.length ?? frequencies.get(term) ?? 0));
  }
  return { frequencies, ids, holders, common };
}

/** Adds where the common terms are in these files. */
export async function focusOn(index: DocumentIndex, { ids, common }: Postings, files: readonly Held[]): Promise<void> {
  if (common.length === 0) return;
  for (const { id, scope } of files) {
    const lists = await index.postings([scope], common, MAX_POSTINGS_IN_A_FILE, id);
    for (const [at, term] of common.entries()) ids.set(term, [...(ids.get(term) ?? []), ...(lists[at] ?? [])]);
  }
}

/** The keys of the highest scores, the highest first. */
export function highest<Key>(scores: Iterable<[Key, number]>, count: number): Key[] {
  const best: [Key, number][] = [];
  for (const entry of scores) {
    if (best.length === count && entry[1] <= (best.at(-1)?.[1] ?? 0)) continue;
    best.splice(best.findLastIndex(([, score]) => score >= entry[1]) + 1, 0, entry);
    best.length = Math.min(best.length, count);
  }
  return best.map(([key]) => key);
}
