/** What a message asks of documents. Only its first line counts, since an orchestrator puts earlier findings below it. */

import { questionTerms } from "../../documents/question.ts";
import { termsOf } from "../../documents/terms.ts";
import { HEAD_CHARS, verbOf } from "./sentences.ts";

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

const firstLine = (text: string): string => (/.+/.exec(text.trim().slice(0, HEAD_CHARS))?.[0] ?? "").normalize();

const POINTS_AT_FILE =
  /\b(?:(?:this|these|the attached) (?:attached )?(?:files?|documents?|pdf|sheet)|in (?:the|that) file|attachments?|i (?:just )?(?:attached|sent))\b|(?:^| )(?:이|첨부한?|첨부된|보낸) ?(?:파일|문서|자료)/i;
const SHOWS = /^(?:read|open|show|list|display|print|view|읽어|열어|보여|나열)$/;
/** What people say around a question, and no document holds. */
const FRAMING =
  /^(?:forget|ignore|never mind|keep (?:it|this)) [^,.;:?]{1,40}[,.;:] (?=\S)|^(?:(?:no|wait|actually)[,.!]? )*(?:don['’]?t|do not) (?:save|store|upload|index|keep)(?: it| this)?[,.;:] (?:just )?|(?:저장|업로드|색인)하지 ?말고|\b(?:(?:can|could|do) you (?:still )?(?:remember|recall)|remind me)\b|^(?:아까|이전|앞의?|방금) \S+ (?:잊고|잊어\S*(?: 줘)?|무시하고)[,.]? |기억(?:나|하)\S*|기억해\?|보여 ?(?:줘|주세요)|(?:^| )이 (?:파일|문서)\S*/gi;

/** "This file" is an attachment, and never one of a shared folder. */
export const pointsAtAttachment = (text: string): boolean => POINTS_AT_FILE.test(firstLine(text));
export const asksToSee = (text: string): boolean => SHOWS.test(verbOf(firstLine(text)) ?? "");
export const withoutFraming = (text: string): string => text.replace(FRAMING, " ").trim() || text;

/** The name in "Forget NAME", whether or not there is such a file. */
export function nameToForget(text: string): string | undefined {
  return /^(?:please )?forget (\S+\.\w+)[.!]?$|^(\S+\.\w+)[을를]? 잊어 ?(?:줘|주세요)[.!]?$/i
    .exec(text.trim())
    ?.slice(1)
    .find(Boolean);
}

/** What a summary is asked of: "" for a whole file, and undefined when the message asks for none. */
export function summarySubject(text: string): string | undefined {
  const line = firstLine(text);
  const rest = line.replace(SUMMARY, " ");
  if (rest === line) return undefined;
  const subject = rest.replace(KOREAN_FILLER, " ");
  return questionTerms(subject).some(({ term }) => !FILLER.has(term) && !/^\d+$/.test(term)) ? subject : "";
}

/** Whether a subject is a file's name and nothing more, as "the handbook" is of handbook.pdf. */
export function isTitleOf(subject: string, file: string): boolean {
  const title = termsOf(file.replace(/^.*\/|\.\w+$/g, ""));
  const asked = questionTerms(subject).filter(({ term }) => !FILLER.has(term));
  const covers = title.length > 0 && title.every((word) => asked.some(({ term }) => term === word));
  return covers && asked.every(({ term, isSeam }) => isSeam || title.includes(term));
}
