/** What the form of an English or Korean request shows without a model. */

import { languageOf } from "../../core/text/language.ts";
import { termsOf } from "../../documents/terms.ts";

/** A request says what it wants at its start. Reading no further also bounds the cost of a pasted text. */
export const HEAD_CHARS = 500;

const FUNCTION_WORDS = new Set(
  `a an the of to in on at by for from with about as into and or but if so then than not no is are was were be been am do
  does did have has had can could will would shall should may might must i me my we us our you your he she his her it its
  they them their this that these those there here what which who whom whose when where why how many much any some all
  please now also too just s t d m ll re ve tell explain give more
  그 이 저 그것 그거 그건 그게 그걸 그것의 그것은 거기 그럼 그러면 그리고 또 이제 좀 더 수 것 등 및 우리 내 제 줘 주세요 대한 대해 관한`.split(
    /\s+/,
  ),
);
const KOREAN_FUNCTION =
  /^(?:무엇|뭐|뭔|무슨|어떻|어떤|언제|어디|누구|누가|얼마|몇|왜|있|없|되나|돼|하나요|해야|인가|알려|설명해)/;
const GREETING =
  /^(?:(?:hi|hello|hey|howdy|greetings|good (?:morning|afternoon|evening|day)|how are you(?: doing| today)?|안녕\S*|반가\S*|반갑\S*|하이|좋은 아침\S*)(?: there| team| everyone| all)?(?: |$))+$/;
const THANKS =
  /^(?:(?:ok|okay|great|네|정말) )?(?:thanks?(?: you)?(?: a lot| so much| very much)?|(?:good)?bye|고마\S*|고맙\S*|감사(?:합니다|해요|해|드립니다)|수고\S*)$/;
const COURTESY =
  /^(?:(?:hi|hello|hey|please|now|then|and|also|ok|okay|(?:can|could|would|will) you|i (?:want|need|would like|d like) you to) )+/;
const MAKING =
  /^(?:write|make|create|draft|prepare|generate|produce|compile|compose|build|implement|turn|fix|debug|refactor)s?$|^(?:작성|만들|써|짜|구현|정리|고쳐)/;
const CHANGING =
  /^(?:add|allow|accept|reject|support|handle|change|update|edit|remove|drop|rename|replace|use|shorten|expand|rewrite|translate|convert|port|추가|허용|지원|처리|수정|변경|삭제|번역|바꿔|줄여|늘려|넣어|빼)$/;
const KOREAN_ORDER =
  /(\S+?)(?:해|하여)? ?(?:줘요?|주세요|주십시오|줄래요?|주실래요|주시겠어요|하세요|해라|하라|해|부탁\S*)$/;
const REFERS_BACK =
  /(?:^| )(?:it(?! (?:\S+ )?to )|its|they|them|their|(?:that|this|those|these)(?: ones?)?$|그|그것\S*|그거\S*|그건|그게|[그이]걸\S*|거기\S*|이것\S*|이거\S*|방금)(?: |$)/;
const GOES_ON = /^(?:and|but|also|now|then|so|what about|how about|그럼|그러면|그리고|또|이제)(?: |$)/;

function wordsOf(text: string): string[] {
  const folded = text.normalize("NFKC").toLowerCase();
  return folded.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

function plain(text: string): string {
  return wordsOf(text).join(" ");
}

/** The words that say what a request is about. */
export function subjectWords(text: string): string[] {
  return wordsOf(text).filter((word) => !FUNCTION_WORDS.has(word) && !KOREAN_FUNCTION.test(word));
}

/** A test of whether the text has a word or phrase, in any inflection. */
export function mentionsIn(text: string): (phrase: string) => boolean {
  const words = ` ${plain(text)}`;
  const terms = ` ${termsOf(text).join(" ")} `;
  return (phrase) =>
    // A Korean particle joins the end of its word.
    /\p{sc=Hangul}/u.test(phrase)
      ? words.includes(` ${plain(phrase)}`)
      : terms.includes(` ${termsOf(phrase).join(" ")} `);
}

/**
 * How plainly a request names a card by this label. "A Python function that parses HTML" names two. "In Python" would
 * settle it; failing that, the thing to be made comes first in English and last in Korean, where no capital marks a
 * proper name.
 */
export function plainness(request: string, label: string, proper: boolean): number {
  const text = request.normalize("NFKC").toLowerCase();
  const at = Math.max(0, text.indexOf(label.toLowerCase()));
  const marked = /\b(?:in|using|to) $/.test(text.slice(0, at)) || /^으?로/.test(text.slice(at + label.length));
  const place = languageOf(text) === "ko" ? at / text.length : Number(proper) + 1 - at / text.length;
  return 1 + place + (marked && (proper || languageOf(text) === "ko") ? 2 : 0);
}

export function pleasantryOf(text: string): "greeting" | "thanks" | undefined {
  if (GREETING.test(plain(text))) return "greeting";
  return THANKS.test(plain(text)) ? "thanks" : undefined;
}

/** The word that is the verb if the text is an order: the first in English, and the last in Korean. */
export function verbOf(text: string): string | undefined {
  const opening = plain(text.split(/[:\n]/).find((part) => part.trim()) ?? "");
  const [first = ""] = opening.replace(COURTESY, "").split(" ");
  const verb = /\p{sc=Hangul}$/u.test(opening) ? KOREAN_ORDER.exec(opening.slice(-40))?.[1] : first;
  return subjectWords(verb ?? "")[0];
}

export function ordersMaking(text: string): boolean {
  return MAKING.test(verbOf(text) ?? "");
}

/** "And its conditions?" means nothing without the turn before it. */
export function leansOnEarlier(text: string): boolean {
  const subjects = subjectWords(text).length;
  if (REFERS_BACK.test(plain(text))) return subjects <= 2;
  return subjects <= (GOES_ON.test(plain(text)) ? 1 : 0);
}

export const refersBack = (text: string): boolean => REFERS_BACK.test(plain(text));

/** "And for Busan?" and "Do I have to pay it back?" say more with the turn before them. */
export function goesOn(text: string): boolean {
  const words = plain(text);
  return GOES_ON.test(words) || REFERS_BACK.test(words) || /(?:[은는도]요?| too| instead| then)$/.test(words);
}

/** "Now allow plus signs" is about work in hand, whatever card its words are on. */
export function ordersChange(text: string): boolean {
  const verb = verbOf(text);
  const isFurther = /^(?:now|also) /.test(plain(text)) || leansOnEarlier(text);
  return verb !== undefined && (CHANGING.test(verb) || MAKING.test(verb) || (isFurther && !text.includes("?")));
}

/** "Write a parser" orders a new thing, where "make it faster" and "now write a test" go on with the last. */
export function startsAfresh(text: string): boolean {
  const words = plain(text);
  if (!ordersMaking(text) || GOES_ON.test(words)) return false;
  if (/\p{sc=Hangul}$/u.test(words))
    return !REFERS_BACK.test(words) && !/(?:도|게|도록|다시) \S+(?: 줘| 주세요)?$/.test(words);
  return (
    /^\S+ (?:me |us )?(?:an?|another|some) /.test(words.replace(COURTESY, "")) &&
    !/ (?:for|of|from) (?:it|them|that|this)$/.test(words)
  );
}
