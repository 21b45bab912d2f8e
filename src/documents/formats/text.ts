import { extensionOf } from "../../core/text/media-types.ts";
import type { Block, Document, DocumentFile } from "../document.ts";
import { decode } from "./decode.ts";
import { MAX_HEADING_CHARS, outlined, type Ranked, rankOf } from "./headings.ts";
import { mendHyphens, unwrap } from "./wrapping.ts";

/** A line of about an editor's width, which ends in mid-sentence, was wrapped. */
const WRAPPED = /^.{40,130}(?<![.!?。！？:;,{}])$|^.{60,130},$/u;
/** In code and data, a line that looks like a heading is none. */
const PROSE = /^(txt|text|rst|adoc|)$/;
/** From the highest heading's to the lowest's. */
const UNDERLINES = "=-~^";
const NUMBERED = /^\d{1,2}\. +[\p{Lu}\p{Lo}][^.,:;!?]{2,50}$/u;
const TITLE = /^[\p{Lu}\p{Lo}\d][^\n]{2,80}(?<![.,:;!?。다요])$/u;
const INITIALS = /^\p{Lu}[\p{Lu}&]{0,2}\p{Lu}$/u;
const CAPITALS_RANK = rankOf("CAPITALS");
const MIN_SECTION_CHARS = 60;

const paragraphsOf = (text: string): string[][] =>
  text.split(/\n\s*\n/).map((paragraph) =>
    paragraph
      .trim()
      .split("\n")
      .map((line) => line.trim()),
  );

const blockOf = (lines: string[]): Block => ({ text: unwrap(lines, (at) => WRAPPED.test(lines[at] ?? "")) });

export function textBlocks(text: string): Block[] {
  return paragraphsOf(text).map(blockOf);
}

function underlineOf(line = ""): number {
  return line.length >= 3 && line.length <= MAX_HEADING_CHARS && /^(.)\1+$/.test(line)
    ? UNDERLINES.indexOf(line.charAt(0)) + 1
    : 0;
}

/** A paragraph, with the heading that its first line may be. */
function headed(paragraph: string[], next: string[], headsInCapitals: boolean): Ranked[] {
  const [first = "", ...rest] = underlineOf(paragraph[0]) && underlineOf(paragraph[2]) ? paragraph.slice(1) : paragraph;
  const level = first.length <= MAX_HEADING_CHARS && underlineOf(rest[0]);
  if (level) return [{ text: first, level }, blockOf(rest.slice(1))];
  const [following = ""] = rest.length > 0 ? rest : next;
  // "1. Scope" is a heading above a section's text, and an item above "2. Terms".
  const isItem = /^\d{1,2}\. /.test(following) || following.length < MIN_SECTION_CHARS;
  // "IT" and "HR" are too short to tell from initials, except among other headings in capitals.
  const rank =
    headsInCapitals && following && INITIALS.test(first)
      ? CAPITALS_RANK
      : rankOf(first, { scale: 1, bold: NUMBERED.test(first) && !isItem });
  const isOwnLine =
    rest.length === 0 || !(WRAPPED.test(first) || /^\p{Ll}/u.test(following) || rankOf(following) === rank);
  return rank !== undefined && isOwnLine ? [{ text: first, rank }, blockOf(rest)] : [blockOf(paragraph)];
}

export function readText(file: DocumentFile): Document {
  const text = decode(file);
  if (!PROSE.test(extensionOf(file.name))) return { blocks: textBlocks(text) };
  const paragraphs = paragraphsOf(text.trim());
  const headsInCapitals = paragraphs.filter(([first = ""]) => rankOf(first) === CAPITALS_RANK).length > 1;
  const blocks = paragraphs
    .flatMap((lines, at) => headed(lines, paragraphs[at + 1] ?? [], headsInCapitals))
    .filter((block) => block.text);
  mendHyphens(blocks);
  const [opening = [], second] = paragraphs;
  const [line = ""] = opening;
  const document = outlined(blocks);
  const isTitle = second && opening.length === 1 && TITLE.test(line) && !NUMBERED.test(line) && !/^제\s?\d/.test(line);
  return isTitle ? { ...document, title: line } : document;
}
