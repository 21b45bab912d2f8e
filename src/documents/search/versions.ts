/** Which files are versions of one document, and which of them is in force. */

import { datesIn } from "../dates.ts";
import { type Profile, SHARED } from "../index/entry.ts";
import { termsOf } from "../terms.ts";

export interface Edition {
  /** The words of its name and of its title, less those that tell versions apart. */
  name: string;
  title: string;
  /** The fullest of its name, its title and its opening, or "". */
  date: string;
  /** Its name has a month, as those of minutes do, and is not that of rules. A later one replaces no earlier one. */
  isOfSeries: boolean;
  number: number;
  /** Below 0 for one that is put away or a draft, and above for one that is called final. */
  standing: number;
}

type Versioned = { name: string; scope: string; edition: Edition };

const word = (list: string): RegExp => new RegExp(`(?<!\\p{L})(?:${list})(?!\\p{L})`, "giu");
const RETIRED = word(
  "old|older|archived?|archives|obsolete|superseded|previous|prev|expired|backup|bak|구버전|구판|구|이전|폐기|폐지|보관|백업|과거",
);
const DRAFT = word("draft|proposal|proposed|초안|안");
const FINAL = word("final|current|latest|new|updated|revised|signed|최종본?|최신본?|개정[본판]?|현행|확정");
const COPY = word("copy of|copy|사본|복사본");
const NUMBER = /(?<!\p{L})(?:v|ver|version|rev|revision|r)[. ]?(\d+(?:\.\d+)?)|제?(\d+)[차판](?=\s*(?:개정|$))/giu;

const isOfRules = (name: string): boolean =>
  /polic(?:y|ies)|handbook|manual|rules|procedure|guide|terms|price|rates|규정|규칙|지침|정책|매뉴얼|안내|기준|약관|단가|가격/i.test(
    name,
  );

function withoutMarks(text: string): string {
  const rest = [NUMBER, RETIRED, DRAFT, FINAL, COPY].reduce((left, mark) => left.replace(mark, " "), text);
  return [...new Set(termsOf(datesIn(rest).rest.replace(/(?<=\p{sc=Hangul}) (?=\p{sc=Hangul})/gu, "")))]
    .sort()
    .join(" ");
}

export function editionOf(path: string, { title = "", date = "" }: Profile): Edition {
  const spaced = path.replaceAll("_", " ");
  const base = spaced.replace(/^.*\//, "");
  const has = (mark: RegExp, text: string): boolean => text.search(mark) >= 0;
  const [named = ""] = datesIn(spaced).dates;
  const dates = [named, ...datesIn(title).dates, date].filter((one) => !one.startsWith("-"));
  const first = dates.find(Boolean) ?? "";
  const [number] = `${base} ${title}`.matchAll(NUMBER);
  return {
    name: withoutMarks(spaced),
    title: withoutMarks(title),
    date: dates.filter((one) => one.startsWith(first)).sort((a, b) => b.length - a.length)[0] ?? "",
    isOfSeries: named.includes("-") && !isOfRules(`${base} ${title}`),
    number: Number(number?.slice(1).find(Boolean) ?? 1),
    standing: has(RETIRED, spaced) ? -2 : has(FINAL, base) ? 1 : has(DRAFT, base) ? -1 : 0,
  };
}

/** Finds those of `files` that share a file's name or its title, in their order. No other can be a version of it. */
export function alikeAmong<File extends Versioned>(files: readonly File[]): (file: File) => File[] {
  const keysOf = ({ edition: { name, title } }: File): string[] => [name, title].filter(Boolean);
  const places = new Map<string, number[]>();
  for (const [at, file] of files.entries()) {
    for (const key of keysOf(file)) {
      const others = places.get(key) ?? [];
      others.push(at);
      places.set(key, others);
    }
  }
  return (file) => {
    const found = new Set(keysOf(file).flatMap((key) => places.get(key) ?? []));
    return [...found].sort((a, b) => a - b).map((at) => files[at] as File);
  };
}

/** Their names differ only in marks of version and in a further folder, or their titles agree and their names do not clash. */
export function areVersions(a: Versioned, b: Versioned): boolean {
  const { name, title, isOfSeries } = a.edition;
  const isNamedAlike = name !== "" && name === b.edition.name;
  if (!isNamedAlike && (title === "" || title !== b.edition.title)) return false;
  if (a === b || a.scope !== b.scope || (isOfSeries && b.edition.isOfSeries)) return false;
  // A person's "contract (2).txt" is so named because they chose to keep both.
  if (a.scope !== SHARED && [a, b].some((file) => / \(\d+\)(?:\.\w+)?$/.test(file.name))) return false;
  const [shorter = [], longer = []] = [name, b.edition.name]
    .map((words): string[] => words.match(/\S+/g) ?? [])
    .sort((x, y) => x.length - y.length);
  return shorter.every((term) => longer.includes(term)) && byCurrency(a, b) !== 0;
}

/** Sorts the one in force first. */
export function byCurrency({ edition: a }: Versioned, { edition: b }: Versioned): number {
  const today = new Date().toISOString();
  const setAside = ({ standing, date }: Edition): number => Math.min(standing, date > today ? -1 : 0);
  const later = a.date && b.date ? b.date.localeCompare(a.date) : 0;
  // Beside a copy that has a year in its name, the one with no date is the one that people keep up.
  const undated = Number(b.date === "") - Number(a.date === "");
  return setAside(b) - setAside(a) || later || b.number - a.number || b.standing - a.standing || undated;
}

/** Whether a date of the question, which may be a month alone, is this file's. */
export function isDated({ edition: { date } }: Versioned, asked: string): boolean {
  if (date === "") return false;
  return asked.startsWith("-") ? date.slice(4).startsWith(asked) : date.startsWith(asked) || asked.startsWith(date);
}

/** The version that a question means: the one that it dates or numbers, and otherwise the one in force. */
export function meantAmong<File extends Versioned>(versions: readonly File[], question: string): File | undefined {
  const { dates } = datesIn(question);
  const [number] = question.matchAll(NUMBER);
  const sorted = versions.toSorted(byCurrency);
  const named = sorted.find(
    (file) =>
      dates.some((date) => isDated(file, date)) ||
      (number && file.edition.number === Number(number.slice(1).find(Boolean))),
  );
  const wantsOlder =
    /\b(?:the|an|our) (?:old|older|previous|former|earlier|archived) (?:\w+ )?(?:version|policy|rules?|handbook|contract|list|rate|limit|one)|\bused to be\b|예전|이전|개정 ?전|구 ?(?:버전|규정)|과거|옛/i.test(
      question,
    );
  return named ?? (wantsOlder ? sorted[1] : undefined) ?? sorted[0];
}
