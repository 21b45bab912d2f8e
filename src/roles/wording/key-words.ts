/** The words that a question turns on, and the kind of answer that it wants. */

import type { Question } from "../../documents/search/question.ts";
import { withoutQuestionWords } from "../../documents/search/question-words.ts";
import { termsOf } from "../../documents/terms.ts";

export interface KeyWord {
  text: string;
  terms: string[];
  /** A name or a number has no synonym. */
  isExact: boolean;
  /** It names the kind of figure that is wanted, as "limit" does, and a document may give the figure without it. */
  isOptional: boolean;
  /** It narrows the question, as in "for contractors". */
  narrows: boolean;
  /** The key word that follows it at once, and of which it may say the kind. */
  qualifies?: KeyWord | undefined;
}

/** They carry a question's tone, and a document says the same in a dozen ways. */
const LIGHT = new Set(
  termsOf(
    `hi hello hey thanks thank ok so but not no than then just still also now current currently latest new old usual usually
     actually exactly really ever any anyone anything some someone something all each every per own such other same us he she him
     his her them whats wheres whens whos hows im ive id dont doesnt didnt cant wont arent isnt re ve ll d m don doesn didn isn aren
     doing go going went come make made take took put use used using got give gave let keep happen mean work allow able possible
     long often far soon early late out off up down back into over under before after during until within between while
     kind type sort way thing name one rule policy info information detail question amount`,
    "english",
  ),
);

/** Korean verbs and adjectives, by their endings, and the light nouns that stand after them. */
const KOREAN_LIGHT =
  /(?:(?<![필개수소주중])요|기로|죠|니까|니다|[으하되려다라]면|[하되했었았있없]\p{L}*|[는은인한]데|[어아해]야|[어아해파]서|받\p{L}+|싶\p{L}+)$|^(?:[수것거때분중시안못잘좀더또제저내그이건게걸등후전]|저희|우리|제가|내가|현재|지금|요즘|혹시|보통|정도|경우|관련|대[한해]|기준|규정|방법|이번|그럼|그러면|회사)$/u;
const KOREAN_NOUN_OF_VERB = /^(\p{L}{2,}?)(?:[하되했된한할될해돼받]|이[에었야]|인가|입니|예요|은요|는요)\p{L}*$/u;
const PARTICLE =
  /(?<=\p{L}{2}|\d\p{L}|^[^가-힣]+)(?:에서|에게|한테|으로|까지|부터|이랑|이나|[에로의랑와과])?(?:[은는이가을를도만]요?)?$/u;

const FIGURE_NOUN =
  /^(?:(?:price|cost|fee|rate|limit|cap|budget|deadline|date|period|value)s?|max|maximum|한도|가격|비용|금액|요금|기한|날짜)$/i;

/** Of "end dates", a document need only say "ends". */
export const namesFigure = (word: string): boolean => FIGURE_NOUN.test(word);

function bare(word: string): string {
  if (!/\p{sc=Hangul}$/u.test(word)) return word;
  if (FIGURE_NOUN.test(word.replace(/[은는이가을를]$/, ""))) return word.slice(0, 2);
  const noun = KOREAN_NOUN_OF_VERB.exec(word)?.[1] ?? (KOREAN_LIGHT.test(word) ? "" : word.replace(PARTICLE, ""));
  return KOREAN_LIGHT.test(noun) || /^\p{sc=Hangul}(?:[은는이가을를에도의]|까지|부터|에서)?$/u.test(noun) ? "" : noun;
}

/** Dates are left out. A question in another script has none, since these rules cannot tell its words. */
export function keyWordsOf({ undated: rest, spelling }: Question): KeyWord[] {
  if ((rest.match(/[^\P{L}\p{sc=Latin}\p{sc=Hangul}]/gu)?.length ?? 0) > rest.length / 10) return [];
  const hasCase = /\p{Ll}/u.test(rest);
  const words = [...rest.matchAll(/[\p{sc=Latin}\p{sc=Hangul}\d]+(?:[.,]\d+)*/gu)].map(({ 0: word, index }) => {
    const text = withoutQuestionWords(`${word} a`).trim() === "" ? "" : bare(word);
    const terms = termsOf(text, spelling).filter((term) => !LIGHT.has(term));
    const isName = hasCase && /^\p{Lu}/u.test(text) && !/(?:^|[.?!])\s*$/.test(rest.slice(0, index));
    const runsOn = text === word && /[ -]/.test(rest.charAt(index + word.length));
    const narrows = /\b(?:for|in|at|with|during)(?: (?:an?|the|my|our))? $/i.test(
      rest.slice(Math.max(0, index - 12), index),
    );
    return { text, terms, runsOn, narrows, isExact: isName || /\d{3}/.test(text), isOptional: namesFigure(text) };
  });
  return words.flatMap((word, at) => {
    const next = words[at + 1];
    const isNew = words.findIndex(({ text }) => text === word.text) === at;
    return word.terms.length > 0 && isNew
      ? [{ ...word, qualifies: word.runsOn && next?.terms.length ? next : undefined }]
      : [];
  });
}

const WANTS_FIGURE =
  /\bhow (?:many|much|long|often|old|far|soon)\b|\bwhen\b(?! (?:i|we|you|a|an|the|my) )|\bwhat (?:time|day|date|year)\b|\b(?:price|cost|fee|rate|limit|cap|budget|deadline|period)\b|얼마|몇|며칠|언제|한도|가격|요금/i;
const FIGURE =
  /\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty|hundred|thousand|million|half|once|twice|first|second|third|no|none|free|every|each|daily|weekly|monthly|quarterly|annual\w*|year\w*|month|week|\w+day|noon|midnight|morning|evening|spring|summer|autumn|winter|after|before|until|during|when|jan\w*|feb\w*|march|april|may|june|july|august|\w+ber)\b|[한두세네] ?[번달개명시]|하루|이틀|사흘|열흘|보름|무료|요일|매[일주월년]|[전후때]/i;

/** "몇 번" is met by "주 2회", though the two share no word. */
export function saysHowOften(question: string, quote: string): boolean {
  return /몇 ?[번회](?!째|사)/.test(question) && /\d ?회(?![사의계차])/.test(quote);
}

/** Whether a quotation has a figure or a time, where the question asks for one. Its clause numbers are none. */
export function hasWantedKind(question: string, quote: string): boolean {
  return !WANTS_FIGURE.test(question) || FIGURE.test(quote.replace(/^(?:\d+(?:\.\d+)*\.? |제 ?\d+ ?조)/gm, ""));
}
