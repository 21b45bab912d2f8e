/** Undoes the line breaks that fit a paragraph to its width. */

import type { Block } from "../document.ts";

const UNSPACED_END = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}，。、；：]$/u;

/** Korean is often broken inside a word. These begin none. */
const KOREAN_ENDING =
  /^(?:[은는을를의에로와과며고다]|에서|에는|에게|으로|부터|까지|[하되]는|[하되][고며]|하여|[한된니]다|[습합입]니다)(?![가-힣])/;

const LIST_ITEM =
  /^\s*(?:[-*+•◦▪‣○●□■※–]\s|\(?\d{1,3}[.)]\s|\(?[a-z][.)]\s|[①-⑳]|[가나다라마바사아][.)]\s|제\s?\d+\s?조\s?[(（])/;

/** A hyphen at a line's end. Its soft hyphen marks it for `mendHyphens`, and is dropped with all others later. */
const BREAK = "-\u00ad";
const BROKEN_WORD = /(?<!\p{L})(\p{L}{1,60})-\u00ad(\p{L}{1,60})/gu;

export function unwrap(lines: string[], isWrapped: (at: number) => boolean = () => true): string {
  const joined = lines.map((line, at) => {
    const next = lines[at + 1];
    if (next === undefined) return line;
    if (!isWrapped(at) || LIST_ITEM.test(next)) return `${line}\n`;
    const end = line.slice(-3);
    if (/\p{L}\p{Ll}-$/u.test(end) && /^\p{Ll}/u.test(next)) return line.slice(0, -1) + BREAK;
    if (/[가-힣]$/.test(end) && KOREAN_ENDING.test(next)) return line;
    return UNSPACED_END.test(end) || /\S[-\u00ad]$/.test(end) ? line : `${line} `;
  });
  return joined.join("");
}

/**
 * Drops the hyphens that a typesetter added, and keeps those of "re-signed". Most programs never divide a word, so a
 * hyphen stays unless the document's own spellings show that this one does.
 */
export function mendHyphens(blocks: Block[]): void {
  const broken = blocks.filter(({ text }) => text.includes(BREAK));
  if (broken.length === 0) return;
  const words = new Set<string>();
  for (const { text } of blocks)
    for (const word of text.toLowerCase().match(/[\p{L}\u00ad-]{1,120}/gu) ?? []) words.add(word);
  const has = (word: string): boolean => words.has(word.toLowerCase());
  const breaks = broken.flatMap(({ text }) => [...text.matchAll(BROKEN_WORD)]);
  const whole = breaks.filter(([, head, tail]) => has(`${head}${tail}`) && !has(`${head}-${tail}`));
  if (whole.length < 2 || whole.length * 5 < breaks.length) return;
  for (const block of broken) {
    block.text = block.text.replace(BROKEN_WORD, (word, head: string, tail: string) => {
      const isCompound = has(`${head}-${tail}`) || (!has(head + tail) && head.length > 3 && has(head) && has(tail));
      return isCompound ? word : head + tail;
    });
  }
}
