/** What a request asks of a folder of files. */

import { pointsAtAttachment } from "./documents.ts";
import { certaintyOf, withNamesMarked } from "./effects.ts";
import { formatsIn, withoutFormats } from "./formats.ts";
import { verbOf } from "./sentences.ts";
import { IN_DOCUMENTS } from "./web.ts";

export interface FileCommand {
  /** `attachment` is a question about the files that came with the request. */
  action: "list" | "search" | "read" | "index" | "upload" | "attachment";
  target: string;
  /** Those of the given files that it is about. Empty for all. */
  files: string[];
  unsure: boolean;
}

const FILE = /\b(?:files?|folders?|director(?:y|ies)|drive)\b|[^\s.]\.[a-z]{2,4}x?\b|파일|폴더|드라이브/i;
const FILE_VERB =
  /^(?:list|show|find|search|locate|open|read|fetch|get|download|보여|찾아|검색|나열|열어|읽어|가져|다운로드|내려받)/;
const LISTING =
  /\b(?:what|which) (?:files|folders) (?:are|do (?:we|i) have)|\bwhat(?:'s| is) in (?:\S+ ){1,3}folder|(?:파일|폴더) (?:목록|리스트)|(?:어떤|무슨) 파일이 있/i;
const FOLDER = /\b(?:folders?|director(?:y|ies)|drive)\b|폴더|드라이브/i;
const VERBS = {
  read: /\b(read|open|fetch|get|download|index)\b|읽|열어|가져|다운로드|내려받|색인|인덱싱/i,
  list: /\b(list|ls|what files|which files are|what('s| is) in)\b|목록|리스트|나열|뭐가 있/i,
  search: /\b(find|search|look(ing)? (up|for)|locate|where)\b|찾|검색/i,
};
const CHANGES = /^(please )?(delete|remove|rename|move|share)\b|(삭제|지워|옮겨|이동|공유)(해)? ?(줘|주세요)?[.!]?$/i;

const ENGLISH =
  "please can could you me show save upload store put read open fetch get download index list ls find search look looking up for locate where " +
  "what what's which is are there all every the a an this that these those it them my our in into inside on to from of under as and with " +
  "named called about containing contents files file folder folders directory google drive attached attachment";
const KOREAN =
  "(이|그|저|어떤|내|우리|모든|모두|전부|좀|구글|드라이브|파일들?|폴더|목록|리스트|내용|이름|관련|첨부한?|안|있는|뭐가|있어|있나요|이거|그거|이것|그것|결과|줘|주세요|줄래)(을|를|은|는|의|에|에서|으?로)?|" +
  "(저장|업로드|다운로드|색인|인덱싱|검색|나열)([해하]\\S*)?|(올려|읽어|열어|가져[와오]|내려받아|찾아|보여|알려)\\S*";
const FILLER = new RegExp(`^(${ENGLISH.replaceAll(" ", "|")}|${KOREAN})$`, "i");
const PARTICLE = /(?<=..)(을|를|에서|에|으로|의)$|(?<=\w)(로|이?라는)$/;
const QUOTED = /["“`]([^"”`]+)["”`]|(?:^|\s)['‘]([^'’]+)['’]|(https:\/\/[!-~]*[\w=/-])/;

/** What is left between the words that only ask. Those in the middle stay, as in "notes for the board". */
function named(text: string): string {
  const words = text.split(/\s+/).map((word) => word.replace(/(?<=[^./])[.,?!:]$/, ""));
  const isName = (word: string): boolean => word !== "" && !FILLER.test(word);
  return words
    .slice(words.findIndex(isName), words.findLastIndex(isName) + 1)
    .join(" ")
    .replace(PARTICLE, "");
}

/** In "save the report to X", only X is a place. */
function destination(text: string): string {
  const [, english, korean] =
    /\b(?:to|into|in|as|under) (.+)|(?:^|[을를] )((?:(?![을를] ).)+(?:에|으로|\w로)) /i.exec(text) ?? [];
  return (english ?? korean ?? "")
    .split(/ as |(?<=에) /)
    .map(named)
    .join("/");
}

/** A person, an address or another service, even where the folder has a subfolder of that name. */
const ELSEWHERE =
  /\b(?:to|in|into|under) (?:the )?(?:(?:me|myself|us|you|yourself|him|her|them|there|it|trash|cloud|e?-?mail|dropbox|slack|onedrive|sharepoint|icloud|notion|teams|github|s3)(?![\w-]|\.\w)|\S+['’]s )|(?:드롭박스|슬랙|원드라이브|노션|카톡|카카오톡|클라우드|메일|휴지통|dropbox|slack|onedrive|notion)(?: 폴더)?(?:에|으?로) |[@~]|\b(?!https:)\w+:[/\\]|\.(?:com|net|org|io|kr)(?![\w/])/i;
const DRIVE = /\b(?:google|g?drive)\b|구글|드라이브/i;

function pointsElsewhere(line: string, inDrive: boolean): boolean {
  return ELSEWHERE.test(line) || (!inDrive && DRIVE.test(line));
}

/** Whether a place is plainly a folder: it is called one, quoted, or written as a path. */
export function namesFolder(request: string): boolean {
  return /\b(?:folder|directory)\b|폴더|\S\//i.test(request) || QUOTED.test(request);
}

/** With an attachment, a request is about the folder only if it says so. */
export function isAboutFolder(head: string, hasFiles: boolean): boolean {
  if (certaintyOf("save", head)) return true;
  if (!FOLDER.test(head) && (hasFiles || pointsAtAttachment(head))) return false;
  return LISTING.test(head) || (FILE_VERB.test(verbOf(head) ?? "") && FILE.test(head) && !IN_DOCUMENTS.test(head));
}

/** For "Index the Plans folder", the request that fetches it. */
export function fetchingFor(head: string): string | undefined {
  if (!/^(?:index|색인|인덱싱)$/.test(verbOf(head) ?? "") || !FILE.test(head) || pointsAtAttachment(head))
    return undefined;
  return head.replace(/\bindex\b/i, "Fetch").replace(/색인|인덱싱/, "다운로드");
}

export const refersToFolder = (text: string): boolean =>
  /\bth(at|is) (\w+ ){0,2}folder|(^|\s)[그이] (\S+ )?폴더/i.test(text);
export const namesNoFile = (text: string): boolean => /\b(an?|some) (\w+ )?(file|folder)\W*$|^파일을|어떤/i.test(text);

/** The verb comes first in English and last in Korean, and any other is part of a name. */
function readingOf(line: string, target: string): "list" | "search" | "read" {
  const plain = line.replace(QUOTED, " ").replace(/\S+\.\w{1,5}\b/g, " ");
  const verbs = (["list", "search", "read"] as const)
    .map((name) => ({ name, at: plain.search(VERBS[name]) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at);
  const verb = verbs.at(/\p{sc=Hangul}[.?!]?$/u.test(line) ? -1 : 0)?.name;
  return verb ?? (/\.\w{1,5}$/.test(target) ? "read" : target && !FOLDER.test(line) ? "search" : "list");
}

/** `chosen` is the skill that the caller named. Undefined for what cannot be done to a folder. */
export function fileCommandOf(
  request: string,
  given: readonly string[],
  { chosen, inDrive }: { chosen: FileCommand["action"] | undefined; inDrive: boolean },
): FileCommand | undefined {
  const line = request.split("\n")[0]?.trim() ?? "";
  const inQuotes = QUOTED.exec(line)?.slice(1).find(Boolean);
  const order = formatsIn(request).length > 0 ? withoutFormats(request) : request;
  const marked = withNamesMarked(order, given);
  const saving = certaintyOf("save", marked.text) ?? (request === "" && given.length > 0 ? "possible" : undefined);
  if (chosen ? chosen === "upload" : saving) {
    const isPlace = inQuotes !== undefined && !marked.named.includes(inQuotes);
    const target = isPlace ? inQuotes : destination(order.split("\n")[0]?.trim() ?? "");
    return {
      action: "upload",
      target,
      files: marked.named.filter((name) => name !== target),
      unsure: saving !== "ordered" || pointsElsewhere(marked.text, inDrive),
    };
  }
  if (!chosen && CHANGES.test(line)) return undefined;
  const target = inQuotes ?? named(line);
  const command = { target, files: [], unsure: false };
  if (!chosen && given.length > 0 && !isAboutFolder(line, true)) return { ...command, action: "attachment" };
  const action = chosen ?? readingOf(line, target);
  const keeping = action === "read" && certaintyOf("keep", request);
  if (keeping) return { ...command, action: "index", unsure: keeping !== "ordered" };
  return { ...command, action: action === "search" && !target ? "list" : action };
}
