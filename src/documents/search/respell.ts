import { type Question, questionOf } from "./question.ts";

const WORD = /(?<![\p{L}\d-])[a-z]{1,20}(?:-[a-z]{1,20})?(?![\p{L}\d-])/giu;

/** To re-sign is not to resign. */
const joined = (word: string): string => word.replace(/(?<!^re)-/, "");

/** The question with its words hyphenated as `texts` have them, as "Wi-Fi" for "wifi". Undefined if they are already. */
export function respelt({ text, whole }: Question, texts: readonly string[]): Question | undefined {
  const written = new Set(texts.join("\n").toLowerCase().match(WORD));
  const spellings = new Map([...written].map((word) => [joined(word), word]));
  const asWritten = text.replace(WORD, (word) =>
    written.has(word.toLowerCase()) ? word : (spellings.get(joined(word.toLowerCase())) ?? word),
  );
  return asWritten === text ? undefined : questionOf(asWritten, whole.slice(0, -text.trim().length));
}
