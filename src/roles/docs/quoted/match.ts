/** Which of a question's key words a passage has. */

import type { Hit, Ranking } from "../../../documents/search/search.ts";
import { termsOf } from "../../../documents/terms.ts";
import { type KeyWord, keyWordsOf } from "../../wording/key-words.ts";

export interface Match {
  words: KeyWord[];
  /** Those that the passage has, and that say more than which file it is. */
  found: KeyWord[];
  /** Those that neither the passage nor its file's name has. */
  missing: KeyWord[];
  /** The file is one of rules or records, whose parts differ by a word. Any other is running prose. */
  isOfRules: boolean;
  /** "Bereavement leave" is not answered by a passage on another kind of leave. */
  lacksKind: boolean;
  lacksName: boolean;
  isHeld(word: KeyWord): boolean;
  namesFile(word: KeyWord): boolean;
}

const HEADINGS_OF_RULES = 3;

/** A Korean word keeps its first pair of letters, whatever its ending. */
export function isAmong({ terms }: KeyWord, has: (term: string) => boolean): boolean {
  return terms.filter(has).length * 2 > terms.length || (terms.length === 2 && has(terms[0] ?? ""));
}

export function matchOf({ file, headings, text, place }: Hit, { question, spelling, fits, postings }: Ranking): Match {
  const terms = new Set(termsOf(`${headings}\n${text}`, spelling));
  const isInPassage = (term: string): boolean => terms.has(term);
  const isInName = (term: string): boolean => fits.get(file)?.terms.has(term) ?? false;
  const isInFile = (term: string): boolean => postings.holders.get(term)?.has(file) ?? postings.common.includes(term);
  const isHeld = (word: KeyWord): boolean => isAmong(word, isInPassage);
  const namesFile = (word: KeyWord): boolean => isAmong(word, isInName);
  // 운송료 begins as 운송계약서 does, and still says more than the file's name.
  const saysMore = (word: KeyWord): boolean => word.terms.every(isInPassage) && !word.terms.every(isInName);

  const isOfRules = place.row !== undefined || (file.profile.headings ?? 0) >= HEADINGS_OF_RULES;
  const words = keyWordsOf(question);
  const found = words.filter((word) => isHeld(word) && (!(isOfRules && namesFile(word)) || saysMore(word)));
  const missing = words.filter((word) => !word.isOptional && !isHeld(word) && !namesFile(word));
  const lacksKind = missing.some((word) => (isOfRules && word.narrows) || (word.qualifies && isHeld(word.qualifies)));
  const lacksName = missing.some((word) => word.isExact && (isOfRules || !isAmong(word, isInFile)));
  return { words, found, missing, isOfRules, lacksKind, lacksName, isHeld, namesFile };
}
