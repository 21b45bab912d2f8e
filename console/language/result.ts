import { both } from "./both.ts";

export const result = {
  noResult: both("Ask the team something", "팀에 요청을 보내 보세요"),
  noResultHint: both(
    "You see each call as it happens, and then the answer with its sources, files, verdicts and cost.",
    "에이전트 사이의 호출이 실시간으로 표시되고, 답변과 함께 출처, 파일, 검토 결과와 비용을 볼 수 있습니다.",
  ),
  working: both("The team is working on it…", "팀이 작업하고 있습니다…"),
  canceledHint: both(
    "The run was canceled. Send the request again to start over.",
    "실행이 취소되었습니다. 다시 시작하려면 요청을 새로 보내세요.",
  ),
  emptyAnswer: both(
    "The run ended without an answer. Its timeline shows what was done.",
    "답변 없이 실행이 끝났습니다. 타임라인에서 과정을 확인하세요.",
  ),
  copy: both("Copy the answer", "답변 복사"),
  image: both("image", "이미지"),
  approvalNeeded: both("Your approval is needed", "승인이 필요합니다"),
  answerNeeded: both("The team has a question", "팀의 질문에 답해 주세요"),
  approve: both("Approve", "승인"),
  decline: both("Decline", "거절"),
  answer: both("Answer", "답변"),
  yourAnswer: both("Your answer", "답변 내용"),
  sources: both("Sources", "출처"),
  source: both(
    (number: number) => `Source ${number}`,
    (number) => `출처 ${number}`,
  ),
  page: both(
    (number: number) => `page ${number}`,
    (number) => `${number}쪽`,
  ),
  slide: both(
    (number: number) => `slide ${number}`,
    (number) => `슬라이드 ${number}`,
  ),
  row: both(
    (number: number) => `row ${number}`,
    (number) => `${number}행`,
  ),
  noQuote: both("The agent quoted no passage from this source.", "이 출처에는 인용된 구절이 없습니다."),
  files: both("Files", "파일"),
  downloadZip: both("Download zip", "zip 다운로드"),
  download: both(
    (name: string) => `Download ${name}`,
    (name) => `${name} 다운로드`,
  ),
  views: both(
    { code: "Code", preview: "Preview", changes: "Changes" },
    { code: "코드", preview: "미리 보기", changes: "변경 내용" },
  ),
  notShown: both(
    "This file cannot be shown here. Download it to open it.",
    "여기에서 표시할 수 없는 파일입니다. 다운로드해서 여세요.",
  ),
  rounds: both("Rounds to compare", "비교할 회차"),
  noChanges: both("This file did not change between these rounds.", "두 회차 사이에 이 파일은 바뀌지 않았습니다."),
  review: both("Review", "검토"),
  reviews: both(
    {
      passed: "Review passed",
      rejected: "Rejected by review",
      unchecked: "Could not be checked",
      none: "Not reviewed",
    },
    { passed: "검토 통과", rejected: "검토에서 반려됨", unchecked: "검사하지 못함", none: "검토 안 함" },
  ),
  outcomes: both(
    { passed: "Passed", rejected: "Rejected", unchecked: "Unchecked", skipped: "Skipped" },
    { passed: "통과", rejected: "반려", unchecked: "미검사", skipped: "건너뜀" },
  ),
  readByModel: both("judged by a model", "모델이 판단"),
  round: both(
    (number: number) => `Round ${number}`,
    (number) => `${number}회차`,
  ),
  verified: both("Signature verified", "서명 확인됨"),
  notVerified: both("Signature not verified", "서명 확인 안 됨"),
  notYetVerified: both("Not yet verified", "서명 확인 전"),
  usage: both("Usage", "사용량"),
  modelCalls: both("Model calls", "모델 호출"),
  tokens: both("Tokens", "토큰"),
  cost: both("Cost", "비용"),
  time: both("Time", "시간"),
  ofLimit: both(
    (limit: string) => `of ${limit}`,
    (limit) => `한도 ${limit}`,
  ),
  noLimit: both("no limit", "한도 없음"),
  unknown: both("unknown", "알 수 없음"),
  incomplete: both(
    "Some spending went unreported, so these figures are lower bounds.",
    "보고되지 않은 사용량이 있어 실제 값은 더 클 수 있습니다.",
  ),
};
