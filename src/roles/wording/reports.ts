/** Requests for a report, alone or between a search and a save. */

import { withoutFormats } from "./formats.ts";
import { HEAD_CHARS, ordersMaking, subjectWords, verbOf } from "./sentences.ts";

const REPORT = /\b(?:report|summary|minutes)\b|보고서|회의록|리포트/i;
const WANTS =
  /^(?:please )?(?:(?:i|we)(?: need| want| would like|['’]d like)|(?:can|could|may) (?:i|we) (?:get|have)|(?:(?:can|could|would) you )?(?:please )?(?:(?:give|get|send) (?:me|us)|put together|draw up|do)) (?:an? (?:\w+ ){0,2}(?:report|executive summary)|meeting minutes)(?: (?:on|about|of|from|regarding|covering) |[.?!]?$)|^an? (?:\w+ )?report (?:on|about) [^?]+$|(?:보고서|회의록|리포트)[가이을를]? ?(?:하나 |좀 )?(?:필요(?:해요?|합니다|하다)|부탁\S*)[.!]?$/i;
const SUBJECT =
  /\b(?:on|about|regarding|covering|(?<=(?:report|summary) )of):? (?!the web)(.+)|^(.+?)(?:에 (?:대한|관한|대해|관해)| 관련 )|^(?!요약|조사|기술|연구)(.+?)(?<![로을를서고]) (?:(?:요약|조사|기술) ?)?(?:보고서|리포트)/i;
const POINTS_AT_NOTES =
  /^(?:it|th(?:is|at|ese|ose|em)|the (?:findings|following|notes))\b|^(?:[이그위]|[이그](?:것|거|걸)\S*|[여거]기|위의|앞의?|방금|아까|다음|아래)(?: |$)/i;
const STATES =
  /[\d:：\n]|\. |\b(?:is|are|was|were|has|have|had|will|we|it|they|rose|fell|grew|went|up|down|\w{3,}ed(?=,|\.|$| and))\b|(?:[다요음됨함]|증가|감소|완료)(?:[.,]|$)/i;
const ENGLISH_JOINT =
  /(?:,? (?:and )?then|,? and|[,;.]) (?=(?:write|make|create|draft|prepare|generate|produce|compile|turn|save|store|upload) )/gi;
/** Each Korean connective, with the ending that makes its clause an order of its own. */
const KOREAN_JOINTS: [RegExp, string][] = [
  [/(?<=검색|조사|확인|작성|정리)(?:하고|해서|하여|한 (?:뒤|다음|후)에?),? /g, "해 줘\n"],
  [/(?:찾고|찾아서|찾아보고|알아보고),? /g, "찾아 줘\n"],
  [/(?<= )(?:쓰고|써서|만들고|만들어서?),? (?!줘|주)/g, "작성해 줘\n"],
];
const ENDS_TOPIC =
  /[.?!]$|[.?!] |,? and save| from the| using |, (?=(?:please|for|in|with|as|to|by|but|then|no|not|which|that|keep|make|use|focus|including|focusing|especially)\b)/;
/** The 과 of 결과 and 성과 is no "and". */
const BETWEEN_ITEMS = /,? (?:and|및) |[,;] ?|(?<=[\p{L}\d]{2})(?:와|(?<![결성효학통초경])과) /u;
const MAX_TOPIC_CHARS = 200;
const MAX_ASPECTS = 20;
const MAX_ASPECT_WORDS = 4;

export function ordersReport(head: string): boolean {
  const summarises = /^(?:summari[sz]e|요약)$/.test(verbOf(head) ?? "") && /\b(?:in|into|as) an? |로 /.test(head);
  return REPORT.test(head) && (ordersMaking(head) || summarises || WANTS.test(head));
}

/** All that follows "a report on", which may also say where to look. */
export function subjectOf(head: string): string | undefined {
  const subject = SUBJECT.exec(withoutFormats(head))?.slice(1).find(Boolean)?.trim();
  return subject && !POINTS_AT_NOTES.test(subject) && subjectWords(subject).length > 0 ? subject : undefined;
}

/** The items of a short list that states nothing. Empty for any other text. */
export function itemsOf(text: string): string[] {
  if (STATES.test(text.replace(/\bIT\b/g, ""))) return [];
  const items = text.split(BETWEEN_ITEMS, MAX_ASPECTS + 1);
  const isList = items.length <= MAX_ASPECTS && items.every((item) => item.split(" ").length <= MAX_ASPECT_WORDS);
  return isList ? items.map((item) => item.replace(/\.$/, "")).filter(Boolean) : [];
}

/** The subject as a title gives it. What follows a comma belongs to it, unless that says how to write. */
export function topicOf(head: string): string | undefined {
  const [topic] = subjectOf(head)?.split(ENDS_TOPIC) ?? [];
  return topic && topic.length <= MAX_TOPIC_CHARS ? topic : undefined;
}

/**
 * What is asked, and what follows a colon or a line end. After a subject, a short list that states nothing
 * ("our contracts: costs and end dates") gives aspects to look up. Anything else is notes to write from.
 */
export function partsOf(request: string): { head: string; notes: string; aspects: string[] } {
  const at = request.search(/(?<!\b(?:on|about))[:：]\s|\n/);
  if (at < 0) return { head: request, notes: "", aspects: [] };
  const [head, rest] = [request.slice(0, at), request.slice(at + 1).trim()];
  const aspects = topicOf(head) && rest.length <= HEAD_CHARS ? itemsOf(withoutFormats(rest)) : [];
  return { head, notes: aspects.length > 0 ? "" : rest, aspects };
}

/** The things that a report is to cover, where they are listed after a colon or as its subject. */
export function partsAskedFor(request: string): string[] {
  const { head, aspects } = partsOf(request);
  const items = aspects.length > 0 ? aspects : itemsOf(topicOf(head) ?? "");
  return items.length > 1 ? items : [];
}

/** The orders of a compound request. After "how to", the verbs are the subject's own. */
export function clausesOf(head: string): string[] {
  const marked = KOREAN_JOINTS.reduce((text, [joint, ending]) => text.replace(joint, ending), head);
  const isInSubject = (joint: string, at: number): boolean =>
    joint === " and " && /\b(?:how|whether|why|ways? to)\b[^,]*$/i.test(marked.slice(0, at));
  return marked.replace(ENGLISH_JOINT, (joint, at: number) => (isInSubject(joint, at) ? joint : "\n")).split("\n");
}
