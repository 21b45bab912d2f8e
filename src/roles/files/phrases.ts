import type { Language } from "../../core/text/language.ts";
import type { Entry } from "../../services/files/file-store.ts";
import type { Audience } from "../permissions/audience.ts";

function whoInEnglish(audience: Audience): string {
  const groups = audience.map((any) => any.join(" or ")).join(", and also in ");
  return groups ? `people in ${groups}` : "every client of this team";
}

function whoInKorean(audience: Audience): string {
  const groups = audience.map((any) => `${any.join(" 또는 ")} 그룹`).join("이면서 ");
  return groups ? `${groups}에 속한 사용자` : "이 팀의 모든 사용자";
}

const en = {
  empty: "The folder has no files.",
  noMatch: (words: string) => `No file matches "${words}".`,
  more: (shown: number) => `Only the first ${shown} are shown.`,
  fetched: (count: number) => `Fetched ${count} ${count === 1 ? "file" : "files"}:`,
  saved: "Saved",
  unchanged: "Already saved",
  declined: "Not approved, so not saved",
  nothingToSave: 'There is nothing to save. Send a file with "Save this", or name one of this conversation.',
  which: 'Which file or folder? Ask again with its name, as in "Read budget.csv".',
  confirmSave: (paths: string, place: Audience) =>
    `save ${paths} in the shared folder, which ${whoInEnglish(place)} can read`,
  confirmWider: (paths: string, place: Audience, content: Audience) =>
    `save ${paths} where ${whoInEnglish(place)} can read it, though this conversation has drawn on files that are only for ${whoInEnglish(content)}`,
  confirmIndex: (place: string) => `keep the files of ${place} in your index, for your later conversations`,
  leftOut: (path: string, cause: string) => `${path} was left out. ${cause}`,
  notIndexed: "Not approved, so not indexed.",
  readers: (agent: string, inDrive: boolean, place: Audience) =>
    `This is the shared folder of the agent ${agent}. ${place.length > 0 ? `In this team only ${whoInEnglish(place)}` : "Every client of this team"} can read it${inDrive ? ", and so can everyone who has access in Google Drive" : ""}.`,
};

export type Phrases = typeof en;

export const PHRASES: Record<Language, Phrases> = {
  en,
  ko: {
    empty: "폴더에 파일이 없습니다.",
    noMatch: (words) => `"${words}"에 해당하는 파일이 없습니다.`,
    more: (shown) => `처음 ${shown}개만 표시합니다.`,
    fetched: (count) => `파일 ${count}개를 가져왔습니다.`,
    saved: "저장했습니다",
    unchanged: "이미 저장되어 있습니다",
    declined: "승인되지 않아 저장하지 않았습니다",
    nothingToSave:
      '저장할 내용이 없습니다. 파일을 첨부하거나 이 대화의 파일 이름을 넣어 "저장해 줘"라고 다시 요청해 주세요.',
    which: '어느 파일이나 폴더인가요? "일정.txt를 읽어 줘"처럼 이름을 넣어 다시 요청해 주세요.',
    confirmSave: (paths, place) => `${whoInKorean(place)}가 읽을 수 있는 공유 폴더에 저장: ${paths}`,
    confirmWider: (paths, place, content) =>
      `${whoInKorean(content)}만 읽을 수 있는 파일을 참고한 대화의 내용을 ${whoInKorean(place)}가 읽을 수 있는 곳에 저장: ${paths}`,
    confirmIndex: (place) => `이후 대화에서도 쓰도록 개인 색인에 보관: ${place}`,
    leftOut: (path, cause) => `${path} 파일은 제외했습니다: ${cause}`,
    notIndexed: "승인되지 않아 색인하지 않았습니다.",
    readers: (agent, inDrive, place) =>
      `${agent} 에이전트의 공유 폴더이며, ${whoInKorean(place)}${inDrive ? "와 Google Drive에서 권한이 있는 사람이" : "가"} 읽을 수 있습니다.`,
  },
};

/** A path as a Markdown code span, so that no name is read as markup. */
export function shownPath(path: string): string {
  return path.includes("`") ? `\`\` ${path} \`\`` : `\`${path}\``;
}

export function entryLine({ path, folder, size, modified }: Entry): string {
  const facts = [size !== undefined && `${Math.ceil(size / 1024)} KB`, modified?.slice(0, 10)]
    .filter(Boolean)
    .join(", ");
  return folder ? `- ${shownPath(`${path}/`)}` : `- ${shownPath(path)}${facts && ` (${facts})`}`;
}
