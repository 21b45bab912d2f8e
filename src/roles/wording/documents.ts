/** What a message asks of documents. Only its first line counts, since an orchestrator puts earlier findings below it. */

import { questionTerms } from "../../documents/search/question.ts";
import { indexTerms, type Spelling } from "../../documents/terms.ts";
import { HEAD_CHARS, verbOf } from "./sentences.ts";

const SUMMARY =
  /\b(?:summari[sz]e|summary|sum up|overview|outline|tl;?dr|gist|(?:key|main) (?:points|takeaways))\b|^what(?:'s| is| are| does)(?= .*\b(?:about|say)\W*$)|^what(?:'s| is) in\b|요약|간추려|정리(?= ?(?:좀 )?(?:해|하))|(?:무슨|어떤|주요|핵심) 내용/gi;

/** What else a request for a summary says, which names no subject. */
const FILLER = new Set(
  indexTerms(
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

/** The question itself, without the names of the files that it is put to. */
export function withoutFraming(text: string, names: readonly string[]): string {
  const bare = names.reduce(
    (rest, name) => rest.replaceAll(name, " ").replaceAll(name.replace(/^.*\//, ""), " "),
    text,
  );
  return bare.replace(FRAMING, " ").trim() || text;
}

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

/** The terms by which a subject may name a file. */
export function subjectTerms(subject: string, spelling: Spelling): string[] {
  const terms = questionTerms(subject, spelling).filter(({ isSeam }) => !isSeam);
  return terms.map(({ term }) => term).filter((term) => !FILLER.has(term));
}

const CHANGES =
  /\bwhat(?:['’]?s| has| have| is| was)? (?:changed|new|different)\b|\b(?:changes?|differences?) (?:between|in|to|from|since)\b|\bhow (?:has|did|does) .+ (?:change|differ)|(?:뭐가|무엇이|어떻게) ?(?:바뀌|바꼈|달라|변경)|(?:바뀐|달라진|변경된?|개정된?) ?(?:점|내용|사항|부분|게|것)/i;

export const asksForChanges = (text: string): boolean => CHANGES.test(firstLine(text));

const CALCULATES =
  /\b(?:add(?:s|ed)? up|sum of|calculate|altogether|combined|in total|all together|how much (?:more|less))\b|합치면|합하면|더하면|합쳐|합산|계산해/i;
const OVER_ROWS =
  /\b(?:totals?|sum|average|mean|count|how many|number of|most|least|highest|lowest|largest|smallest|biggest|cheapest|top|whole year|full year|overall|difference|percentage)\b|합계|총|평균|모두|전부|전체|몇 ?[개곳건명대]|가장|제일|최[고대저소다]|차이|비율/giu;

/** `isOnSheet`: the question is about a sheet. A quotation that itself has the word, such as "Total", needs none. */
export function needsArithmetic(text: string, isOnSheet: boolean | undefined, quote = ""): boolean {
  const line = firstLine(text);
  if (CALCULATES.test(line)) return true;
  const asked = line.match(OVER_ROWS) ?? [];
  const isStated = (word: string): boolean => quote.toLowerCase().includes(word.toLowerCase());
  const looksUp = quote !== "" && asked.every((word) => isStated(word) || /^(?:how many|몇|number of)/i.test(word));
  return !!isOnSheet && asked.length > 0 && !looksUp;
}
