/**
 * A list as people type it. That is looser than Markdown, in which two spaces under "1." nest nothing and an indented
 * list is code, so this goes by indentation alone.
 */

import { TeamError } from "../../core/errors.ts";
import { MAX_ITEMS } from "./board.ts";

const MARKER =
  /^(?:(?:[-*+–—ㅇ]|\(?(\d{1,9})[.)])(?:\s+|$)|[•·ㆍ▪◦‣○●□■◇◆▶►①-⑳]\s*|(\d{1,9})[.)](?=\p{L}{2})|-(?=\p{L})|(?=\[[ xX]\]\s|[☐☑☒✅]))/u;
const BOX = /^(?:\[([ xX]?)\](?:\s+|$)|☐\s*|([☑☒✅])\ufe0f?\s*)/u;
const HEADING = /^#{1,6}\s+/;
const RULE = /^(?:[-*_=] ?){3,}$/;
const FENCE = /^(?:```|~~~)/;
const AFTER =
  /\((?:(?:after|needs|depends on) (?:items? )?((?:#?\d+(?:, ?| and )?)+)|((?:\d+번?(?:, ?)?)+)번[이을]? ?(?:(?:완료 ?|끝난 )?(?:후|이후|뒤|다음)에?|끝나고|끝나면))\)$/i;
/** More than any list of needs, and little enough that no title makes the search for one slow. */
const AFTER_CHARS = 100;

export interface Entry {
  title: string;
  details: string;
  section: string | undefined;
  ticked: boolean;
  /** The places in the list, from 0, of the entries that must be done first. */
  after: number[];
}

export interface List {
  entries: Entry[];
  /** What it says beside its entries and headings. */
  prose: string;
}

interface Typed {
  line: string;
  indent: number;
  number: number | undefined;
  section: string | undefined;
  below: string[];
}

function indentOf(line: string): number {
  return line.slice(0, line.length - line.trimStart().length).replaceAll("\t", "    ").length;
}

function linesOf(text: string): { typed: Typed[]; prose: string[] } {
  const typed: Typed[] = [];
  const prose: string[] = [];
  let open: Typed | undefined;
  let section: string | undefined;
  let isFenced = false;
  let followsBlank = false;
  for (const raw of text.split(/\r\n?|\n/)) {
    const [line, indent] = [raw.trim(), indentOf(raw)];
    const isCode = isFenced || FENCE.test(line);
    if (FENCE.test(line)) isFenced = !isFenced;
    const marker = MARKER.exec(line);
    // One space is a slip of the hand, or lines up "9." with "10.".
    if (isCode || !line || (open && indent > open.indent + 1)) (open?.below ?? prose).push(raw);
    else if (RULE.test(line)) open = undefined;
    else if (HEADING.test(line)) {
      // The list's own title says nothing of any one entry.
      section = typed.length === 0 && line.startsWith("# ") ? undefined : line.replace(HEADING, "");
      open = undefined;
    } else if (marker) {
      const number = Number(marker[1] ?? marker[2]) || undefined;
      open = { line: line.slice(marker[0].length), indent, number, section, below: [] };
      typed.push(open);
    } else if (open && !followsBlank) open.below.push(raw);
    else {
      open = undefined;
      prose.push(line);
    }
    followsBlank = !line;
  }
  return { typed, prose };
}

function dedented(lines: readonly string[]): string {
  const margin = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines
    .map((line) => line.slice(margin).trimEnd())
    .join("\n")
    .trim();
}

function invalid(message: string, hint: string): TeamError {
  return new TeamError("backlog_invalid", message, { hint });
}

/** Undefined if the text has no list. */
export function readList(text: string): List | undefined {
  const { typed, prose } = linesOf(text);
  if (typed.length > MAX_ITEMS) {
    throw invalid(`The list has ${typed.length} items, and one run takes ${MAX_ITEMS}.`, "Send it in parts.");
  }
  const entries: Entry[] = [];
  const placeOfNumber = new Map<number, number>();
  for (const { line, number, section, below } of typed) {
    const box = BOX.exec(line);
    const words = line.slice(box?.[0].length);
    const needs = AFTER.exec(words.slice(-AFTER_CHARS));
    const title = words.slice(0, words.length - (needs?.[0].length ?? 0)).trim();
    if (!title) continue;
    const after = (needs?.[0].match(/\d+/g) ?? []).map((named) => {
      const place = placeOfNumber.get(Number(named)) ?? Number(named) - 1;
      if (place >= 0 && place < entries.length) return place;
      throw invalid(
        `"${title.slice(0, 80)}" is to follow item ${named}, and no such item stands above it.`,
        "Correct the number, or move the item below the one that it needs.",
      );
    });
    if (number) placeOfNumber.set(number, entries.length);
    entries.push({ title, details: dedented(below), section, ticked: !!(box?.[1]?.trim() || box?.[2]), after });
  }
  return entries.length > 0 ? { entries, prose: prose.join("\n").trim() } : undefined;
}
