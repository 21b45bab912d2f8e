import { both, counted } from "./both.ts";

const figure = (count: number): string => count.toLocaleString("en");

/** A reader needs one group of each list. */
function audience(lists: string[][], everyone: string, or: string, and: string): string {
  const each = lists.map((groups) =>
    groups.length > 1 && lists.length > 1 ? `(${groups.join(or)})` : groups.join(or),
  );
  return each.join(and) || everyone;
}

export const documents = {
  documents: both("Documents", "문서"),
  documentsOf: both(
    (agent: string) => `Documents of ${agent}`,
    (agent) => `${agent}의 문서`,
  ),
  index: both({ files: "Indexed files", passages: "Passages" } as Record<string, string>, {
    files: "색인된 파일",
    passages: "구절",
  }),
  documentColumns: both(
    { name: "Name", state: "State", size: "Size", date: "Changed", readers: "Readers", actions: "Actions" },
    { name: "이름", state: "상태", size: "크기", date: "수정 시각", readers: "열람 권한", actions: "작업" },
  ),
  documentStates: both(
    { indexed: "Indexed", partial: "Partly indexed", pending: "Being read", unreadable: "Unreadable" },
    { indexed: "색인됨", partial: "일부만 색인됨", pending: "읽는 중", unreadable: "읽을 수 없음" },
  ),
  readers: both(
    (lists: string[][]) => audience(lists, "Everyone", " or ", " and "),
    (lists) => audience(lists, "모두", " 또는 ", " 및 "),
  ),
  searchDocuments: both("Search by name", "이름으로 검색"),
  allDocuments: both("All", "전체"),
  troubled: both(
    (count: number) => `With a problem (${figure(count)})`,
    (count) => `문제 있음 (${figure(count)})`,
  ),
  range: both(
    (first: number, last: number, all: number) => `${figure(first)}–${figure(last)} of ${figure(all)}`,
    (first, last, all) => `${figure(all)}개 중 ${figure(first)}–${figure(last)}`,
  ),
  previousPage: both("Previous page", "이전 페이지"),
  nextPage: both("Next page", "다음 페이지"),
  noDocuments: both("There are no documents yet.", "아직 문서가 없습니다."),
  noDocumentMatches: both("No document matches.", "일치하는 문서가 없습니다."),
  upload: both("Add documents", "문서 추가"),
  uploadFolder: both("Add a folder", "폴더 추가"),
  uploads: both("Uploads", "업로드"),
  uploading: both(
    (done: number, all: number) => `Uploading: ${figure(done)} of ${counted(all, "file")} done`,
    (done, all) => `업로드 중: 파일 ${figure(all)}개 중 ${figure(done)}개 완료`,
  ),
  uploadsDone: both(
    (saved: number, failed: number) => `${counted(saved, "file")} saved${failed > 0 ? `, ${figure(failed)} not` : ""}`,
    (saved, failed) => `파일 ${figure(saved)}개 저장${failed > 0 ? `, ${figure(failed)}개 실패` : ""}`,
  ),
  uploadStates: both(
    {
      waiting: "Waiting",
      added: "Added",
      replaced: "Replaced",
      skipped: "Skipped, as a hidden file",
      exists: "A different file has this name",
      interrupted: "Cut off, and may not be saved",
      refused: "Refused",
    },
    {
      waiting: "대기 중",
      added: "추가됨",
      replaced: "교체됨",
      skipped: "숨김 파일이라 건너뜀",
      exists: "같은 이름의 다른 파일이 있음",
      interrupted: "연결이 끊겨 저장되지 않았을 수 있음",
      refused: "거부됨",
    },
  ),
  overLimit: both(
    (limit: string) => `Larger than ${limit}`,
    (limit) => `${limit} 초과`,
  ),
  clearUploads: both("Clear this list", "목록 지우기"),
  replace: both("Replace", "교체"),
  replaceAll: both("Replace all", "모두 교체"),
  replaceDocument: both(
    (name: string) => `Replace ${name}`,
    (name) => `${name} 교체`,
  ),
  replaceTitle: both("Replace this document?", "문서를 교체할까요?"),
  replaceHint: both(
    (name: string, by: string) => `${name} keeps its name, and gets the contents of ${by}. This cannot be undone.`,
    (name, by) => `${name} 파일의 내용이 ${by} 파일의 내용으로 바뀝니다. 이름은 그대로이며, 되돌릴 수 없습니다.`,
  ),
  removeDocument: both("Remove this document?", "문서를 삭제할까요?"),
  removeDocumentHint: both(
    (name: string, agent: string) =>
      `${name} is deleted from the folder of ${agent}, and no new answer will draw on it. This cannot be undone.`,
    (name, agent) => `${name} 파일이 ${agent}의 폴더에서 삭제되고 이후 답변에 쓰이지 않습니다. 되돌릴 수 없습니다.`,
  ),
  removeIt: both("Remove", "삭제"),
};
