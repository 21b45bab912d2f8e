/** Which part of its conversation a message points at. */

import { pointsAtAttachment } from "./documents.ts";
import { certaintyOf, withNamesMarked } from "./effects.ts";
import { clausesOf, ordersReport, partsOf } from "./reports.ts";
import { HEAD_CHARS } from "./sentences.ts";

/** In "Save it as lease.txt", the name is the copy's. */
const NEW_NAME =
  /(?<=\b(?:save|upload|store)\b.*) (?:as|to|into) (?:"[^"]+"|\S+)|(?:"[^"]+"으?|\S+)로 (?=.*(?:저장|업로드))/gi;
const THE_REPORT =
  /\b(?:the|that|this|my) (?:\w+ )?(?:report|executive summary|minutes)\b(?! folder|\.\w)|(?:보고서|회의록|리포트)[을를는도]? (?!폴더)/i;
const THE_FILE = /\b(?:the|that|those|both) (?:files?|documents?)\b|(?:^| )(?:그 ?)?(?:파일|문서)들?[을를]? /i;
const IT = /\b(?:it|them|this|that|these|those)\b(?! (?:\S+ ){0,2}folder)|^(?:[이그](?:거|것|걸)|색인|저장)/i;
const THE_ANSWER = new RegExp(
  [
    String.raw`\b(?:on|of|about|from|turn|using|with) (?:it|them|th(?:is|at|ese|ose)|the (?=above|answer|findings|result))(?: ?(?:above|answer|findings|information|results?|topic))?(?: into |[.,!?]|$)`,
    "^(?:(?:그럼|그러면|이제) )?(?:[이그](?:것|거|걸)|[이그][를에] |[여거]기에|방금|아까|(?:[이그위]|위의|앞의?) ?(?:내용|답|결과|자료|정보|주제)|(?:보고서|리포트)로 )",
  ].join("|"),
  "i",
);
const DROPS_IT = /^(?:no|cancel|stop|never ?mind|forget it|취소\S*(?: 줘)?|됐\S+|아니\S*)[.!]?$/i;

const headOf = (text: string): string => text.trim().slice(0, HEAD_CHARS).normalize();

/** Those of `files` that a message speaks of by name. */
export function namedIn(text: string, files: readonly string[]): string[] {
  return withNamesMarked(headOf(text).replace(NEW_NAME, " "), files).named;
}

/** What a message would have saved or kept, if that is all that it asks. */
export function storingIn(
  text: string,
  files: readonly string[],
): "named" | "report" | "attachment" | "file" | "it" | undefined {
  const head = headOf(text);
  const marked = withNamesMarked(head, files).text;
  const saves = certaintyOf("save", marked);
  if (!(saves || certaintyOf("keep", marked)) || clausesOf(head).length > 1 || ordersReport(head)) return undefined;
  if (namedIn(head, files).length > 0) return "named";
  if (THE_REPORT.test(head)) return "report";
  if (/attach|첨부/i.test(head)) return "attachment";
  if (pointsAtAttachment(head) || THE_FILE.test(head)) return "file";
  // An answer can be saved, but only a file can be kept.
  return IT.test(head) ? (saves ? "it" : "file") : undefined;
}

/** As "Write a report on that" and "그 내용으로 보고서를 써 줘" do. */
export function reportsOnAnswer(text: string): boolean {
  const { head, notes } = partsOf(headOf(text));
  const [first = ""] = clausesOf(head);
  return notes === "" && ordersReport(first) && THE_ANSWER.test(first);
}

export const dropsRequest = (text: string): boolean => DROPS_IT.test(headOf(text));
