/** What the orchestrator says in its own voice. */

import * as z from "zod";
import { type Language, languageOf } from "../../core/text/language.ts";

export const pleasantry = z
  .enum(["greeting", "thanks"])
  .optional()
  .describe("Only if the whole message is a greeting or thanks, and no agent is meant for those");

export type Pleasantry = NonNullable<z.output<typeof pleasantry>>;

const en = {
  greeting: "Hello! This is what the team can do:",
  thanks: "You are welcome.",
  noFit: "No agent of this team fits the request. This is what the team can do:",
  beSpecific: "What does that refer to? Please ask again in full, naming the subject.",
  dropped: "All right. Nothing was done.",
  nothingFrom: (agent: string, next: string) => `${agent} found nothing; asking ${next}`,
  failedAt: (agent: string, next: string, cause: string) => `${agent} failed, so ${next} was asked: ${cause}`,
  notFound: (agents: string) => `Nothing was found (asked: ${agents}).`,
  noWeb: "The web was not searched, since this team has no web agent.",
  missing: "Missing from this answer:",
  notStarted: "not started, since a step that it needs failed",
  replanning: (agents: string) => `${agents} failed; planning again`,
  failed: (agent: string, cause: string) => `${agent} failed: ${cause}`,
  replanned: (agent: string, cause: string) => `${agent} failed, and the work was planned again: ${cause}`,
  noNewPlan: (cause: string) => `No new plan could be made: ${cause}`,
  planUnused: (faults: string) => `The model's plan was not used: ${faults}`,
  nonePassed: "No result passed review.",
  notMerged: (cause: string) => `The results stand side by side, since they could not be merged: ${cause}`,
  votes: (votes: number, voters: number, answer: string) => `${votes} of ${voters} agree: ${answer}`,
  dissent: (agent: string, answer: string) => `${agent} dissents: ${answer}`,
  noVote: (agent: string, cause: string) => `${agent} gave no vote: ${cause}`,
};

export type Phrases = typeof en;

const PHRASES: Record<Language, Phrases> = {
  en,
  ko: {
    greeting: "안녕하세요! 이 팀은 다음과 같은 일을 할 수 있습니다.",
    thanks: "도움이 되었다니 다행입니다.",
    noFit: "이 요청에 맞는 에이전트가 없습니다. 이 팀은 다음과 같은 일을 할 수 있습니다.",
    beSpecific: "무엇에 대한 질문인가요? 대상을 넣어 구체적으로 다시 질문해 주세요.",
    dropped: "알겠습니다. 아무것도 하지 않았습니다.",
    nothingFrom: (agent, next) => `${agent}에서 찾지 못해 ${next}에 묻습니다`,
    failedAt: (agent, next, cause) => `${agent} 실패로 ${next}에 물었습니다: ${cause}`,
    notFound: (agents) => `찾지 못했습니다 (확인한 곳: ${agents}).`,
    noWeb: "이 팀에는 웹 에이전트가 없어 웹은 검색하지 못했습니다.",
    missing: "이 답변에서 빠진 부분:",
    notStarted: "앞 단계가 실패해 시작하지 못했습니다",
    replanning: (agents) => `${agents} 실패로 계획을 다시 세웁니다`,
    failed: (agent, cause) => `${agent} 실패: ${cause}`,
    replanned: (agent, cause) => `${agent} 실패로 계획을 다시 세웠습니다: ${cause}`,
    noNewPlan: (cause) => `새 계획을 세우지 못했습니다: ${cause}`,
    planUnused: (faults) => `모델이 세운 계획을 쓰지 않았습니다: ${faults}`,
    nonePassed: "검토를 통과한 결과가 없습니다.",
    notMerged: (cause) => `결과를 하나로 합치지 못해 나란히 실었습니다: ${cause}`,
    votes: (votes, voters, answer) => `${voters}표 중 ${votes}표 일치: ${answer}`,
    dissent: (agent, answer) => `${agent}의 반대 의견: ${answer}`,
    noVote: (agent, cause) => `${agent} 기권: ${cause}`,
  },
};

export function phrasesFor(request: string): Phrases {
  return PHRASES[languageOf(request)];
}
