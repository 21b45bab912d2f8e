/** Citations of numbered sources, such as [1], [1, 3] and [2-4]. */

/** Code is matched too, so that `items[1]` in it is passed over. */
const CODE_OR_CITATION = /```[\s\S]*?```|`[^`\n]*`|\[(\d{1,3}(?: ?[,;–-] ?\d{1,3})*)\](?!\()/g;

function numbersIn(list: string): number[] {
  return list.split(/[,;]/).flatMap((item) => {
    const [from = 0, to = from] = item.split(/[–-]/).map(Number);
    return Array.from({ length: to - from + 1 }, (_, step) => from + step);
  });
}

/** The whole text, in pieces. Those with `numbers` are its citations, and each follows one without. */
export function splitCitations(text: string): { text: string; numbers?: number[] }[] {
  const pieces = [];
  let end = 0;
  for (const { 0: written, 1: list, index } of text.matchAll(CODE_OR_CITATION)) {
    if (list === undefined) continue;
    pieces.push({ text: text.slice(end, index) }, { text: written, numbers: numbersIn(list) });
    end = index + written.length;
  }
  return [...pieces, { text: text.slice(end) }];
}

/** Gives each cited source the number that `numberOf` has for it. A citation of none of `sources` is dropped. */
export function renumberCitations<Source>(
  text: string,
  sources: readonly Source[],
  numberOf: (source: Source) => number,
): string {
  const pieces: string[] = [];
  for (const { text: written, numbers } of splitCitations(text)) {
    const cited = new Set(numbers?.flatMap((number) => sources[number - 1] ?? []).map(numberOf));
    if (!numbers) pieces.push(written);
    else if (cited.size > 0) pieces.push(`[${[...cited].join(", ")}]`);
    else pieces.push(pieces.pop()?.replace(/ $/, "") ?? "");
  }
  return pieces.join("");
}
