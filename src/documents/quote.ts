import { weightIn } from "./question.ts";
import { sentencesOf } from "./sentences.ts";
import { termsOf } from "./terms.ts";

const MAX_QUOTE_CHARS = 400;

/** The run of sentences that fits a quote and holds the most of the question; without a match, the first. */
export function quoteOf(text: string, weights: ReadonlyMap<string, number>): string {
  if (text.length <= MAX_QUOTE_CHARS) return text;
  const sentences = sentencesOf(text, MAX_QUOTE_CHARS).map((span) => {
    const terms = termsOf(text.slice(span.start, span.end));
    return { ...span, terms, weight: weightIn(weights, terms) };
  });
  let best = { score: -1, quote: "" };
  for (const [at, { start }] of sentences.entries()) {
    const run = sentences.slice(at).filter(({ end }) => end - start <= MAX_QUOTE_CHARS);
    // What answers a question tends to follow its words, so of equal runs the one that goes on furthest wins.
    const strongest = Math.max(...run.map(({ weight }) => weight));
    const score =
      strongest +
      weightIn(
        weights,
        run.flatMap(({ terms }) => terms),
      );
    const goesOn =
      strongest > 0 &&
      score === best.score &&
      sentences[at - 1]?.weight === 0 &&
      !best.quote.endsWith(text.slice(run.at(-1)?.start, run.at(-1)?.end));
    if (score > best.score || goesOn) best = { score, quote: text.slice(start, run.at(-1)?.end) };
  }
  return best.quote.trim();
}
