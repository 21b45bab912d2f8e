/**
 * Whether a request saves, keeps or forgets, for an agent with no model. A documented wording has to be the whole
 * request. The looser patterns only lead to a question, so a mistake in them stores and removes nothing.
 */

import { HEAD_CHARS } from "./sentences.ts";

/** `ordered`: the request is a documented wording. `possible`: it may mean the same, so the person is asked. */
export type Certainty = "ordered" | "possible";

/** Stands for the name of a file that the agent has; see `withNamesMarked`. */
const NAME = "\uFFFC";

const NAMES = `${NAME}(?:(?:,|,? and|[과와]|이?랑) ${NAME})*`;
const THING = `(?:it|them|(?:this|that|these|those|the|both)(?: attached)?(?: (?:files?|documents?|attachments?|report|summary|minutes))?|(?:the files? )?${NAMES})`;
const PLACE = String.raw`(?:"[^"]+"|'[^']+'|[^\s,;]+|(?:the )?(?:[^\s,;]+ ){1,2}folder|(?:the |google )drive)`;
const FILE_NAME = String.raw`(?:"[^"]+"|\S+\.\w+|${NAME})`;
const KO_THING = `(?:(?:(?:[이그] |첨부한? ?)?(?:파일|문서|자료|보고서|회의록|결과)들?|[이그](?:거|것|걸)|${NAMES}(?: 파일)?)[을를]? )?`;
const KO_PLACE = String.raw`(?:"[^"]+"|\S+)(?: 폴더)?`;
const KO_DO = "(?: ?(?:줘요?|주세요|주십시오))?";
const KO_VERB = ` ?(?:해${KO_DO}|하세요)`;

/** Where an English order can start. A negation before the verb leaves it no such place. */
const CLAUSE = String.raw`(?:^|[.,;:!?] |\b(?:please|pls|and|then|now|just|also|(?:can|could|would|will) you|you to|let's) )`;
const OBJECT = String.raw`(?:it|them|this|that|these|those|both|everything|(?:\S+ ){0,3}(?:files?|documents?|attach\w+|folder|copy|report|summary|minutes|${NAME}|\S+\.[a-z]{2,4}))(?!\w)`;
/** The endings that make a Korean verb an order or a wish, and not a question about it. */
const KO_WISH = `(?: ?좀)? ?(?:해(?![도야서?])|하고|하세|하라|하자|부탁|요망|[.!]?$)`;

const whole = (...wordings: string[]): RegExp =>
  new RegExp(`^(?:please )?(?:${wordings.join("|")})(?:,? please)?[.!]?$`, "iu");
const anywhere = (...wordings: string[]): RegExp => new RegExp(wordings.join("|"), "iu");

const RULES = {
  save: {
    ordered: whole(
      `(?:save|upload)(?: ${THING})?(?: (?:to|in|into|under) ${PLACE})?(?: as ${FILE_NAME})?`,
      `${KO_THING}(?:${KO_PLACE}에 |\\S+ 폴더로 )?(?:${FILE_NAME}으?로 )?${KO_THING}(?:저장|업로드)${KO_VERB}`,
    ),
    possible: anywhere(
      `${CLAUSE}(?:save|upload|store|archive) (?!me |us )${OBJECT}`,
      String.raw`${CLAUSE}(?:put|copy|add|drop|file|place|keep|save|upload) (?:\S+ ){0,4}(?:in|into|to|on|under) (?:\S+ ){0,3}(?:folder|drive)\b`,
      String.raw`\b(?:want|like|need|get|have) ${OBJECT} (?:saved|uploaded|stored)\b`,
      `(?:저장|업로드)${KO_WISH}|올려 ?(?:줘|주|줄|놔|놓|둬)|(?:폴더|드라이브)에 (?:넣어|보관)`,
    ),
  },
  keep: {
    ordered: whole(
      `(?:re-?)?index(?: ${THING}| (?:this |that |the )?(?:(?:"[^"]+"|[^\\s,;]+) ){0,2}folder(?: in (?:google )?drive)?)`,
      `(?:${KO_THING}|(?:\\S+ ){0,2}폴더를? )(?:색인|인덱싱)${KO_VERB}`,
    ),
    possible: anywhere(
      `${CLAUSE}(?:(?:re-?)?index|ingest|remember|memori[sz]e|keep|learn) (?!wh|how |if |of )${OBJECT}(?:[.,;:!?]|$| (?:for|in|so|and|please|too|now|folder|files?|documents?)\\b)`,
      String.raw`${CLAUSE}(?:add|put) (?:\S+ ){1,4}(?:to|in|into) (?:the|my|your) (?:index|memory|knowledge)`,
      `(?:색인|인덱싱|기억|보관)${KO_WISH}|색인에 (?:추가|넣)`,
    ),
  },
  forget: {
    ordered: whole(
      `forget (?:the files? )?${NAMES}`,
      `(?:remove|delete) ${NAMES} from (?:the|my) index`,
      `${NAMES}(?: 파일)?[을를]? (?:잊어|색인에서 (?:삭제해|제거해|지워|빼))${KO_DO}`,
      `색인에서 ${NAMES}(?: 파일)?[을를]? (?:삭제해|제거해|지워|빼)${KO_DO}`,
    ),
    possible: anywhere(
      `${CLAUSE}(?:forget|remove|delete|drop|erase|unindex|get rid of) (?:about )?(?:(?:the|my) (?:\\w+ )?)?${NAME}`,
      `${NAME}\\S* (?:\\S+ ){0,2}(?:잊어|지워|빼 ?[줘주]|(?:삭제|제거)${KO_WISH})`,
    ),
  },
};

/** Words that make a place something other than a folder which others read, or that take the order back. */
const DOUBTFUL =
  /\?|\b(?:my|your|no|not|private\w*|personal|secret|memory|mind|case|full|advance|english|korean|pdf(?<!\.pdf)|desktop|local|nothing|nowhere)\b|(?:^| )(?:어디|여기|거기|내일|내|제|나만|개인|비공개|비밀|기억|머릿속|메모리|나중|다음|임시)(?:에|으?로|용|의)? /i;

export function certaintyOf(effect: keyof typeof RULES, request: string): Certainty | undefined {
  const text = request
    .trim()
    .slice(0, HEAD_CHARS)
    .normalize()
    .replace(/\s*\n\s*/g, "; ")
    .replace(/\s+/g, " ");
  const { ordered, possible } = RULES[effect];
  if (ordered.test(text)) return DOUBTFUL.test(text) ? "possible" : "ordered";
  return possible.test(text) ? "possible" : undefined;
}

const folded = (text: string): string => text.normalize().toLowerCase();
const QUOTES = "\"'`“”‘’";

/**
 * The files that a request names, in full or without their folder, and its text with `NAME` in their place.
 * Longer names are taken first, so that "2025 tax.txt" does not name tax.txt too. `isAmbiguous` says that one
 * mention fits several files.
 */
export function withNamesMarked(
  request: string,
  files: readonly string[],
): { text: string; named: string[]; isAmbiguous: boolean } {
  let text = folded(request.trim().slice(0, HEAD_CHARS)).replaceAll(NAME, " ");
  const meanings = new Map<string, Set<string>>();
  const paths = new Set(files.map(folded));
  for (const file of files) {
    const path = folded(file);
    const base = path.slice(path.lastIndexOf("/") + 1);
    for (const name of paths.has(base) ? [path] : [path, base]) {
      if (name && text.includes(name)) meanings.set(name, (meanings.get(name) ?? new Set<string>()).add(file));
    }
  }
  const mentions: string[][] = [];
  for (const [name, meant] of [...meanings].sort(([a], [b]) => b.length - a.length)) {
    const literal = name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    const mention = String.raw`(?<=^|[\s,:(])[${QUOTES}]?${literal}[${QUOTES}]?(?![\w/-]|\.\w)`;
    const marked = text.replace(new RegExp(mention, "g"), NAME);
    if (marked !== text) mentions.push([...meant]);
    text = marked;
  }
  return { text, named: [...new Set(mentions.flat())], isAmbiguous: mentions.some((meant) => meant.length > 1) };
}
