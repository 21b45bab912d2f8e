import { startOf } from "../../core/text/excerpt.ts";
import { sentencesOf } from "../sentences.ts";
import { statementsOf } from "../table-text.ts";
import { termsOf } from "../terms.ts";
import { sum, type Weighing } from "./evidence.ts";
import { weightIn } from "./question.ts";

const MAX_QUOTE_CHARS = 400;
/** How fast a sentence's odds of holding the answer grow with its share of the question. */
const SHARPNESS = 6;
/** A sentence often names its subject by a pronoun, so the words of the one before count for this much. */
const CARRIED_OVER = 0.6;

type Quote = { odds: number; text: string };

function runsOf(text: string, { weights, spelling }: Weighing): Quote[] {
  const whole = sum(weights.values());
  const spans = sentencesOf(text, MAX_QUOTE_CHARS);
  const terms = spans.map(({ start, end }) => termsOf(text.slice(start, end), spelling));
  const sentences = spans.map((span, at) => {
    const own = weightIn(weights, terms[at] ?? []);
    const carried = weightIn(weights, terms.slice(Math.max(0, at - 1), at + 1).flat()) - own;
    return { ...span, odds: whole > 0 ? Math.exp((SHARPNESS * (own + CARRIED_OVER * carried)) / whole) : 0 };
  });
  return sentences.map(({ start }, at) => {
    const run = sentences.slice(at).filter(({ end }) => end - start <= MAX_QUOTE_CHARS);
    return { odds: sum(run.map(({ odds }) => odds)), text: text.slice(start, run.at(-1)?.end).trim() };
  });
}

/** A long row keeps its first cell, and those that the question is about. */
export function rowQuote(row: string, { weights, spelling }: Weighing): string {
  if (row.length <= MAX_QUOTE_CHARS) return row;
  const cells = row
    .split(" | ")
    .map((text, at) => ({ text, at, weight: at === 0 ? Infinity : weightIn(weights, termsOf(text, spelling)) }));
  let room = MAX_QUOTE_CHARS;
  const kept = cells
    .sort((a, b) => b.weight - a.weight)
    .flatMap((cell) => {
      const text = startOf(cell.text, Math.max(0, Math.min(room, MAX_QUOTE_CHARS / 2)));
      if (text !== cell.text && room < MAX_QUOTE_CHARS / 2) return [];
      room -= text.length + " … | ".length;
      return [{ ...cell, text: text === cell.text ? text : `${text}…` }];
    });
  return kept
    .sort((a, b) => a.at - b.at)
    .map(({ text }) => text)
    .join(" | ");
}

/** The run of whole sentences, or the table's row, that most likely holds the answer; without a question, the first. */
export function quoteOf(passage: string, weighing: Weighing): string {
  const statements = statementsOf(passage);
  if (passage.length <= MAX_QUOTE_CHARS && !statements.some(({ isRow }) => isRow)) return passage;
  const whole = sum(weighing.weights.values()) || 1;
  let lead = "";
  let best: Quote = { odds: -1, text: "" };
  for (const { text, isRow } of statements) {
    // The line above a table speaks for each of its rows.
    const held = weightIn(weighing.weights, termsOf(`${lead}\n${text}`, weighing.spelling));
    const quotes = isRow
      ? [{ odds: 2 * Math.exp((SHARPNESS * held) / whole), text: rowQuote(text, weighing) }]
      : runsOf(text, weighing);
    for (const quote of quotes) if (quote.odds > best.odds) best = quote;
    if (!isRow) lead = text.slice(-MAX_QUOTE_CHARS);
  }
  return best.text;
}
