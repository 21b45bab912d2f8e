import { both, counted } from "./both.ts";

export const team = {
  agents: both("Agents", "에이전트"),
  health: both(
    { up: "Up", unavailable: "Cannot store", unresponsive: "Not answering", down: "Down", external: "External" },
    { up: "정상", unavailable: "저장 불가", unresponsive: "응답 없음", down: "중단", external: "외부" },
  ),
  healthHints: both(
    {
      unavailable: "It is running, and refuses new work until its store can be written.",
      unresponsive: "Its process does not answer. If that lasts, it will be killed and started again.",
      down: "It cannot be reached. A process that has ended will be started again. If it stays down, read its log under .a2a-team.",
    },
    {
      unavailable: "실행 중이지만, 저장소에 쓸 수 있을 때까지 새 작업을 받지 않습니다.",
      unresponsive: "프로세스가 응답하지 않습니다. 이 상태가 계속되면 종료한 뒤 다시 시작합니다.",
      down: "연결할 수 없습니다. 종료된 프로세스는 다시 시작됩니다. 계속 중단되어 있으면 .a2a-team 아래의 로그를 확인하세요.",
    },
  ),
  restartReasons: both(
    { ended: "the last process ended", unresponsive: "the last process stopped answering" },
    { ended: "직전 프로세스 종료", unresponsive: "직전 프로세스 응답 없음" },
  ),
  queue: both(
    {
      waiting: "Waiting",
      active: "Active",
      delayed: "Delayed",
      sleeping: "Sleeping",
      asking: "Asking",
      completed: "Completed",
      failed: "Failed",
    },
    {
      waiting: "대기",
      active: "진행",
      delayed: "예약",
      sleeping: "휴면",
      asking: "응답 대기",
      completed: "완료",
      failed: "실패",
    },
  ),
  restarts: both(
    (count: number) => counted(count, "restart"),
    (count) => `재시작 ${count}회`,
  ),
  card: both("Card", "카드"),
  cardOf: both(
    (name: string) => `Card of ${name}`,
    (name) => `${name} 에이전트 카드`,
  ),
  trends: both("Your runs over time", "내 실행 추이"),
  periods: both({ day: "24 hours", week: "7 days", month: "30 days" }, { day: "24시간", week: "7일", month: "30일" }),
  failures: both("Failures", "실패"),
  noTrends: both(
    "You have no runs in this period. Send a request, or choose a longer period.",
    "이 기간에는 실행이 없습니다. 요청을 보내거나 더 긴 기간을 선택하세요.",
  ),
  unpriced: both(
    (count: number) => `The cost leaves out ${counted(count, "run")} whose price is unknown.`,
    (count) => `가격을 알 수 없는 실행 ${count}건은 비용에서 빠져 있습니다.`,
  ),
  triggers: both("Triggers", "트리거"),
  webhook: both("Webhook", "웹훅"),
  triggerRoute: both(
    (to: string, as: string) => `to ${to}, as ${as}`,
    (to, as) => `${as} 명의로 ${to}에 요청`,
  ),
  lastRun: both("Last run", "마지막 실행"),
  nextRun: both("Next run", "다음 실행"),
  noRunRecorded: both("None on record", "기록 없음"),
  address: both("Address", "주소"),
  fire: both("Run now", "지금 실행"),
  fireTitle: both(
    (name: string) => `Run ${name} now?`,
    (name) => `${name} 트리거를 지금 실행할까요?`,
  ),
  fireHint: both(
    (to: string, as: string) =>
      `${to} gets its request once more, in a run that belongs to ${as}. The schedule stays as it is.`,
    (to, as) => `${as} 명의로 ${to}에 요청을 한 번 더 보냅니다. 예약된 일정은 바뀌지 않습니다.`,
  ),
  memory: both("What is remembered of you", "나에 대해 기억하는 내용"),
  eraseMemory: both("Erase", "삭제"),
  eraseAllMemory: both("Erase all", "모두 삭제"),
  eraseKey: both(
    (key: string) => `Erase ${key}`,
    (key) => `${key} 삭제`,
  ),
  eraseMemoryHint: both(
    (agents: string) => `${agents} will no longer remember this. Your past runs stay as they are.`,
    (agents) => `${agents}에서 이 기억을 지웁니다. 지난 실행은 그대로 남습니다.`,
  ),
};
