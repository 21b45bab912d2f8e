/** The file format that a request asks for. */

import { HEAD_CHARS, subjectWords } from "./sentences.ts";

/** What people call each format, by its extension. */
const NAMES = {
  docx: "(?:(?:ms|microsoft) ?)?(?:word|워드)|docx",
  md: "markdown|md|마크다운",
  pdf: "pdf|피디에프",
  hwp: "hwpx?|아래아 ?한글|한글(?= ?(?:파일|문서))",
  pptx: "powerpoint|pptx?|파워포인트",
  xlsx: "excel|xlsx|엑셀",
  html: "html",
  odt: "odt",
  rtf: "rtf",
};

const NAME = String.raw`\.?(?:${Object.values(NAMES).join("|")})`;
const KIND = "(?: ?(?:documents?|docs?|files?|format|version|파일|문서|형식|포맷))";
const NAMED = `${NAME}${KIND}?(?:(?:,| and| or|[와과나]|이?랑) (?:as )?(?:an? )?${NAME}${KIND}?)*`;
const END = "(?=$|[.,;:!?\n]| (?:on|about|and|please|from|in|to|too|instead)\\b)";

/** "In Excel" and "in a word" are more often a part of the subject. */
const PHRASE = new RegExp(
  [
    `,? (?:as|into|(?<=\\bit )an?) (?:an? |both )?${NAMED}${END}`,
    `,? (?:in|to) (?:both )?(?=word|ms|microsoft|pdf|markdown|\\.?docx|(?:an? )?${NAME}${KIND})(?:an? )?${NAMED}${END}`,
    `(?<=\\ban?) ${NAME}(?= report\\b)`,
    `(?<=^| )${NAMED}(?:으?로도?(?: |$)| (?=보고서))`,
  ].join("|"),
  "gi",
);
const FILE_NAME = /\b(?:as|to) "?[^"\s]+\.(\w+)|\.(\w+)"?으?로 저장/i;
const MENTION = new RegExp(`(?<![\\w.가-힣])${NAME}(?!\\w)|\\beditable\\b|\\bfile format\\b|파일 형식`, "i");
const ONLY_ASKS =
  /^(?:make|convert|export|turn|send|get|want|need|like|report|instead|copy)$|^(?:보고서|[이그](?:거|걸|것)|바꿔|변환|만들어|내보내|보내|받|다시|해$|주)/;

const padded = (request: string): string => ` ${request.slice(0, HEAD_CHARS).normalize()}`;

export function isFormat(extension: string): boolean {
  return Object.hasOwn(NAMES, extension);
}

/** By extension. */
export function formatsIn(request: string): string[] {
  const named = FILE_NAME.exec(padded(request))?.slice(1).find(Boolean);
  const asked = [...(padded(request).match(PHRASE) ?? []), named].join(" ");
  const isAsked = ([, names]: [string, string]): boolean => new RegExp(`(?<!\\w)(?:${names})(?!\\w)`, "i").test(asked);
  return Object.entries(NAMES)
    .filter(isAsked)
    .map(([extension]) => extension);
}

export function withoutFormats(request: string): string {
  return padded(request).replace(PHRASE, "").trim();
}

/** Whether it is worth asking a model. */
export function mayAskForFormat(request: string): boolean {
  return MENTION.test(padded(request));
}

/** As "Give me that as a Word document" and "워드로 바꿔 줘" do. */
export function asksOnlyForFormat(request: string): boolean {
  return formatsIn(request).length > 0 && subjectWords(withoutFormats(request)).every((word) => ONLY_ASKS.test(word));
}
