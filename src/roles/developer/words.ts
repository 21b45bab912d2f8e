import type { Language } from "../../core/text/language.ts";

interface Words {
  preparing: string;
  usesLfs: string;
  cutShort: string;
  unchanged: string;
  checkedOut(branch: string): string;
  summary(files: number): string;
}

export const WORDS: Record<Language, Words> = {
  en: {
    preparing: "Preparing a working copy",
    usesLfs: "The working copy has Git LFS pointers in place of their files, and new files are committed as they are.",
    cutShort: "The output token limit cut the model short, so the work may be unfinished. Raise its max_output_tokens.",
    unchanged: "No file was changed.",
    checkedOut: (branch) => `${branch} is checked out, so the work goes on in a new branch.`,
    summary: (files) => `${files} ${files === 1 ? "file" : "files"} changed.`,
  },
  ko: {
    preparing: "작업 사본을 준비하고 있습니다",
    usesLfs: "작업 사본에는 Git LFS 파일 대신 포인터만 있고, 새 파일은 LFS를 거치지 않고 커밋됩니다.",
    cutShort: "출력 토큰 한도로 모델의 답이 끊겨 작업이 덜 끝났을 수 있습니다. max_output_tokens를 늘리세요.",
    unchanged: "바뀐 파일이 없습니다.",
    checkedOut: (branch) => `${branch} 브랜치가 체크아웃되어 있어 새 브랜치에서 작업을 이어 갑니다.`,
    summary: (files) => `파일 ${files}개를 변경했습니다.`,
  },
};
