/**
 * Whether a passage answers a question, or only concerns it. A wrong answer is worse than none, so a passage that the
 * search found is still refused if it is about something else, or if it covers too little of the question.
 */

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
import { isAmong, type Match, matchOf } from "./match.ts";

export interface Quotation extends Found {
  quote: string;
}

export interface Judged extends Hit, Quotation, Pick<Match, "missing" | "isOfRules"> {
  isAnswer: boolean;
}

/** What the conversation says about a passage's file. */
interface Standing {
  /** The asker attached or named the file, which leaves less room for a mistake. */
  isMeant?: boolean;
  /** The conversation is about this file. */
  isSubject?: boolean;
  /** The key words of the earlier question, for whose subject this one says "it". */
  referred?: readonly KeyWord[];
}

/** `isPlaced` says that the question points at this passage, and not only at its file. */
type Candidate = Hit & Quotation & Match & Standing & { isRow: boolean; isPlaced: boolean; isFollowUp: boolean };

/** What a passage that has every key word must reach. One that lacks any must reach 1. */
const ENOUGH_IF_COMPLETE = 0.5;
/** In a file this short, to name the file is to name the passage. */
const PASSAGES_OF_A_NOTE = 2;

function hasDates({ file, headings, text }: Hit, asked: readonly string[]): boolean {
  const stated = datesIn(`${headings}\n${text}`).dates;
  const monthOf = (date: string): string => date.slice(date.indexOf("-")).slice(0, 3);
  const agrees = (a: string, b: string): boolean =>
    a.startsWith("-") || b.startsWith("-") ? monthOf(a) === monthOf(b) : a.startsWith(b);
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
function standTogether({ found, headings, text }: Candidate, { spelling }: Ranking): boolean {
  return sentencesIn(text).some((sentence) => {
    const terms = new Set(termsOf(`${headings}\n${sentence}`, spelling));
    return found.filter((word) => isAmong(word, (term) => terms.has(term))).length > 1;
  });
}

/** "And Altavera?" asks the question before it again, of another file. */
function holdsEarlierPoint({ isHeld }: Candidate, { question, shelf }: Ranking): boolean {
  const namesAFile = (word: KeyWord): boolean =>
    shelf.files.some(({ terms }) => isAmong(word, (term) => terms.name.has(term) || terms.title.has(term)));
  const [before = ""] = question.whole.split("\n");
  const words = keyWordsOf(questionOf(before)).filter((word) => !word.isOptional && !namesAFile(word));
  return words.filter(isHeld).length >= (2 / 3) * words.length;
}

/** It has another name, time or kind than the question. */
function isAboutSomethingElse(passage: Candidate, { question }: Ranking): boolean {
  const { words, quote, isHeld, namesFile, referred = [] } = passage;
  // After "sick days", "it" is not another kind of day.
  const isOtherKind = (word: KeyWord): boolean =>
    !isHeld(word) && !namesFile(word) && !!word.qualifies && isHeld(word.qualifies);
  return (
    passage.lacksName ||
    !hasDates(passage, question.dates) ||
    (!passage.isRow && !words.some(namesFile) && isOfAnotherMonth(quote, question.text)) ||
    (!passage.isSubject && referred.some(isOtherKind))
  );
}

function coversTooLittle(passage: Candidate, ranking: Ranking): boolean {
  const { words, found, missing, isRow, isPlaced, isFollowUp } = passage;
  if (passage.lacksKind || found.length < 2 * missing.length) return true;
  // The rows of a table differ in one cell, so the word that is missing may be the one that picks the row.
  const quotesRow = isRow || statementsOf(passage.text).some((part) => part.isRow && part.text === passage.quote);
  if (quotesRow && missing.length > 0) return true;
  if (isPlaced) return !isRow && found.length > 1 && !standTogether(passage, ranking);
  if (isFollowUp) return !holdsEarlierPoint(passage, ranking);
  return words.length > 0 && passage.file.passages > PASSAGES_OF_A_NOTE;
}

function missesThePoint(passage: Candidate, ranking: Ranking): boolean {
  const { dates, codes } = ranking.question;
  const lacksKindOrName = passage.lacksKind || passage.lacksName;
  if (passage.isMeant) return lacksKindOrName;
  if (passage.isOfRules) {
    const isIdentified = passage.isRow && codes.length > 0;
    return isAboutSomethingElse(passage, ranking) || (!isIdentified && coversTooLittle(passage, ranking));
  }
  // Running prose says one thing in many ways, so its month and a few shared words are enough.
  const months = dates.filter((date) => date.startsWith("-"));
  return !hasDates(passage, months) || (passage.missing.length > 0 && passage.found.length < (lacksKindOrName ? 3 : 2));
}

/** Whether the question before a follow-up called this file by a proper name, for which "it" then stands. */
export function isCalledByName({ terms }: Held, earlier: string): boolean {
  const isOwn = (word: KeyWord): boolean => /^\p{Lu}/u.test(word.text) && isAmong(word, (term) => terms.name.has(term));
  return keyWordsOf(questionOf(earlier)).some((word) => word.isExact && isOwn(word));
}

export function quotationOf(passage: Found, ranking: Ranking): Quotation {
  return { ...passage, quote: (passage.place.row === undefined ? quoteOf : rowQuote)(passage.text, ranking) };
}

export function judge(hit: Hit, ranking: Ranking, standing: Standing = {}): Judged {
  const { question } = ranking;
  const { quote } = quotationOf(hit, ranking);
  const match = matchOf(hit, ranking);
  const { words, found, missing, isOfRules } = match;
  const isPlaced = found.length > 0 || saysHowOften(question.text, quote);
  const isFollowUp = question.whole !== question.text;
  const passage = { ...hit, ...match, ...standing, quote, isPlaced, isFollowUp, isRow: hit.place.row !== undefined };

  const isSpecific = isFollowUp ? standing.isSubject : words.length > 1 || found.length === 0;
  const isComplete = isOfRules && missing.length === 0 && isPlaced && isSpecific;
  const enough = standing.isMeant || isComplete ? ENOUGH_IF_COMPLETE : 1;
  const byWords = hit.evidence >= enough && !missesThePoint(passage, ranking);
  // Meaning finds a paraphrase or another language, in which no word is shared.
  const byMeaning = hit.byMeaning >= 1 && found.length === 0 && !words.some(match.namesFile);
  const hasKind = (!isOfRules && found.length > 2) || hasWantedKind(question.text, quote);
  const isAnswer = (byWords || byMeaning) && hasCodes(hit, question.codes) && hasKind;
  return { ...hit, quote, missing, isOfRules, isAnswer };
}
