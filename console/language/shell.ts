import { both, counted } from "./both.ts";

export const shell = {
  pages: both("Pages", "페이지"),
  columns: both("Parts of the run", "실행 화면"),
  runs: both("Runs", "실행"),
  team: both("Team", "팀"),
  asked: both("Requests", "요청"),
  activity: both("Activity", "진행 과정"),
  result: both("Result", "결과"),
  skipToComposer: both("Go to the request box", "요청 입력란으로 이동"),
  skipToResult: both("Go to the result", "결과로 이동"),
  lightTheme: both("Use the light theme", "밝은 테마로 전환"),
  darkTheme: both("Use the dark theme", "어두운 테마로 전환"),
  agentsUp: both(
    (up: number, all: number) => `${up} of ${counted(all, "agent")} up`,
    (up, all) => `에이전트 ${all}개 중 ${up}개 정상`,
  ),
  agentsDown: both(
    (count: number) => `${counted(count, "agent")} down`,
    (count) => `에이전트 ${count}개 중단`,
  ),
  offline: both("No connection", "연결 끊김"),
  silentAgents: both(
    (agents: string) => `No answer from ${agents}, so this list may be incomplete.`,
    (agents) => `${agents}에서 응답이 없어 목록이 완전하지 않을 수 있습니다.`,
  ),
  back: both("Cancel", "취소"),
  loading: both("Loading…", "불러오는 중…"),
  retry: both("Try again", "다시 시도"),
  close: both("Close", "닫기"),
  unreachable: both("The team cannot be reached", "팀에 연결할 수 없습니다"),
  unreachableHint: both(
    "Check your connection, or start the team with `a2a-team up`.",
    "네트워크를 확인하거나 `a2a-team up`으로 팀을 시작하세요.",
  ),
  notDrawn: both("This part of the run cannot be shown", "실행의 이 부분을 표시할 수 없습니다"),
  notDrawnHint: both(
    "The run is saved, and `a2a-team show` prints all of it.",
    "실행은 저장되어 있으며 `a2a-team show`로 전체를 볼 수 있습니다.",
  ),
  noSuchRun: both("There is no such run", "실행을 찾을 수 없습니다"),
  noSuchRunHint: both(
    "A run is visible only to the person who started it. Choose one of yours, or send a request.",
    "실행은 요청한 사람에게만 보입니다. 목록에서 고르거나 새 요청을 보내세요.",
  ),
  signIn: both("Sign in", "로그인"),
  signOut: both("Sign out", "로그아웃"),
  signInTo: both(
    (team: string) => `Sign in to ${team}`,
    (team) => `${team} 로그인`,
  ),
  signInHint: both(
    "Use your token from the team file or from your identity provider. It stays in this tab. A client certificate cannot sign in here.",
    "팀 파일에 등록되었거나 ID 공급자가 발급한 토큰을 입력하세요. 토큰은 이 탭에만 보관됩니다. 클라이언트 인증서로는 로그인할 수 없습니다.",
  ),
  localSignInHint: both(
    "Only the account that started this team gets in. Open the address that a2a-team up printed, or paste the file console-token from the team's state folder.",
    "이 팀을 시작한 계정만 들어올 수 있습니다. a2a-team up이 출력한 주소를 열거나, 팀 상태 폴더에 있는 console-token 파일의 내용을 붙여 넣으세요.",
  ),
  noTokens: both("This team takes no token", "이 팀에는 등록된 토큰이 없습니다"),
  noTokensHint: both(
    "The console needs one, since a client certificate cannot sign in here. Add a client with `token` or `oidc` to the team file.",
    "클라이언트 인증서로는 콘솔에 로그인할 수 없습니다. 팀 파일에 `token` 또는 `oidc` 클라이언트를 추가하세요.",
  ),
  continueWith: both(
    (provider: string) => `Continue with ${provider}`,
    (provider) => `${provider} 계정으로 계속`,
  ),
  useToken: both("Use a token", "토큰으로 로그인"),
  expired: both(
    "Your sign-in has ended. What you had typed comes back when you sign in again.",
    "로그인이 만료되었습니다. 다시 로그인하면 입력하던 내용이 그대로 표시됩니다.",
  ),
  token: both("Token", "토큰"),
  wrongToken: both(
    "That token is not one of this team's. Check it, or ask whoever runs the team.",
    "이 팀에 등록된 토큰이 아닙니다. 다시 확인하거나 팀 운영자에게 문의하세요.",
  ),
};
