import { both } from "./both.ts";

export const approvals = {
  approvals: both("Approvals", "승인"),
  waitingForYou: both("Waiting for you", "내 승인을 기다리는 요청"),
  noApprovals: both("Nothing waits for you", "기다리는 요청이 없습니다"),
  noApprovalsHint: both(
    "When a run needs the approval of one of your groups, it appears here.",
    "내가 속한 그룹의 승인이 필요한 실행이 여기에 표시됩니다.",
  ),
  askedBy: both("Asked by", "요청자"),
  atAgent: both("Agent", "에이전트"),
  group: both("Group", "승인 그룹"),
  deadline: both("Deadline", "기한"),
  noDeadline: both("No deadline", "기한 없음"),
  noLongerWaiting: both("No longer waiting", "이미 끝난 요청"),
  decided: both("Decided", "처리 내역"),
  decidedBy: both(
    (approved: boolean, person: string) => `${approved ? "Approved" : "Declined"} by ${person}`,
    (approved, person) => `${person} 님이 ${approved ? "승인" : "거절"}`,
  ),
  latestOf: both(
    (count: number, all: number): string => (count < all ? `The latest ${count} of ${all.toLocaleString("en")}` : ""),
    (count, all) => (count < all ? `${all.toLocaleString("ko")}건 중 최근 ${count}건` : ""),
  ),
  waits: both(
    {
      sleep: (_name: string): string => "The run is asleep.",
      event: (name: string) => `The run waits for the event “${name}”.`,
      approval: (name: string, group?: string) =>
        `The run waits for ${group ? `the group “${group}”` : "someone else"} to approve “${name}”.`,
    },
    {
      sleep: () => "정해진 시각까지 쉬는 중입니다.",
      event: (name) => `“${name}” 이벤트를 기다리는 중입니다.`,
      approval: (name, group) =>
        `“${name}”에 대한 ${group ? `“${group}” 그룹` : "다른 사람"}의 승인을 기다리는 중입니다.`,
    },
  ),
  wakes: both("Goes on", "재개 시각"),
};
