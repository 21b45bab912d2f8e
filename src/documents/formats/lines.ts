const UNSPACED_END = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}，。、；：]$/u;

const LIST_ITEM = /^\s*(?:[-*+•◦▪‣○●□■※–]\s|\(?\d{1,3}[.)]\s|[①-⑳]|[가나다라마바사아][.)]\s)/;

/** Joins the lines of a paragraph that were broken to fit its width. */
export function unwrap(lines: string[], isWrapped: (at: number) => boolean): string {
  const joined = lines.map((line, at) => {
    const next = lines[at + 1];
    if (next === undefined) return line;
    if (!isWrapped(at) || LIST_ITEM.test(next)) return `${line}\n`;
    const end = line.slice(-3);
    if (/\p{L}\p{Ll}-$/u.test(end) && /^\p{Ll}/u.test(next)) return line.slice(0, -1);
    return UNSPACED_END.test(end) || /\S[-\u00ad]$/.test(end) ? line : `${line} `;
  });
  return joined.join("");
}
