import { both, counted } from "./both.ts";

export const insight = {
  board: both("Board", "작업 보드"),
  boardItems: both("Items", "항목"),
  skipItems: both("Go past the items", "항목 건너뛰기"),
  allItems: both("All", "전체"),
  stoppedBy: both(
    {
      budget: "Stopped at the limit of its budget",
      time: "Stopped at its time limit",
      same_failure: "Stopped because one failure kept coming",
      items: "Stopped at its limit of items",
    },
    {
      budget: "예산 한도에 이르러 중단했습니다",
      time: "시간 한도에 이르러 중단했습니다",
      same_failure: "같은 실패가 반복되어 중단했습니다",
      items: "항목 수 한도에 이르러 중단했습니다",
    },
  ),
  goOn: both("Go on", "이어서 하기"),
  goOnHint: both(
    "A new run takes up what is left, with a new budget.",
    "새 실행이 새 예산으로 남은 항목을 이어서 합니다.",
  ),
  itemFacts: both(
    { agent: "Agent", attempts: "Attempts", cost: "Cost in this run", branch: "Branch", doneWhen: "Done when" },
    { agent: "에이전트", attempts: "시도 횟수", cost: "이번 실행의 비용", branch: "브랜치", doneWhen: "완료 기준" },
  ),
  openEarlierRun: both("Open the run that did it", "이 항목을 마친 실행 열기"),

  audit: both("Audit", "감사 기록"),
  auditHint: both(
    "What this run was allowed, who approved what, and what it cost.",
    "이 실행에 허용된 작업, 승인한 사람, 비용입니다.",
  ),
  auditParts: both(
    { decisions: "Decisions", approvals: "Approvals", verdicts: "Verdicts", files: "Files", cost: "Cost by agent" },
    { decisions: "정책 판정", approvals: "승인", verdicts: "검토 결과", files: "파일", cost: "에이전트별 비용" },
  ),
  auditRulings: both(
    { allow: "Allowed", ask: "Asked", deny: "Denied" },
    { allow: "허용", ask: "승인 요청", deny: "거부" },
  ),
  auditRisks: both(
    { read: "reads only", reversible: "reversible", irreversible: "irreversible" },
    { read: "읽기 전용", reversible: "되돌릴 수 있음", irreversible: "되돌릴 수 없음" },
  ),
  auditAnswers: both(
    { approved: "Approved", declined: "Declined", open: "Open", unanswered: "Unanswered" },
    { approved: "승인됨", declined: "거절됨", open: "대기 중", unanswered: "응답 없음" },
  ),
  auditNoRule: both("no rule", "해당 규칙 없음"),
  auditNothing: both("Nothing was decided, approved, reviewed or spent.", "판정, 승인, 검토, 비용 기록이 없습니다."),
  modelCallCount: both(
    (count: number) => counted(count, "model call"),
    (count) => `모델 호출 ${count.toLocaleString("ko")}회`,
  ),

  modelCallOf: both(
    (agent: string) => `Model call of ${agent}`,
    (agent) => `${agent}의 모델 호출`,
  ),
  promptStep: both(
    (step: string) => `step ${step}`,
    (step) => `${step}단계`,
  ),
  tokensInOut: both(
    (sent: string, got: string) => `${sent} tokens in, ${got} out`,
    (sent, got) => `입력 ${sent}토큰, 출력 ${got}토큰`,
  ),
  promptRoles: both(
    { system: "System", user: "User", assistant: "Assistant", tool: "Tool result", reply: "Reply" },
    { system: "시스템", user: "사용자", assistant: "어시스턴트", tool: "도구 결과", reply: "응답" },
  ),
  promptTools: both(
    (count: number) => `${counted(count, "tool")} offered`,
    (count) => `제공된 도구 ${count}개`,
  ),
  promptPrivate: both("Only an admin sees this message.", "이 메시지는 관리자만 볼 수 있습니다."),
  promptNotKept: both("This call's prompt was not kept.", "이 호출의 프롬프트는 보관되지 않았습니다."),
  promptNoReply: both("The model has given no reply.", "모델의 응답이 없습니다."),
  runAgain: both("Run again from this step", "이 단계부터 다시 실행"),
  runAgainHint: both(
    "A new run reuses the steps before this one, and does the rest with today's code and prompts.",
    "새 실행이 앞 단계의 결과는 그대로 쓰고, 나머지는 지금의 코드와 프롬프트로 다시 합니다.",
  ),
  downloadCase: both("Download as an eval case", "평가 사례로 다운로드"),

  searchingOlder: both("Searching older runs…", "이전 실행을 검색하는 중…"),
  runCountSoFar: both(
    (count: number) => `${counted(count, "run")} so far`,
    (count) => `지금까지 실행 ${count.toLocaleString("ko")}건`,
  ),

  rateAs: both({ up: "Good answer", down: "Bad answer" }, { up: "좋은 답변", down: "아쉬운 답변" }),
  ratingNote: both("What was wrong?", "무엇이 아쉬웠나요?"),
  ratingNoteHint: both(
    "An admin sees your name, the question and this note.",
    "관리자에게 이름, 질문, 이 메모가 표시됩니다.",
  ),
  saveNote: both("Save note", "메모 저장"),
  noteSaved: both("Saved", "저장됨"),
  eraseRun: both("Erase this run", "이 실행 지우기"),
  eraseRunTitle: both("Erase this run?", "이 실행을 지울까요?"),
  eraseRunHint: both(
    "Its request, answer, files and prompts go from every agent, for good. What it cost stays counted.",
    "요청, 답변, 파일, 프롬프트가 모든 에이전트에서 영구히 지워집니다. 사용한 비용은 집계에 남습니다.",
  ),
  eraseOthersHint: both(
    "Its retries and the later turns of its conversation hold its words, so they go too.",
    "다시 실행한 기록과 같은 대화의 이후 요청에도 내용이 들어 있어 함께 지워집니다.",
  ),
  eraseKept: both("These kept documents go too:", "보관한 다음 문서도 함께 지워집니다:"),
  eraseRuns: both(
    (count: number) => `Erase ${counted(count, "run")}`,
    (count) => `실행 ${count}건 지우기`,
  ),

  yourQuota: both("Your quota", "내 사용 한도"),
  quotaLeft: both(
    (left: string, all: string) => `${left} of ${all} left`,
    (left, all) => `${all} 중 ${left} 남음`,
  ),
  quotaResets: both(
    (when: string) => `resets ${when}`,
    (when) => `${when} 초기화`,
  ),

  teamUsage: both("The team's usage", "팀 사용량"),
  usagePeriods: both(
    { week: "7 days", month: "30 days", quarter: "90 days" },
    { week: "7일", month: "30일", quarter: "90일" },
  ),
  costBy: both(
    { day: "Cost by day", person: "Cost by person", agent: "Cost by agent" },
    { day: "일별 비용", person: "사용자별 비용", agent: "에이전트별 비용" },
  ),
  runsBy: both({ day: "Runs by day", person: "Runs by person" }, { day: "일별 실행", person: "사용자별 실행" }),
  usageNone: both("Nobody has sent a request in this period.", "이 기간에는 요청이 없습니다."),
  usageDays: both("Days are those of UTC.", "날짜는 UTC 기준입니다."),
  usageUnpriced: both(
    (count: number) => `The cost leaves out ${counted(count, "model call")} whose price is unknown.`,
    (count) => `가격을 알 수 없는 모델 호출 ${count.toLocaleString("ko")}회는 비용에서 빠져 있습니다.`,
  ),
  usageEstimated: both(
    (cost: string) => `${cost} of it is an estimate for calls that were cut off.`,
    (cost) => `도중에 끊긴 호출의 추정 비용(${cost})이 포함되어 있습니다.`,
  ),
  questionLists: both(
    { unanswered: "Questions with no answer", down: "Answers rated down" },
    { unanswered: "답을 찾지 못한 질문", down: "아쉽다고 평가된 답변" },
  ),
  showOlder: both("Show older", "이전 항목 보기"),
};
