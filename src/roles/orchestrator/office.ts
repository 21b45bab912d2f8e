/**
 * What the office roles are asked for, in so many words, and the plans that follow with no model. Their cards
 * cannot decide this, since file, report and internet are also what company rules are about.
 */

import type { Job } from "./job.ts";
import type { Step } from "./plan.ts";
import { ordersMaking, subjectWords, verbOf } from "./wording.ts";

const REPORT = /\b(?:report|summary|minutes)\b|보고서|회의록|리포트/i;
const FILE = /\b(?:files?|folders?|director(?:y|ies)|drive)\b|[^\s.]\.[a-z]{2,4}x?\b|파일|폴더|드라이브/i;
const FILE_VERB =
  /^(?:list|show|find|search|locate|open|read|fetch|get|download|보여|찾아|검색|나열|열어|읽어|가져|다운로드|내려받)/;
const LISTING =
  /\b(?:what|which) (?:files|folders) (?:are|do (?:we|i) have)|\bwhat(?:'s| is) in (?:\S+ ){1,3}folder|(?:파일|폴더) (?:목록|리스트)|(?:어떤|무슨) 파일이 있/i;
const SAVE_VERB = /^(?:save|store|upload|저장|업로드|올려)$/;
const INDEX_VERB = /^(?:index|색인|인덱싱)$/;
const ON_WEB =
  /(?:\band )?\b(?:on|from|search|and) the (?:web|internet)\b|\bsearch online\b|\bweb search\b|(?:웹|인터넷)(?:에서도?|[과와](?= )| 검색(?:으로|해서)?)/i;
const IN_DOCUMENTS =
  /(?:\band )?\b(?:in|from|search|and) (?:our|the|my) (?:company(?:'s)? |internal )?(?:files|documents|docs)\b|(?:(?:사내|우리|내부|회사) )*(?:문서|파일|자료)(?:에서도?|[과와](?= (?:웹|인터넷)))/i;
const LOOK_UP =
  /^(?:please )?(?:look (?:up|into|for)|find(?: out)?|search(?: for)?|research|check|for|about)\b|(?:[을를]|에 (?:대해서?|관해))? ?(?:찾아|검색해|조사해|알아봐|확인해)(?: ?(?:줘|주세요))?[.!]?$/i;
const REPORT_TOPIC = /\b(?:report|summary) (?:on|about|of) (.+)|^(.+?)(?:에 (?:대한|관한|대해|관해)| 관련) /i;
const ENGLISH_JOINT =
  /(?:,? (?:and )?then|,? and|[,;.]) (?=(?:write|make|create|draft|prepare|generate|produce|compile|turn|save|store|upload) )/gi;
/** Each Korean connective, with the ending that makes its clause an order of its own. */
const KOREAN_JOINTS: [RegExp, string][] = [
  [/(?<=검색|조사|확인|작성|정리)(?:하고|해서|하여|한 (?:뒤|다음|후)에?),? /g, "해 줘\n"],
  [/(?:찾고|찾아서|찾아보고|알아보고),? /g, "찾아 줘\n"],
  [/(?<= )(?:쓰고|써서|만들고|만들어서?),? (?!줘|주)/g, "작성해 줘\n"],
];
const MAX_HEAD_CHARS = 500;

/** What is asked, and the material that follows a colon or a line end. */
function split(request: string): [head: string, material: string] {
  const end = request.search(/:\s|\n/);
  return end < 0 ? [request, ""] : [request.slice(0, end), request.slice(end)];
}

export function saves(text: string): boolean {
  return (
    SAVE_VERB.test(verbOf(text) ?? "") &&
    (FILE.test(text) || REPORT.test(text) || /\b(?:it|th(?:is|at|e[ms]e?)|attach\w+)\b|\p{sc=Hangul}/iu.test(text))
  );
}

function reports(text: string): boolean {
  return (
    REPORT.test(text) &&
    (ordersMaking(text) ||
      (/^(?:summari[sz]e|요약)$/.test(verbOf(text) ?? "") && /\b(?:in|into|as) an? |로 /.test(text)))
  );
}

const ASKS_FOR: Record<string, (text: string) => boolean> = {
  report: reports,
  web: (text) => ON_WEB.test(text) && (verbOf(text) !== undefined || /^(?:웹|인터넷)에서/.test(text)),
  files: (text) =>
    saves(text) ||
    LISTING.test(text) ||
    (FILE_VERB.test(verbOf(text) ?? "") && FILE.test(text) && !IN_DOCUMENTS.test(text)),
};

/** Undefined for a role that is not one of these. */
export function asksFor(role: string | undefined, request: string): boolean | undefined {
  return ASKS_FOR[role ?? ""]?.(split(request.trim())[0].slice(0, MAX_HEAD_CHARS));
}

function clausesOf(head: string): string[] {
  const marked = KOREAN_JOINTS.reduce((text, [joint, ending]) => text.replace(joint, ending), head);
  return marked.replace(ENGLISH_JOINT, "\n").split("\n");
}

/** What to search for, without the words that say where. */
function queryOf(clause: string): string {
  const placeless = clause.replace(IN_DOCUMENTS, " ").replace(ON_WEB, " ").replace(/\s+/g, " ").trim();
  return placeless.replace(LOOK_UP, "").trim() || clause;
}

/** Looking up, reporting and saving, in that order, or indexing a folder. Undefined for any other request. */
export function officePlan({ task, settings, say, request, requirements }: Job): Step[] | undefined {
  const [head, material] = split(request.text.trim());
  if (head.length > MAX_HEAD_CHARS) return undefined;
  const peerFor = (role: string): string | undefined =>
    [...settings.fallback, ...task.peers.map(({ name }) => name)].find((name) => settings.roles.get(name) === role);
  const [docs, web, report, files] = ["docs", "web", "report", "files"].map(peerFor);
  const attachments = request.files ?? [];
  const steps: Step[] = [];
  const add = (id: string, agent: string, instruction: string, rest: Partial<Step> = {}): void => {
    const needs = steps.filter((step) => !steps.some((other) => other.needs.includes(step.id))).map((step) => step.id);
    steps.push({
      id,
      agent,
      instruction,
      needs,
      files: steps.length === 0 ? attachments : [],
      requirements: [],
      fallback: [],
      ...rest,
    });
  };

  if (docs && files && attachments.length === 0 && INDEX_VERB.test(verbOf(head) ?? "") && FILE.test(head)) {
    add("fetch", files, head.replace(/\bindex\b/i, "Fetch").replace(/색인|인덱싱/, "다운로드"));
    add("index", docs, head);
    return steps;
  }

  const clauses = clausesOf(head);
  const saving = files && clauses.length > 1 && saves(clauses.at(-1) ?? "") ? clauses.pop() : undefined;
  const reporting = report && reports(clauses.at(-1) ?? "") ? clauses.pop() : undefined;
  const [lookup, ...others] = clauses;
  if (others.length > 0 || (lookup && (ordersMaking(lookup) || (saving && !reporting)))) return undefined;

  const hasMaterial = material.trim() !== "" || attachments.length > 0 || request.data !== undefined;
  const topic = hasMaterial
    ? undefined
    : REPORT_TOPIC.exec(reporting ?? "")
        ?.slice(1)
        .find(Boolean);
  const sought = lookup ?? topic;
  if (sought && subjectWords(sought).length > 0) {
    const named = [IN_DOCUMENTS.test(sought) && docs, ON_WEB.test(sought) && web].filter(
      (agent) => typeof agent === "string",
    );
    if (!web && asksFor("web", sought)) task.warn(say.noWeb);
    const usual = lookup && asksFor("files", lookup) ? files : (settings.fallback[0] ?? docs ?? web);
    if (named.length > 0) for (const agent of named) add(`search-${agent}`, agent, queryOf(sought), { needs: [] });
    else if (usual) add("search", usual, usual === files ? sought : queryOf(sought), { fallback: settings.fallback });
  }
  if (report && reporting) add("report", report, `${reporting}${material}`, { files: attachments, requirements });
  if (files && saving) add("save", files, saving);
  return steps.length > 1 ? steps : undefined;
}
