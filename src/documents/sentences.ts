export interface Span {
  start: number;
  end: number;
}

/** A full stop ends a sentence unless it follows an initial or a list's number, or a small letter comes next. */
const SENTENCE_END =
  /(?<!(?:^|[\s.(])(?:\p{Lu}|\d{1,2}|Mrs?|Ms|Dr|St|No|vs))\.["'”’)\]]*\s+(?![\s\p{Ll}])|[!?؟।]["'”’)\]]*\s+|[。！？][”’」』）]*\s*|\n\s*/gu;
const CLAUSE_END = /^.*(?:[,;:|]\s|[，；、：])/su;
const WORD_END = /^.*\s/su;

/** Where to cut a text so that at most `max` characters come before: at a clause, or else a word. */
function cutAt(text: string, max: number): number {
  const head = text.slice(0, max).replace(/[\ud800-\udbff]$/, "");
  const ends = [CLAUSE_END, WORD_END].map((pattern) => pattern.exec(head)?.[0].length ?? 0);
  return ends.find((end) => end > max / 2) ?? head.length;
}

/** Covers the text with its sentences and lines, cutting those of over `max` characters. */
export function sentencesOf(text: string, max: number): Span[] {
  const spans: Span[] = [];
  let start = 0;
  const reach = (end: number): void => {
    while (start < end) {
      const length = end - start > max ? cutAt(text.slice(start, start + max), max) : end - start;
      spans.push({ start, end: start + length });
      start += length;
    }
  };
  for (const match of text.matchAll(SENTENCE_END)) reach(match.index + match[0].length);
  reach(text.length);
  return spans;
}
