/** Headings that their authors marked by type or by number alone, and the title among them. */

import type { Block, Document } from "../document.ts";

export const MAX_HEADING_CHARS = 150;
/** Type this much larger than the body's stands out. */
export const LARGER = 1.12;
/** A letterhead or a date may stand above a title. */
const TITLE_WITHIN_BLOCKS = 4;

/** Above the rank of any type. */
export const TITLE_RANK = 1e6;
const LARGE_RANK = 100;

/** `scale` is the size of the type, as a multiple of the body's. */
export interface Look {
  scale: number;
  bold: boolean;
}

/** A block, and how much it stands out if it is a heading. */
export type Ranked = Block & { rank?: number | undefined };

const KOREAN_UNITS = "편장절관조";
const KOREAN_CLAUSE = /^제\s?\d+\s?([편장절관조])(?:의\s?\d+)?(?:\s?[(（[【][^)）\]】]{1,40}[)）\]】]|\s[^.]{1,30})$/;
const KOREAN_ARTICLE = /^(제 ?\d+ ?조(?:의 ?\d+)? ?[(（][^)）\n]{1,40}[)）])(?=\s|[①-⑳]|$)/m;
const NAMED_CLAUSE = /^(?:(part|chapter|annex|appendix|schedule)|article|section|clause) [\dIVXA-Z][\d.IVX]*[.:]? /i;
const NUMBERED = /^(\d{1,2}(?:\.\d{1,2}){0,3})\.?\s+[\p{Lu}\p{Lo}]/u;
const SENTENCE_END = /(?:[.,;!。]|[니한된있없이는]다)["”’)]?(?:\[\d+\])?$/;
const MAX_CLAUSE_WORDS = 9;
const BARE_NUMBER = 5;

/** From 1 for "Chapter 2" to 5 and more for "제3조" and "1.2". Undefined for a line with no such number. */
function clauseDepth(text: string): number | undefined {
  const unit = KOREAN_CLAUSE.exec(text)?.[1];
  if (unit) return KOREAN_UNITS.indexOf(unit) + 1;
  const named = NAMED_CLAUSE.exec(text);
  if (named) return named[1] ? 1 : 4;
  const number = NUMBERED.exec(text)?.[1];
  return number ? 4 + number.split(".").length : undefined;
}

/** How much a paragraph stands out as a heading, or undefined if it is none. */
export function rankOf(text: string, { scale, bold }: Look = { scale: 1, bold: false }): number | undefined {
  if (text.length > MAX_HEADING_CHARS || !/\p{L}.*\p{L}/su.test(text) || /^[•◦▪*-]\s|^\(.*\)$/s.test(text)) return;
  const large = scale >= LARGER;
  const depth = clauseDepth(text);
  const words = text.split(/\s+/).length;
  const isSentence = SENTENCE_END.test(text) && !(bold && depth && words <= MAX_CLAUSE_WORDS);
  if (large ? isSentence && scale < 1.4 && words > MAX_CLAUSE_WORDS : isSentence || text.includes("\n")) return;
  // "Total due: $1,200" is a fact, however bold.
  if (!large && /:\s.*\d|\p{Sc}\s?\d/u.test(text)) return;
  const capitals = /\p{Lu}{4}/u.test(text) && !/[\p{Ll}\p{Lo}]/u.test(text);
  // "1. Buy milk" and "12 High Street" are no headings in plain type, nor is a line of a table of contents.
  const isClause = depth && depth !== BARE_NUMBER && words <= MAX_CLAUSE_WORDS && !/[\d:]$/.test(text);
  const isPlainHeading = isClause || (capitals && !/[:=|_]|\d{3}/.test(text)) || KOREAN_CLAUSE.test(text);
  if (!large && (scale < 0.85 || !(bold || isPlainHeading))) return;
  return (
    (large ? Math.round(scale * 20) * LARGE_RANK : 0) + (capitals ? 40 : 0) + (bold ? 20 : 0) + (depth ? 10 - depth : 0)
  );
}

/** A Korean article's heading and its text share a line. */
function articlesOf(block: Ranked): Ranked[] {
  if (block.header !== undefined || block.level || block.rank !== undefined) return [block];
  const parts = block.text.split(KOREAN_ARTICLE);
  if (parts.length === 1) return [block];
  return parts.flatMap((text, at) =>
    text.trim() ? { ...block, text: text.trim(), rank: at % 2 ? rankOf(text) : undefined } : [],
  );
}

/** Turns ranks into levels, below those of the headings that the file declares. */
export function levelled(ranked: Ranked[]): Block[] {
  const blocks = ranked.flatMap(articlesOf);
  const highest = blocks.reduce((most, { level = 0 }) => Math.max(most, level), 0);
  const ranks = [...new Set(blocks.flatMap(({ rank }) => rank ?? []))].sort((a, b) => b - a);
  return blocks.map(({ rank, ...block }) =>
    rank === undefined ? block : { ...block, level: highest + ranks.indexOf(rank) + 1 },
  );
}

/** What programs and templates leave in a file's properties. */
const NO_TITLE =
  /^(untitled|document|presentation|slide|title|powerpoint|microsoft |word document|print$|about:|제목 없음|슬라이드|프레젠테이션)|\.\w{2,4}$|^[^\p{L}]*$|^\S*[\d_/\\]\S*$/iu;

const isProse = (text: string): boolean => text.length > 60 && /[\p{Ll}다]{2}\d?\.(\s|$)/u.test(text);

/** The highest heading of the `opening`, unless that only begins the first of several sections. Else the `property`. */
export function titleOf(opening: Block[], property = ""): { title?: string } {
  const highest = opening.reduce((least, { level = Infinity }) => Math.min(least, level), Infinity);
  const [first, ...peers] = opening.filter(({ level }) => level === highest);
  const at = first ? opening.indexOf(first) : -1;
  const isOnTop = (at < TITLE_WITHIN_BLOCKS || first?.page) && opening.slice(0, at).every(({ text }) => !isProse(text));
  const isTitle = isOnTop && (peers.length === 0 || opening[at + 1]?.level);
  const own = first && isTitle && !(peers.length > 0 && clauseDepth(first.text)) ? first.text : "";
  const stated = NO_TITLE.test(property.slice(0, MAX_HEADING_CHARS).trim()) ? "" : property;
  const title = (own || stated).slice(0, MAX_HEADING_CHARS).replace(/\s+/g, " ").trim();
  return title ? { title } : {};
}

/** For a format without pages. A line in larger type than any other, before all declared headings, is its title. */
export function outlined(ranked: Ranked[], property?: string): Document {
  const top = ranked.reduce((most, { rank = 0 }) => Math.max(most, rank), LARGE_RANK);
  const [first, ...peers] = ranked.filter(({ rank }) => rank === top);
  const before = first ? ranked.slice(0, ranked.indexOf(first)) : [];
  const isFirst = peers.length === 0 && before.length < TITLE_WITHIN_BLOCKS && !before.some(({ level }) => level);
  if (!first || !(isFirst || top === TITLE_RANK)) {
    const blocks = levelled(ranked);
    return { ...titleOf(blocks, property), blocks };
  }
  const title = { text: first.text, level: 1 };
  const below = (block: Ranked): Ranked => (block.level ? { ...block, level: block.level + 1 } : block);
  return {
    ...titleOf([title]),
    blocks: levelled(ranked.map((block) => (block.rank === top ? { text: block.text, level: 1 } : below(block)))),
  };
}
