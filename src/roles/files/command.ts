/** What a request asks of the files: from its data, from a model's reading of it, or from its words. */

import * as z from "zod";
import type { Task } from "../../core/agent.ts";
import { TeamError } from "../../core/errors.ts";
import { isObject } from "../../core/json.ts";
import { instructionOf } from "../findings.ts";
import { generateData } from "../optional-data.ts";

const MAX_REQUEST_CHARS = 2000;

const action = z.enum(["list", "search", "read", "upload"]);
const command = z.object({ action, target: z.string().max(MAX_REQUEST_CHARS).default("") });

export type Command = z.output<typeof command>;

const SYSTEM = `Turn the request into one action on a folder of files.
list: target is a folder. search: target is the words to look for. read: target is a file or a folder, whose files are fetched (also in order to index them). upload: saves what was given; target is the folder or file name to save to.
Copy names and addresses exactly. An empty target is the top folder. Any other action, such as deleting, is "other".`;

const VERBS = {
  upload: /\b(save|upload|store|put)\b|저장|업로드|올려/i,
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
  const place = named(english ?? korean ?? "");
  return /^markdown( file)?$/i.test(place) ? "" : place;
}

function byWords(text: string, chosen: Command["action"] | undefined, hasFiles: boolean): Command | undefined {
  const inQuotes = QUOTED.exec(text)?.slice(1).find(Boolean);
  const plain = text.replace(QUOTED, " ").replace(/\S+\.\w{1,5}\b/g, " ");
  const verbs = action.options.map((name) => ({ name, at: plain.search(VERBS[name]) })).filter(({ at }) => at >= 0);
  // The verb comes first in English and last in Korean, and any other is part of a name.
  const ordered = verbs.sort((a, b) => a.at - b.at);
  const verb = (/\p{sc=Hangul}[.?!]?$/u.test(text) ? ordered.at(-1) : ordered[0])?.name;
  if (!chosen && CHANGES.test(text)) return undefined;
  const saves = hasFiles && (!verb || VERBS.upload.test(plain));
  const target = inQuotes ?? named(text);
  const wanted =
    chosen ??
    (saves
      ? "upload"
      : (verb ?? (/\.\w{1,5}$/.test(target) ? "read" : target && !/folder|폴더/i.test(text) ? "search" : "list")));
  if (wanted === "upload") return { action: wanted, target: inQuotes ?? destination(text) };
  return { action: wanted === "search" && !target ? "list" : wanted, target };
}

export async function commandOf(task: Task): Promise<Command> {
  const { data, files = [] } = task.input;
  if (isObject(data) && "action" in data && !task.attached.findings) {
    const given = command.safeParse(data).data;
    if (given) return given;
    throw new TeamError("invalid_params", "The data is not a command.", {
      hint: 'Send { "action": "list" | "search" | "read" | "upload", "target": "..." }.',
    });
  }
  const text = instructionOf(task).trim().normalize().slice(0, MAX_REQUEST_CHARS);
  const chosen = action.safeParse(task.skill).data;
  const prompt = { system: SYSTEM, text: JSON.stringify({ request: text, given: files.map(({ name }) => name) }) };
  const read = text
    ? await generateData(task, prompt, command.extend({ action: z.enum([...action.options, "other"]) }))
    : undefined;
  const found = read
    ? command.safeParse({ ...read, action: chosen ?? read.action }).data
    : byWords(text.split("\n")[0]?.trim() ?? "", chosen, files.length > 0);
  return found ?? task.reject("Files can be listed, searched, read and saved here, and nothing else.");
}
