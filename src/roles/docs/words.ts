import type { Language } from "../../core/language.ts";

const MAX_LISTED = 20;

const listed = (names: string[]): string =>
  names.slice(0, MAX_LISTED).join(", ") + (names.length > MAX_LISTED ? ", …" : "");

const en = {
  searching: "Searching the documents",
  reading: "Reading the files",
  nothing: "The documents do not answer this.",
  indexed: (names: string[]) => `Indexed ${names.length} ${names.length === 1 ? "file" : "files"}: ${listed(names)}.`,
  forgotten: (names: string[]) => `Removed from the index: ${listed(names)}.`,
  opening: "A summary needs a model, so this is how the text begins.",
};

export const WORDS: Record<Language, typeof en> = {
  en,
  ko: {
    searching: "문서를 검색하는 중",
    reading: "파일을 읽는 중",
    nothing: "문서에서 답을 찾지 못했습니다.",
    indexed: (names) => `파일 ${names.length}개를 색인했습니다: ${listed(names)}.`,
    forgotten: (names) => `색인에서 삭제했습니다: ${listed(names)}.`,
    opening: "요약하려면 모델이 필요하여 글의 첫 부분을 인용했습니다.",
  },
};
