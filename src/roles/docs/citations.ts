import type { Source } from "../../core/agent/content.ts";

/** Code is matched so as to be left alone, since `items[0]` cites nothing. */
const CODE_OR_CITATION = /```[\s\S]*?```|`[^`\n]*`|( ?)\[(\d{1,3}(?: ?[,;–-] ?\d{1,3})*)\](?!\()/g;

function numbersIn(list: string): number[] {
  return list.split(/[,;]/).flatMap((item) => {
    const [from = 0, to = from] = item.split(/[–-]/).map(Number);
    return Array.from({ length: to - from + 1 }, (_, step) => from + step);
  });
}

/** Drops the citations that name none of `offered`, and numbers the rest by the list of sources that it gives. */
export function checkCitations(written: string, offered: readonly Source[]): { text: string; sources: Source[] } {
  const sources: Source[] = [];
  const text = written.replace(CODE_OR_CITATION, (match, space: string, list: string | undefined) => {
    if (list === undefined) return match;
    const cited = [...new Set(numbersIn(list))].flatMap((number) => offered[number - 1] ?? []);
    const numbers = cited.map((source) => sources.indexOf(source) + 1 || sources.push(source));
    return numbers.length > 0 ? `${space}[${numbers.join(", ")}]` : "";
  });
  return { text: text.trim(), sources };
}
