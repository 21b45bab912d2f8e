/** Numbers what a model is shown, and turns the numbers that it cites into sources. */

import { type Source, sourceLabel } from "../../../core/agent/content.ts";
import type { JsonObject } from "../../../core/json.ts";
import { renumberCitations } from "../../../core/text/citations.ts";
import { questionOf } from "../../../documents/search/question.ts";
import { quoteOf, rowQuote } from "../../../documents/search/quote.ts";
import type { Excerpt } from "./excerpts.ts";

type Shown = { source: Source; excerpt?: Excerpt };

export class Citations {
  /** The folder's files of which the model has seen anything. It may use one without citing it. */
  readonly seen: string[] = [];
  readonly #shown: Shown[] = [];
  readonly #numbers = new Map<number, number>();

  get first(): Shown | undefined {
    return this.#shown[0];
  }

  /** The excerpts as a model gets them. One that it has had keeps its number. */
  show(excerpts: readonly Excerpt[]): JsonObject[] {
    return excerpts.map((excerpt) => {
      const { id, source, text, under, replacedBy } = excerpt;
      const number = this.#numbers.get(id) ?? this.#shown.push({ source, excerpt });
      this.#numbers.set(id, number);
      return {
        number,
        from: sourceLabel(source),
        ...(under && { under }),
        ...(replacedBy && { replaced_by: replacedBy }),
        text,
      };
    });
  }

  /** Gives each of a query's sheets a number. */
  showQuery(sources: readonly Source[]): number[] {
    return sources.map((source) => this.#shown.push({ source }));
  }

  /** The sheets of the latest query. */
  lastQuery(): Shown[] {
    const query = this.#shown.findLast(({ source }) => source.query)?.source.query;
    return this.#shown.filter(({ source }) => query && source.query === query);
  }

  /** The share of a file that the model has been shown. */
  shareOf(file: string): number {
    const excerpts = this.#shown.flatMap(({ source, excerpt }) => (excerpt && source.file === file ? [excerpt] : []));
    return excerpts.reduce((sum, { passages: [own] }) => sum + own, 0) / (excerpts[0]?.passages[1] ?? 1);
  }

  /** The text with its citations counted from 1, and what they cite. A citation of nothing is dropped. */
  resolve(written: string): { text: string; cited: Shown[] } {
    const cited: Shown[] = [];
    const numberOf = (source: Source): number => {
      const shown = this.#shown.find((one) => one.source === source) ?? { source };
      return cited.indexOf(shown) + 1 || cited.push(shown);
    };
    const sources = this.#shown.map(({ source }) => source);
    return { text: renumberCitations(written, sources, numberOf).trim(), cited };
  }
}

/** A source, with the words of its section that are closest to what was asked and answered. */
export function withQuote({ source, excerpt }: Shown, said: string): Source {
  if (!excerpt) return source;
  const { terms, spelling } = questionOf(said);
  const weighing = { weights: new Map(terms.map(({ term, share }) => [term, share])), spelling };
  return { ...source, quote: (source.row === undefined ? quoteOf : rowQuote)(excerpt.text, weighing) };
}
