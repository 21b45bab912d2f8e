/** What a message asks for. Only its first line counts, since an orchestrator puts earlier findings below it. */

import { questionTerms } from "../../documents/question.ts";
import { termsOf } from "../../documents/terms.ts";

const INDEX =
  /(?:^|\b(?:please|and|then|you|now) )(?:re-?)?(?:index|ingest|remember)\b(?! (?:of|for|is|was)\b)|\badd\b.* to (?:the|my|your) index\b|(?:색인|인덱싱|기억)(?:을|에)? ?(?:좀 )?(?:해|하여|하고|하세|하라|하기|추가|넣|만들|부탁|$)/i;
const FORGET =
  /^(?:please )?forget\b|\b(?:remove|delete)\b.* from (?:the|my|your) index\b|색인에서.*(?:삭제|제거|지워|빼)/i;
const SUMMARY =
  /\b(?:summari[sz]e|summary|sum up|overview|outline|tl;?dr|gist|(?:key|main) (?:points|takeaways))\b|^what(?:'s| is| are| does) .*\b(?:about|say)\W*$|^what(?:'s| is) in\b|요약|간추려|정리(?= ?(?:좀 )?(?:해|하))|(?:무슨|어떤|주요|핵심) 내용/gi;

/** What else a request for a summary says, which names no subject. */
const FILLER = new Set(
  termsOf(
    "brief briefly short shortly attachment pdf whole entire all one two three five line sentence bullet point word contents korean english them both",
  ),
);
const KOREAN_FILLER =
  /(?<!\p{L})(?:[이그저위세한]|(?:첨부|파일|문서|자료|내용|간단|짧게|전체|이거|이것|한국어|영어|줄|문장)\p{L}*|[을를해]|해[줘주서]\p{L}*|[하해]줘|이야|인가요?|입니까|이에요)(?!\p{L})/gu;

const firstLine = (text: string): string => (/.+/.exec(text.trim().slice(0, 500))?.[0] ?? "").normalize();

export const asksToIndex = (text: string): boolean => INDEX.test(firstLine(text));
export const asksToForget = (text: string): boolean => FORGET.test(firstLine(text));

/** What a summary is asked of: "" for a whole file, and undefined when the message asks for none. */
export function summarySubject(text: string): string | undefined {
  const line = firstLine(text);
  const rest = line.replace(SUMMARY, " ");
  if (rest === line) return undefined;
  const subject = rest.replace(KOREAN_FILLER, " ");
  return questionTerms(subject).some(({ term }) => !FILLER.has(term) && !/^\d+$/.test(term)) ? subject : "";
}

/** Whether the message holds this file's name, with its extension. */
export function mentions(text: string, file: string): boolean {
  const plain = (words: string): string =>
    ` ${words
      .normalize()
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim()} `;
  const base = file.slice(file.lastIndexOf("/") + 1);
  return plain(text).includes(plain(base).trimEnd());
}

/** Whether a subject is a file's name and nothing more, as "the handbook" is of handbook.pdf. */
export function isTitleOf(subject: string, file: string): boolean {
  const title = termsOf(file.replace(/^.*\/|\.\w+$/g, ""));
  const asked = questionTerms(subject).filter(({ term }) => !FILLER.has(term));
  const covers = title.length > 0 && title.every((word) => asked.some(({ term }) => term === word));
  return covers && asked.every(({ term, isSeam }) => isSeam || title.includes(term));
}
