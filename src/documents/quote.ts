import { weightIn } from "./question.ts";
import { sentencesOf } from "./sentences.ts";
import { termsOf } from "./terms.ts";

const MAX_QUOTE_CHARS = 400;
/** How fast a sentence's odds of holding the answer grow with its share of the question. */
const SHARPNESS = 6;
/** A sentence often names its subject by a pronoun, so the words of the one before count for this much. */
const CARRIED_OVER = 0.6;

/** The run of whole sentences that fits a quote and most likely holds the answer; without a question, the first. */
export function quoteOf(text: string, weights: ReadonlyMap<string, number>): string {
  if (text.length <= MAX_QUOTE_CHARS) return text;
  const whole = weightIn(weights, weights.keys());
  const spans = sentencesOf(text, MAX_QUOTE_CHARS);
  const terms = spans.map(({ start, end }) => termsOf(text.slice(start, end)));
  const sentences = spans.map((span, at) => {
    const own = weightIn(weights, terms[at] ?? []);
    const carried = weightIn(weights, terms.slice(Math.max(0, at - 1), at + 1).flat()) - own;
    return { ...span, odds: whole > 0 ? Math.exp((SHARPNESS * (own + CARRIED_OVER * carried)) / whole) : 0 };
  });
  let best = { odds: -1, quote: "" };
  for (const [at, { start }] of sentences.entries()) {
    const run = sentences.slice(at).filter(({ end }) => end - start <= MAX_QUOTE_CHARS);
    const odds = run.reduce((sum, sentence) => sum + sentence.odds, 0);
    if (odds > best.odds) best = { odds, quote: text.slice(start, run.at(-1)?.end) };
  }
  return best.quote.trim();
}
