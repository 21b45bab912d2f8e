/** What the autopilot says in its own voice. */

import type { Language } from "../../core/text/language.ts";
import type { Item } from "./board.ts";

type Wait = NonNullable<Item["waitsFor"]>;

const en = {
  tally: (done: number, all: number) => `${done} of ${all} ${all === 1 ? "item is" : "items are"} done.`,
  blocked: "Waiting",
  underWay: "Under way",
  failed: "Failed",
  not_started: "Not started",
  done: "Done",
  waitsFor: ({ kind, name, by }: Wait) =>
    ({
      input: `waits for your answer to: ${name}`,
      approval: `waits for ${by ?? "you"} to approve: ${name}`,
      event: `waits for the event ${name}`,
    })[kind],
  needs: (ids: string) => `needs ${ids}`,
  split: (ids: string) => `split into ${ids}`,
  tries: (count: number) => `${count} attempts`,
  cutOff: "was cut off, and will start anew",
  wasWaiting: "was waiting when the run ended, and will start anew",
  ticked: "ticked in the list",
  passed: "review passed",
  unjudged: "It has not been compared with what would count as done.",
  unchecked: "Its reviewers could not check it.",
  nothingFound: (agent: string) => `${agent} found nothing.`,
  policy_denied: (agent: string, action: string) => `The team's policy does not allow ${agent} to do: ${action}.`,
  not_approved: (agent: string, action: string) => `${agent} got no approval for: ${action}.`,
  sameFailure: (count: number, cause: string) => `One failure came ${count} times: ${cause}`,
  enoughItems: (count: number) => `${count} items were started, and stop.items allows no more.`,
  stopped: (reason: string) => `Stopped: ${reason}`,
  canceled: "The run was canceled.",
  branch: (agent: string, branch: string) => `The work of ${agent} is on the branch ${branch}.`,
  aside: "a branch of its own",
  unplanned: "The goal is not fully planned yet.",
  goOn: (run: string) => `To go on with what is left: a2a-team ask --continue ${run}`,
  onlyLists: "With no model, only a list adds items to an earlier one.",
  oneItem: "No list was found, so the whole request is one item. Start each item of a list with - or a number.",
};

export type Phrases = typeof en;

export const PHRASES: Record<Language, Phrases> = {
  en,
  ko: {
    tally: (done, all) => `${all}개 항목 중 ${done}개를 마쳤습니다.`,
    blocked: "대기 중",
    underWay: "진행 중",
    failed: "실패",
    not_started: "시작하지 않음",
    done: "완료",
    waitsFor: ({ kind, name, by }) =>
      ({
        input: `요청자의 답변을 기다립니다: ${name}`,
        approval: `${by ?? "요청자"}의 승인을 기다립니다: ${name}`,
        event: `${name} 이벤트를 기다립니다`,
      })[kind],
    needs: (ids) => `${ids}번이 먼저 끝나야 합니다`,
    split: (ids) => `${ids}번으로 나눴습니다`,
    tries: (count) => `${count}회 시도`,
    cutOff: "도중에 중단되어 처음부터 다시 합니다",
    wasWaiting: "기다리던 중에 실행이 끝나 처음부터 다시 합니다",
    ticked: "목록에 완료로 표시됨",
    passed: "검토 통과",
    unjudged: "완료 기준과 대조하지 못했습니다.",
    unchecked: "검토자가 확인하지 못했습니다.",
    nothingFound: (agent) => `${agent}에서 찾지 못했습니다.`,
    policy_denied: (agent, action) => `팀 정책이 ${agent}의 다음 작업을 허용하지 않습니다: ${action}.`,
    not_approved: (agent, action) => `${agent}의 다음 작업이 승인되지 않았습니다: ${action}.`,
    sameFailure: (count, cause) => `같은 실패가 ${count}번 반복되었습니다: ${cause}`,
    enoughItems: (count) => `stop.items가 허용하는 ${count}개 항목을 모두 시작했습니다.`,
    stopped: (reason) => `중단 사유: ${reason}`,
    canceled: "실행이 취소되었습니다.",
    branch: (agent, branch) => `${agent}의 작업은 ${branch} 브랜치에 있습니다.`,
    aside: "별도 브랜치",
    unplanned: "목표의 계획이 아직 끝나지 않았습니다.",
    goOn: (run) => `남은 항목을 이어서 하려면: a2a-team ask --continue ${run}`,
    onlyLists: "모델이 없으면 목록으로만 항목을 추가할 수 있습니다.",
    oneItem: "목록이 없어 요청 전체를 한 항목으로 처리합니다. 목록의 각 항목은 -나 번호로 시작해 주세요.",
  },
};
