import { both, counted } from "./both.ts";

export const asked = {
  newConversation: both("New conversation", "새 대화"),
  search: both("Search runs", "실행 검색"),
  noRuns: both("No runs yet", "아직 실행이 없습니다"),
  noRunsHint: both(
    "Write a request below. Runs from the command line appear here too.",
    "아래에 요청을 입력하세요. 명령줄에서 시작한 실행도 여기에 표시됩니다.",
  ),
  noMatches: both("No run matches", "일치하는 실행이 없습니다"),
  noMatchesHint: both(
    "No request and its answer have all of these words. Try fewer.",
    "이 단어를 모두 포함한 요청과 답변이 없습니다. 단어를 줄여 보세요.",
  ),
  runCount: both(
    (count: number) => counted(count, "run"),
    (count) => `실행 ${count.toLocaleString("ko")}건`,
  ),
  untitled: both("A request without text", "내용 없는 요청"),
  request: both("Request", "요청 내용"),
  askPlaceholder: both("Ask the team…", "팀에 요청하기…"),
  followUpPlaceholder: both("Follow up in this conversation…", "이 대화에서 이어서 요청하기…"),
  answerPlaceholder: both("Answer the team's question…", "팀의 질문에 답하기…"),
  approvalPlaceholder: both("Answer yes or no…", "예 또는 아니요로 답하기…"),
  attachAgain: both(
    (names: string) => `A reload drops attachments. Attach again: ${names}`,
    (names) => `페이지를 새로 불러와 첨부 파일이 빠졌습니다. 다시 첨부하세요: ${names}`,
  ),
  send: both("Send", "보내기"),
  sendHint: both("Shift+Enter for a new line", "Shift+Enter로 줄 바꿈"),
  attach: both("Attach files", "파일 첨부"),
  remove: both(
    (name: string) => `Remove ${name}`,
    (name) => `${name} 제거`,
  ),
  tooLarge: both(
    (limit: string) => `Attachments may come to ${limit} in all. Remove some.`,
    (limit) => `첨부 파일은 모두 합쳐 ${limit}까지 보낼 수 있습니다. 일부를 제거하세요.`,
  ),
  suggestions: both("Try asking", "이렇게 요청해 보세요"),
};
