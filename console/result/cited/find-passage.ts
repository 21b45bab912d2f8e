/** Where a quotation stands in a page's text. */

export interface Span {
  start: number;
  end: number;
}

/** A reader joins lines, drops hyphens and adds list marks, so only letters and digits are compared. */
export function essence(text: string): string {
  return text.normalize("NFKC").replace(/[^\p{L}\p{N}]/gu, "");
}

function placesOf(part: string, page: string): Span[] {
  const places: Span[] = [];
  for (let at = page.indexOf(part); at >= 0; at = page.indexOf(part, at + 1))
    places.push({ start: at, end: at + part.length });
  return places;
}

/**
 * `page` is an `essence`. A table's row is quoted with its headers, and columns are read in another order than they
 * are drawn, so failing the whole, each part is taken where it is nearest to the rarest one.
 */
export function findPassage(quote: string, page: string): Span[] {
  const cells = quote.split(" | ").map((cell, _, all) => (all.length > 1 ? cell.replace(/^.{1,120}?: /, "") : cell));
  for (const parts of [[quote], [cells.join("")], cells.flatMap((cell) => cell.split(/\n|(?<=[.!?]) /))]) {
    const wanted = parts.map(essence).filter(Boolean);
    const found = wanted.map((part) => placesOf(part, page)).filter((places) => places.length > 0);
    const length = found.reduce((sum, [place]) => sum + (place ? place.end - place.start : 0), 0);
    const [anchor] = found.toSorted((a, b) => a.length - b.length)[0] ?? [];
    if (!anchor || length * 2 < wanted.join("").length) continue;
    const distance = ({ start, end }: Span): number => Math.max(start - anchor.end, anchor.start - end);
    return found.map((places) => places.reduce((best, place) => (distance(place) < distance(best) ? place : best)));
  }
  return [];
}
