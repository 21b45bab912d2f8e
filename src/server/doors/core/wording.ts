/** A run in Markdown, for clients that show nothing but text. */

import { sourceLabel } from "../../../core/agent/content.ts";
import type { ErrorInfo, TeamError } from "../../../core/errors.ts";
import type { Question, TimelineEntry, Waiting } from "../../../core/task/extension.ts";
import { textOf } from "../../../core/task/parts.ts";
import type { TaskView } from "../../../core/task/task-view.ts";
import { languageOf } from "../../../core/text/language.ts";
import type { Outcome, Run } from "./run.ts";

const ENGLISH = {
  sources: "Sources:",
  files: (run: string): string => `Files (\`a2a-team show ${run} --out DIR\` saves them):`,
  review: { passed: "Review: passed", rejected: "Review: rejected", unchecked: "Review: could not be checked" },
  branch: "Branch:",
  warning: "Warning:",
  approve: "Approve?",
  answer: "Answer",
  yesOrNo: "Reply yes or no.",
  waits: ({ kind, name }: Waiting): string =>
    ({
      sleep: "The run is asleep",
      event: `The run waits for the event ${name}`,
      approval: `The run waits for an approval of ${name}`,
    })[kind],
  until: (time: string): string => `, until ${time}`,
  look: (run: string): string => `It goes on by itself. To see how it stands, send: ${run}`,
  closed: "That question was no longer open, so your message was not acted on. This is how the run stands.",
  unclear: "Nothing was decided: only a plain yes or no answers an approval.",
  replaced: "The text above was a draft. The answer follows.",
  asking: (peer: string): string => `Asking ${peer}`,
};

const KOREAN: typeof ENGLISH = {
  sources: "출처:",
  files: (run) => `파일 (\`a2a-team show ${run} --out DIR\`로 저장할 수 있습니다):`,
  review: { passed: "검토: 통과", rejected: "검토: 반려", unchecked: "검토: 확인하지 못함" },
  branch: "브랜치:",
  warning: "주의:",
  approve: "승인하시겠습니까?",
  answer: "답변",
  yesOrNo: "예 또는 아니요로 답해 주세요.",
  waits: ({ kind, name }) =>
    ({
      sleep: "대기 중입니다",
      event: `${name} 이벤트를 기다리고 있습니다`,
      approval: `${name} 승인을 기다리고 있습니다`,
    })[kind],
  until: (time) => ` (${time}까지)`,
  look: (run) => `작업은 자동으로 이어집니다. 진행 상황을 보려면 다음을 보내 주세요: ${run}`,
  closed: "이미 끝난 질문이어서 보내신 메시지는 반영되지 않았습니다. 현재 상태는 다음과 같습니다.",
  unclear: "아직 결정되지 않았습니다. 승인 요청에는 예 또는 아니요로만 답할 수 있습니다.",
  replaced: "위 내용은 초안이었습니다. 답변은 다음과 같습니다.",
  asking: (peer) => `${peer}에게 묻는 중`,
};

export type Phrases = typeof ENGLISH;

export function phrasesFor({ submission }: TaskView): Phrases {
  return languageOf(textOf(submission?.message.parts ?? [])) === "ko" ? KOREAN : ENGLISH;
}

export function paragraphs(...texts: (string | false | null | undefined)[]): string {
  return texts.filter(Boolean).join("\n\n");
}

function list(heading: string, items: readonly string[]): string {
  return items.length > 0 ? `${heading}\n${items.map((item) => `- ${item.replace(/\s+/g, " ")}`).join("\n")}` : "";
}

function codeBlock(value: unknown): string {
  return `\`\`\`json\n${JSON.stringify(value, undefined, 2)}\n\`\`\``;
}

export function errorText({ code, message, hint }: ErrorInfo | TeamError): string {
  return [message, hint, `(${code})`].filter(Boolean).join(" ");
}

export function progressText(entry: TimelineEntry, view: TaskView): string | undefined {
  if (entry.type === "progress") return entry.text;
  return entry.type === "call_started" ? phrasesFor(view).asking(entry.peer) : undefined;
}

/** Says why the request's words were not taken as an answer. */
export function noticeText({ view, unheard }: Run): string | undefined {
  return unheard && phrasesFor(view)[unheard];
}

export function questionText({ kind, text, details }: Question, say: Phrases): string {
  return paragraphs(kind === "approval" ? `${say.approve} ${text}` : text, details !== undefined && codeBlock(details));
}

export function waitingText({ waiting, run }: Outcome, say: Phrases): string {
  return waiting ? `${say.waits(waiting)}${waiting.until ? say.until(waiting.until) : ""}. ${say.look(run)}` : "";
}

/** What follows the answer's text. `listsFiles` is for a door that cannot carry them. */
export function detailsText(outcome: Outcome, say: Phrases, listsFiles: boolean): string {
  const { text, data, sources, files, review, warnings, question, run } = outcome;
  return paragraphs(
    data !== null && !text && JSON.stringify(data),
    list(
      say.sources,
      sources.map((source, index) => `[${index + 1}] ${sourceLabel(source)}`),
    ),
    listsFiles &&
      list(
        say.files(run),
        files.map(({ name, url }) => (url ? `${name}, ${url}` : name)),
      ),
    review !== "none" && say.review[review],
    ...outcome.branches.map((branch) => `${say.branch} \`${branch}\``),
    ...warnings.map((warning) => `${say.warning} ${warning}`),
    question ? questionText(question, say) : waitingText(outcome, say),
  );
}
