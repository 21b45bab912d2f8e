/**
 * Whether a request saves, keeps or forgets, for an agent with no model. A documented wording has to be the whole
 * request. The looser patterns only lead to a question, so a mistake in them stores and removes nothing.
 */

import { literal } from "../../core/text/patterns.ts";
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
const CLAUSE = String.raw`(?:^|[.,;:!?] |\b(?:please|pl[sz]|and|then|now|just|only|also|so|(?:can|could|would|will) (?:you|u)|you to|(?:don['’]?t|do not) forget to|let's) )`;
const OBJECT = String.raw`(?:it|them|this|that|these|those|both|everything|(?:\S+ ){0,3}(?:files?|documents?|attach\w+|folder|copy|report|summary|minutes|${NAME}|\S+\.[a-z]{2,4}))(?!\w)`;
/** The endings that make a Korean verb an order or a wish, and not a question about it. */
const KO_WISH = `(?: ?좀)? ?(?:해(?![도야서?])|하고|하세|하라|하자|부탁|요망|바[랍람]|요청|[.!]?$)`;
const FOLDER = "(?:folder|drive|폴더|드라이브)";
const REMOVE = "(?:forget|remove|delete|drop|erase|wipe|purge|discard|unindex|get rid of)";
/** What people call the files that they have had kept. */
const KEPT = String.raw`(?:index|memory|knowledge|library|(?:kept|stored|indexed) \w+|(?<=my |your )doc(?:ument)?s)\b`;
const KO_KEPT = "(?:색인|인덱스|(?:문서|보관) ?(?:목록|함))";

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
      String.raw`${CLAUSE}(?:put|copy|add|drop|file|place|keep|save|upload|publish|post|share|stick|get) (?:\S+ ){0,4}(?:in|into|to|on|under) (?:(?:\S+ ){0,3}\S*${FOLDER}|shared\b)`,
      String.raw`\b(?:it|this|these|that) (?:(?:can|should|must|needs? to) go|goes|belongs?) (?:in|into|to|on) (?:\S+ ){0,3}${FOLDER}(?![^.]*\?)`,
      String.raw`\b(?:want|like|need|get|have) ${OBJECT} (?:saved|uploaded|stored)\b`,
      `(?:저장|업로드|(?:save|upload)(?= ?해))${KO_WISH}|올려 ?(?:줘|주|줄|놔|놓|둬)`,
      String.raw`${FOLDER}(?!에서)(?:\S* ){0,3}[에로]?(?:(?:넣어|올려|보내)(?![도야진져는면])|넣고|올리[고자세셔]|(?:보관|복사|게시)${KO_WISH})`,
    ),
  },
  keep: {
    ordered: whole(
      `(?:re-?)?index(?: ${THING}| (?:this |that |the )?(?:(?:"[^"]+"|[^\\s,;]+) ){0,2}folder(?: in (?:google )?drive)?)`,
      `(?:${KO_THING}|(?:\\S+ ){0,2}폴더를? )(?:색인|인덱싱)${KO_VERB}`,
    ),
    possible: anywhere(
      `${CLAUSE}(?:(?:re-?)?index|ingest|remember|memori[sz]e|keep|learn|retain|(?:hang|hold) on ?to) (?!wh|how |if |of )${OBJECT}(?:[.,;:!?]|$| (?:for|in|so|and|please|too|now|one|folder|files?|documents?)\\b)`,
      String.raw`${CLAUSE}(?:add|put|store|keep|save) (?:\S+ ){1,4}(?:to|in|into) (?:the|my|your) ${KEPT}`,
      String.raw`\b(?:make|like|want|need) ${OBJECT} (?:to be )?(?:searchable|indexed|kept|remembered)\b`,
      `(?:색인|인덱싱|기억|보관만?|keep(?= ?해))${KO_WISH}|(?:${KO_KEPT}|기억)에도? ?(?:추가|등록|넣|저장)(?!된|돼|되|한)`,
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
      `${CLAUSE}${REMOVE} (?:about )?(?:(?:the|my) (?:\\w+ )?)?${NAME}`,
      `${NAME}.*${CLAUSE}${REMOVE} (?:it|them|that|both)\\b`,
      `${CLAUSE}(?:take|swap|get) ${NAMES} out\\b`,
      `${NAME}(?:\\S* ){0,4}(?:잊어|지워|지우고|버려|없애|빼 ?[줘주]|${KO_KEPT}에서 (?:빼|제외)|(?:삭제|제거|${REMOVE}(?= ?해))(?:,|${KO_WISH}))`,
    ),
  },
};

const INTO_INDEX = anywhere(`(?:to|in|into) (?:my|your) ${KEPT}`, `(?:${KO_KEPT}|기억)에 `);
const SHARED = anywhere(FOLDER);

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
  // What is to go into the person's own index is not for the shared folder.
  if (effect === "save" && INTO_INDEX.test(text) && !SHARED.test(text)) return undefined;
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
    const mention = String.raw`(?<=^|[\s,:(])[${QUOTES}]?${literal(name)}[${QUOTES}]?(?![\w/-]|\.\w)`;
    const marked = text.replace(new RegExp(mention, "g"), NAME);
    if (marked !== text) mentions.push([...meant]);
    text = marked;
  }
  return { text, named: [...new Set(mentions.flat())], isAmbiguous: mentions.some((meant) => meant.length > 1) };
}
