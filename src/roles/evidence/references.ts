import type { Basis, Source } from "../../core/agent/content.ts";
import { stableJson } from "../../core/json.ts";
import { renumberCitations } from "../../core/text/citations.ts";

/** Sources, each numbered once from 1 in the order in which they are added. */
export class References {
  readonly sources: Source[] = [];
  readonly #numbers = new Map<string, number>();

  /** `numbered` are sources that already have their numbers. */
  constructor(numbered: readonly Source[] = []) {
    this.sources.push(...numbered);
  }

  add(source: Source): number {
    // A link opens the whole page, while each passage of a file is opened by its own quote.
    const { title, ...passage } = source;
    const { quote, ...page } = passage;
    const key = stableJson(source.file ? passage : source.url ? page : source);
    const number = this.#numbers.get(key) ?? this.sources.push(source);
    this.#numbers.set(key, number);
    return number;
  }

  /** Rewrites a text that cites `sources` so that it cites these references. A citation of nothing is dropped. */
  adopt(text: string, sources: readonly Source[]): string {
    return renumberCitations(text, sources, (source) => this.add(source));
  }
}

/** A model's text with the sources that it cites, renumbered. A text that cites none rests on all that it was given. */
export function withCited(text: string, given: readonly Source[]): { text: string; sources: Source[] } {
  const references = new References();
  const adopted = references.adopt(text, given);
  return { text: adopted, sources: references.sources.length > 0 ? references.sources : [...given] };
}

export function basisOf(sources: readonly Source[]): Basis | undefined {
  const kinds = new Set(sources.map(({ file }): Basis => (file ? "documents" : "web")));
  return kinds.size > 1 ? "mixed" : [...kinds][0];
}
