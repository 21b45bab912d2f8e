/** Names for tables and columns that need no quotes, and that a model can guess. */

import { posix } from "node:path";

/** The words that SQLite does not take for a name. */
const RESERVED = new Set(
  `add all alter and as autoincrement between case cast check collate commit constraint create cross current_date
  current_time current_timestamp default deferrable delete distinct drop else escape except exists false foreign from full
  group having if in index inner insert intersect into is isnull join left limit natural not nothing notnull null on or order
  outer primary raise references returning right select set table then to transaction true union unique update using values
  when where with`.split(/\s+/),
);
const MAX_NAME_CHARS = 80;

export function words(text: string): string {
  const spelled = text.normalize("NFKC").toLowerCase().replaceAll("%", " percent ").replaceAll("#", " no ");
  return [...(spelled.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join("_")]
    .slice(0, MAX_NAME_CHARS)
    .join("")
    .replace(/_$/, "");
}

export function identifier(text: string, fallback: string): string {
  const name = words(text) || fallback;
  if (/^(\d|(sqlite|pragma)(_|$))/.test(name)) return `_${name}`;
  return RESERVED.has(name) ? `${name}_` : name;
}

/** The first to want a name gets it. A later one gets a number, but never a name that another wants. */
export function distinct(wanted: readonly string[]): string[] {
  const taken = new Set(wanted);
  const counts = new Map<string, number>();
  return wanted.map((name) => {
    let count = counts.get(name) ?? 0;
    const numbered = (): string => (count === 1 ? name : `${name.replace(/_$/, "") || "sheet"}_${count}`);
    do count += 1;
    while (count > 1 && taken.has(numbered()));
    counts.set(name, count);
    taken.add(numbered());
    return numbered();
  });
}

/** Which file a table's name leads to. That is known from the files' names alone, so none is opened to find out. */
export class FileNames<File extends { name: string }> {
  readonly byStem: ReadonlyMap<string, File>;

  constructor(files: readonly File[]) {
    const stems = distinct(files.map(({ name }) => identifier(posix.parse(name.replaceAll("\\", "/")).name, "sheet")));
    this.byStem = new Map(files.map((file, at) => [stems[at] ?? "", file]));
  }

  /** The longest stem that the name starts with. */
  stemOf(table: string): string | undefined {
    const parts = table.split("_");
    const starts = parts.map((_, at) => parts.slice(0, parts.length - at).join("_"));
    return starts.flatMap((start) => [start, `${start}_`]).find((stem) => this.byStem.has(stem));
  }

  /** A name that would lead to another file gets a second underscore, which no stem has. */
  tableName(stem: string, suffix: string): string {
    const base = stem.replace(/_$/, "");
    if (!suffix) return stem;
    return this.stemOf(`${base}_${suffix}`) === stem ? `${base}_${suffix}` : `${base}__${suffix}`;
  }
}
