import { both, counted } from "./both.ts";

export const activity = {
  states: both(
    {
      submitted: "Queued",
      working: "Working",
      waiting: "Waiting",
      "input-required": "Needs you",
      completed: "Completed",
      failed: "Failed",
      canceled: "Canceled",
      rejected: "Declined",
    },
    {
      submitted: "대기 중",
      working: "진행 중",
      waiting: "기다리는 중",
      "input-required": "응답 필요",
      completed: "완료",
      failed: "실패",
      canceled: "취소됨",
      rejected: "거절됨",
    },
  ),
  cancel: both("Cancel run", "실행 중단"),
  reconnecting: both(
    "Reconnecting. The run is saved, and this page will catch up.",
    "다시 연결하는 중입니다. 실행은 저장되어 있으며 연결되면 이어서 표시됩니다.",
  ),
  graph: both("Who may call whom", "에이전트 호출 관계"),
  calls: both(
    (from: string, to: string) => `${from} may call ${to}`,
    (from, to) => `${from} → ${to} 호출 가능`,
  ),
  reviewedBy: both(
    (from: string, to: string) => `${from} is reviewed by ${to}`,
    (from, to) => `${from} → ${to} 검토`,
  ),
  kinds: both({ run: "own code", url: "external" } as Record<string, string>, {
    run: "사용자 코드",
    url: "외부",
    orchestrator: "조율",
    assistant: "어시스턴트",
    reviewer: "검토",
    docs: "문서",
    web: "웹 검색",
    files: "파일",
    report: "보고서",
    developer: "개발",
    autopilot: "오토파일럿",
  }),
  roster: both("Who is on the team", "팀 구성"),
  you: both("You", "나"),
  timeline: both("Timeline", "타임라인"),
  plan: both(
    (steps: number) => `Plan of ${counted(steps, "step")}`,
    (steps) => `${steps}단계 계획`,
  ),
  requirements: both(
    (count: number) => counted(count, "requirement"),
    (count) => `요구 사항 ${count}개`,
  ),
  tokenCount: both(
    (count: number) => counted(count, "token"),
    (count) => `토큰 ${count.toLocaleString("ko")}개`,
  ),
  noWinner: both("no majority", "합의 없음"),
  effect: both("Acted outside the team", "팀 외부에 작업 수행"),
  after: both(
    (steps: string) => `after ${steps}`,
    (steps) => `${steps} 이후`,
  ),
  draft: both(
    (round: number) => `Draft ${round}`,
    (round) => `초안 ${round}`,
  ),
  rework: both(
    (round: number) => `Sent back for round ${round}`,
    (round) => `${round}회차 재작업`,
  ),
  reworks: both(
    (count: number) => counted(count, "rework"),
    (count) => `재작업 ${count}회`,
  ),
  handoff: both(
    (to: string) => `Handed to ${to}`,
    (to) => `${to}에 전달`,
  ),
  vote: both(
    (winner: string) => `Vote: ${winner}`,
    (winner) => `투표 결과: ${winner}`,
  ),
  chosen: both("Chosen", "채택됨"),
  choseResultOf: both(
    (agent: string) => `Chose the result of ${agent}`,
    (agent) => `${agent}의 결과를 채택`,
  ),
  leftBranch: both("Left a branch", "브랜치 생성"),
  resumed: both(
    (agent: string) => `${agent} crashed, and resumed here`,
    (agent) => `${agent} 비정상 종료 후 여기서 재개`,
  ),
  awaitsBudget: both("Waits for budget that another call holds", "다른 호출이 잡아 둔 예산을 기다림"),
  rawMessages: both("Raw A2A messages", "A2A 원본 메시지"),
  rawHint: both(
    "Long texts and the contents of files are cut short here.",
    "긴 텍스트와 파일 내용은 생략되어 있습니다.",
  ),
};
