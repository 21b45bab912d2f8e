import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Source } from "../core/content.ts";
import { messageOf } from "../core/errors.ts";
import { termsOf } from "./terms.ts";

const MIN_COVERAGE = 0.25;

async function passagesOf(folder: string, file: string): Promise<Source[]> {
  const bytes = await readFile(join(folder, file));
  const split = (text: string): string[] => text.match(/\S[\s\S]{0,398}(?:[.!?](?=\s)|$)|\S[\s\S]{0,399}/g) ?? [];
  if (!/\.pdf$/i.test(file))
    return bytes
      .toString()
      .split(/\n\s*\n/)
      .flatMap(split)
      .map((quote) => ({ file, quote }));
  const { extractText } = await import("unpdf");
  const { text } = await extractText(new Uint8Array(bytes));
  return text.flatMap((page, index) => split(page).map((quote) => ({ file, page: index + 1, quote })));
}

/** The passages that hold most of the question's weight, best first. */
export async function searchFolder(
  folder: string,
  question: string,
): Promise<{ sources: Source[]; warnings: string[] }> {
  const warnings: string[] = [];
  const passages: { source: Source; terms: Set<string> }[] = [];
  for (const file of (await readdir(folder, { recursive: true })).filter((name) => /\.(md|txt|pdf)$/i.test(name))) {
    try {
      for (const source of await passagesOf(folder, file))
        passages.push({ source, terms: new Set(termsOf(source.quote ?? "")) });
    } catch (error) {
      warnings.push(`${file} cannot be read: ${messageOf(error)}`);
    }
  }
  const weights = [...new Set(termsOf(question))].map((term) => ({
    term,
    weight: Math.log(1 + passages.length / (1 + passages.filter(({ terms }) => terms.has(term)).length)),
  }));
  const total = weights.reduce((sum, { weight }) => sum + weight, 0);
  const sources = passages
    .map(({ source, terms }) => ({
      source,
      score: weights.reduce((sum, w) => sum + (terms.has(w.term) ? w.weight : 0), 0),
    }))
    .filter(({ score }) => score > MIN_COVERAGE * total)
    .sort((a, b) => b.score - a.score)
    .slice(0, 5)
    .map(({ source }) => source);
  return { sources, warnings };
}
