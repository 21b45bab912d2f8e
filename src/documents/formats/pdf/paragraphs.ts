import { LARGER, type Ranked, rankOf } from "../headings.ts";
import { unwrap } from "../wrapping.ts";
import { isBold, type Line, spanOf, stepOf, textOf, widthOf } from "./lines.ts";
import { FULL_LINE } from "./regions.ts";

/** In multiples of the font size. */
const MAX_LEADING = 2.2;

/** The type of the running text. */
export interface Body {
  size: number;
  bold: boolean;
}

/** `region` is the whole column, whose width and leading tell where its paragraphs end. */
export function paragraphReader(region: Line[], body: Body): (lines: Line[]) => Ranked[] {
  const width = widthOf(spanOf(region.flat()));
  const isFull = (line: Line): boolean => widthOf(spanOf(line)) >= FULL_LINE * width;
  const steps = region.flatMap((line, at) => {
    const above = region[at - 1];
    return above?.length === 1 && stepOf(above, line) >= 1 ? stepOf(above, line) : [];
  });
  const leading = Math.min(steps.sort((a, b) => a - b)[Math.floor(steps.length / 4)] ?? 1.2, MAX_LEADING);
  const rank = (lines: Line[], text: string): number | undefined =>
    rankOf(text, { scale: (lines[0]?.[0].size ?? 0) / body.size, bold: !body.bold && lines.every(isBold) });

  const begins = (line: Line, above: Line): boolean => {
    const ratio = line[0].size / above[0].size;
    if (Math.max(ratio, 1 / ratio) > LARGER) return true;
    if (stepOf(above, line) > Math.max(leading * 1.25, line[0].size > body.size * LARGER ? 1.5 : 0)) return true;
    if (/^\p{Ll}/u.test(line[0].text) || (isFull(above) && !/[.:!?。]$/.test(textOf(above)))) return false;
    const isHeading = (one: Line): boolean => !isFull(one) && rank([one], textOf(one)) !== undefined;
    const isLarge = line[0].size >= body.size * LARGER;
    return isBold(line) !== isBold(above) || (!isLarge && (isHeading(line) || isHeading(above)));
  };

  return (lines) => {
    const paragraphs: Line[][] = [];
    for (const [at, line] of lines.entries()) {
      const above = lines[at - 1];
      if (!above || begins(line, above)) paragraphs.push([line]);
      else paragraphs.at(-1)?.push(line);
    }
    return paragraphs.map((paragraph) => {
      const isWrapped = (at: number): boolean => {
        const [line, next] = paragraph.slice(at, at + 2) as [Line, Line];
        return isFull(line) || /^\p{Ll}/u.test(next[0].text);
      };
      const text = unwrap(paragraph.map(textOf), isWrapped);
      return { text, rank: paragraph.some(({ length }) => length > 2) ? undefined : rank(paragraph, text) };
    });
  };
}
