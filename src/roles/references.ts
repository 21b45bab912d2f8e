import type { Basis, Source } from "../core/agent/content.ts";
import { stableJson } from "../core/json.ts";

/** Code is matched too, so that `items[1]` in it is passed over. */
const CITATION = /```[\s\S]*?```|`[^`\n]*`|( ?)\[(\d{1,3}(?: ?[,;–-] ?\d{1,3})*)\](?!\()/g;

function numbersIn(list: string): number[] {
  return list.split(/[,;]/).flatMap((item) => {
    const [from = 0, to = from] = item.split(/[–-]/).map(Number);
    return Array.from({ length: to - from + 1 }, (_, step) => from + step);
  });
}

/** Sources, each numbered once from 1 in the order in which they are added. */
export class References {
  readonly sources: Source[] = [];
  readonly #numbers = new Map<string, number>();

  /** `numbered` are sources that already have their numbers. */
  constructor(numbered: readonly Source[] = []) {
    this.sources.push(...numbered);
  }

  add(source: Source): number {
    const { quote, title, ...place } = source;
    const key = stableJson(place.file || place.url ? place : source);
    const number = this.#numbers.get(key) ?? this.sources.push(source);
    this.#numbers.set(key, number);
    return number;
  }

  /** Rewrites a text that cites `sources` so that it cites these references. A citation of nothing is dropped. */
  adopt(text: string, sources: readonly Source[]): string {
    return text.replace(CITATION, (code: string, space: string, list: string | undefined) => {
      if (list === undefined) return code;
      const cited = numbersIn(list).flatMap((number) => sources[number - 1] ?? []);
      const numbers = new Set(cited.map((source) => this.add(source)));
      return numbers.size > 0 ? `${space}[${[...numbers].join(", ")}]` : "";
    });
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
