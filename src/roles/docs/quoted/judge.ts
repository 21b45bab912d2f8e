/** Whether a passage answers a question, or only concerns it. A wrong answer is worse than none. */

import { datesIn, wholeMonthsIn } from "../../../documents/dates.ts";
import { sentencesIn } from "../../../documents/search/evidence.ts";
import { questionOf } from "../../../documents/search/question.ts";
import { quoteOf, rowQuote } from "../../../documents/search/quote.ts";
import type { Found, Hit, Ranking } from "../../../documents/search/search.ts";
import type { Held } from "../../../documents/search/shelf.ts";
import { isDated } from "../../../documents/search/versions.ts";
import { statementsOf } from "../../../documents/table-text.ts";
import { termsOf } from "../../../documents/terms.ts";
import { hasWantedKind, type KeyWord, keyWordsOf, saysHowOften } from "../../wording/key-words.ts";

export interface Quotation extends Found {
  quote: string;
}

export interface Judged extends Hit, Quotation {
  /** The question's key words that neither the passage nor its file's name has. */
  missing: number;
  /** It is from a file of rules or records, whose parts differ by a word. */
  isOfRules: boolean;
  isAnswer: boolean;
}

/** What a passage that has every key word must reach. One that lacks any must reach 1. */
const ENOUGH_IF_COMPLETE = 0.5;
/** With this many headings, a file is one of rules or records, in which each word of a question counts. */
const HEADINGS_OF_RULES = 3;
/** In a file this short, to name the file is to name the passage. */
const PASSAGES_OF_A_NOTE = 2;

/** A Korean word keeps its first pair of letters, whatever its ending. */
function isAmong({ terms }: KeyWord, has: (term: string) => boolean): boolean {
  return terms.filter(has).length * 2 > terms.length || (terms.length === 2 && has(terms[0] ?? ""));
}

function hasDates({ file, headings, text }: Hit, asked: readonly string[]): boolean {
  const stated = datesIn(`${headings}\n${text}`).dates;
  const monthOf = (date: string): string => date.slice(date.indexOf("-"));
  const agrees = (a: string, b: string): boolean =>
    a.startsWith("-") || b.startsWith("-") ? monthOf(a).slice(0, 3) === monthOf(b).slice(0, 3) : a.startsWith(b);
  return asked.every((date) => isDated(file, date) || stated.some((one) => agrees(one, date)));
}

/** December's minutes give November's figures, so a file's date does not speak for a passage that names its own month. */
function isOfAnotherMonth(quote: string, question: string): boolean {
  const asked = wholeMonthsIn(question);
  const stated = datesIn(quote).dates;
  const isStated = (month: string): boolean => stated.some((date) => date.replace(/^\d{4}/, "").startsWith(month));
  return asked.length > 0 && wholeMonthsIn(quote).length > 0 && !asked.some(isStated);
}

function hasCodes({ file, headings, text }: Hit, codes: readonly string[]): boolean {
  const written = `${headings}\n${text}`.normalize("NFKC");
  const spelt = (code: string): RegExp =>
    new RegExp(`(?<![a-z\\d])${[...code.slice(1)].join("[-_/ ]?")}(?![a-z\\d])`, "i");
  return codes.every((code) => file.terms.name.has(code) || file.terms.opening.has(code) || spelt(code).test(written));
}

/** "On call pay" is not answered by a passage that has "call" in one sentence and "pay" in another. */
function standTogether(words: KeyWord[], { headings, text }: Hit, { spelling }: Ranking): boolean {
  return sentencesIn(text).some((sentence) => {
    const terms = new Set(termsOf(`${headings}\n${sentence}`, spelling));
    return words.filter((word) => isAmong(word, (term) => terms.has(term))).length > 1;
  });
}

/** "And Altavera?" asks the question before it again, of another file. */
function holdsEarlierPoint({ question, shelf }: Ranking, isHeld: (word: KeyWord) => boolean): boolean {
  const namesAFile = (word: KeyWord): boolean =>
    shelf.files.some(({ terms }) => isAmong(word, (term) => terms.name.has(term) || terms.title.has(term)));
  const [before = ""] = question.whole.split("\n");
  const words = keyWordsOf(questionOf(before)).filter((word) => !word.isOptional && !namesAFile(word));
  return words.filter(isHeld).length >= (2 / 3) * words.length;
}

/** Whether the question before a follow-up called this file by a proper name, for which "it" then stands. */
export function isCalledByName({ terms }: Held, earlier: string): boolean {
  const isOwn = (word: KeyWord): boolean => /^\p{Lu}/u.test(word.text) && isAmong(word, (term) => terms.name.has(term));
  return keyWordsOf(questionOf(earlier)).some((word) => word.isExact && isOwn(word));
}

export interface Standing {
  /** The asker attached or named the file, which leaves less room for a mistake. */
  isMeant?: boolean;
  /** The conversation is about this file. */
  isSubject?: boolean;
  /** The key words of the question for whose subject this one says "it". */
  referred?: readonly KeyWord[];
}

export function quotationOf(passage: Found, ranking: Ranking): Quotation {
  return { ...passage, quote: (passage.place.row === undefined ? quoteOf : rowQuote)(passage.text, ranking) };
}

export function judge(
  hit: Hit,
  ranking: Ranking,
  { isMeant, isSubject = false, referred = [] }: Standing = {},
): Judged {
  const { question, spelling, fits, postings } = ranking;
  const { file, headings, text, place } = hit;
  const { quote } = quotationOf(hit, ranking);
  const terms = new Set(termsOf(`${headings}\n${text}`, spelling));
  const isHeld = (word: KeyWord): boolean => isAmong(word, (term) => terms.has(term));
  const isInFile = (term: string): boolean => postings.holders.get(term)?.has(file) ?? postings.common.includes(term);
  const namesFile = (word: KeyWord): boolean => isAmong(word, (term) => !!fits.get(file)?.terms.has(term));

  const words = keyWordsOf(question);
  const missing = words.filter((word) => !word.isOptional && !isHeld(word) && !namesFile(word));
  const isOfRules = place.row !== undefined || (file.profile.headings ?? 0) >= HEADINGS_OF_RULES;
  // 운송료 begins as 운송계약서 does, and still says more than the file's name.
  const saysMore = (word: KeyWord): boolean =>
    word.terms.every((term) => terms.has(term)) && word.terms.some((term) => !fits.get(file)?.terms.has(term));
  const found = words.filter((word) => isHeld(word) && (!(isOfRules && namesFile(word)) || saysMore(word)));
  const isPlaced = found.length > 0 || saysHowOften(question.text, quote);
  // "Bereavement leave" is not answered by a passage on another kind of leave.
  const lacksKind = missing.some((word) => (isOfRules && word.narrows) || (word.qualifies && isHeld(word.qualifies)));
  const lacksName = missing.some((word) => word.isExact && (isOfRules || !isAmong(word, isInFile)));
  const isFollowUp = question.whole !== question.text;

  function lacksPoint(): boolean {
    if (isMeant) return lacksKind || lacksName;
    if (
      !hasDates(
        hit,
        question.dates.filter((date) => date.startsWith("-")),
      )
    )
      return true;
    // Running prose says one thing in many ways, so a few words that it shares are enough.
    if (!isOfRules) return missing.length > 0 && found.length < (lacksKind || lacksName ? 3 : 2);
    if (lacksName || !hasDates(hit, question.dates)) return true;
    if (place.row === undefined && !words.some(namesFile) && isOfAnotherMonth(quote, question.text)) return true;
    // After "sick days", "it" is not another kind of day.
    const isOtherKind = (word: KeyWord): boolean =>
      !isHeld(word) && !namesFile(word) && !!word.qualifies && isHeld(word.qualifies);
    if (!isSubject && referred.some(isOtherKind)) return true;
    if (question.codes.length > 0 && place.row !== undefined) return false;
    // The rows of a table differ in one cell, so the word that is missing may be the one that picks the row.
    if (
      missing.length > 0 &&
      (place.row !== undefined || statementsOf(text).some((row) => row.isRow && row.text === quote))
    )
      return true;
    if (isFollowUp && !isPlaced && !holdsEarlierPoint(ranking, isHeld)) return true;
    if (place.row === undefined && found.length > 1 && !standTogether(found, hit, ranking)) return true;
    const onlyNamesFile = !isPlaced && words.length > 0 && !isFollowUp && file.passages > PASSAGES_OF_A_NOTE;
    return lacksKind || onlyNamesFile || found.length < 2 * missing.length;
  }

  const isComplete =
    isOfRules && missing.length === 0 && isPlaced && (isFollowUp ? isSubject : words.length > 1 || found.length === 0);
  const byWords = hit.evidence >= (isMeant || isComplete ? ENOUGH_IF_COMPLETE : 1) && !lacksPoint();
  // Meaning finds a paraphrase or another language, in which no word is shared.
  const byMeaning = hit.byMeaning >= 1 && found.length === 0 && !words.some(namesFile);
  const hasKind = (!isOfRules && found.length > 2) || hasWantedKind(question.text, quote);
  const isAnswer = (byWords || byMeaning) && hasCodes(hit, question.codes) && hasKind;
  return { ...hit, quote, missing: missing.length, isOfRules, isAnswer };
}
