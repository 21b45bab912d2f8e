import type { Task } from "../agent/agent.ts";
import type { Basis } from "../agent/content.ts";

export type Language = "en" | "ko";

/** One fixed text in each language. */
export type Bilingual = Record<Language, string>;

/** The language to answer in: Korean when the text has any Hangul. */
export function languageOf(text: string): Language {
  return /\p{Script=Hangul}/u.test(text) ? "ko" : "en";
}

/** Warns in the language of the task's request. */
export function warnIn(task: Pick<Task, "input" | "warn">, texts: Bilingual): void {
  task.warn(texts[languageOf(task.input.text)]);
}

/** Tells of progress in the language of the task's request. */
export function progressIn(task: Pick<Task, "input" | "progress">, texts: Bilingual): void {
  task.progress(texts[languageOf(task.input.text)]);
}

export const BADGES: Record<Language, Record<Basis, string>> = {
  en: {
    documents: "From documents",
    web: "From the web",
    model: "From the model alone",
    mixed: "From several sources",
    none: "Nothing found",
  },
  ko: {
    documents: "문서 기반",
    web: "웹 검색 기반",
    model: "모델 지식 기반",
    mixed: "여러 출처 기반",
    none: "찾지 못함",
  },
};
