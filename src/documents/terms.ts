const PREFIX_LETTERS = 6;

/** Search terms: word prefixes, and bigrams for Korean, whose particles stay attached to their words. */
export function termsOf(text: string): string[] {
  const words =
    text
      .normalize("NFKC")
      .toLowerCase()
      .match(/\p{Script=Hangul}+|[\p{L}\p{N}]+/gu) ?? [];
  return words.flatMap((word) => {
    if (!/^\p{Script=Hangul}{2}/u.test(word)) return [word.slice(0, PREFIX_LETTERS)];
    return [...word].slice(1).map((_, index) => word.slice(index, index + 2));
  });
}
