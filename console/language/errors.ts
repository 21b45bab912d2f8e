import { KOREAN_ERRORS } from "./errors.ko.ts";
import { language } from "./text.ts";

const MEANINGS = new Map<string | undefined, string>(Object.entries(KOREAN_ERRORS));

/** An English message may quote a Korean name, so Hangul alone does not tell. The end of a sentence does. */
const KOREAN_SENTENCE = /[다요까](?:[.?:]|$)/;

/** What an error's code means, for someone who reads Korean. Undefined where its own message will do, or the code is not ours. */
export function useMeaning(): (code: string | undefined, message: string) => string | undefined {
  const isKorean = language.useValue() === "ko";
  return (code, message) => (isKorean && !KOREAN_SENTENCE.test(message) ? MEANINGS.get(code) : undefined);
}
