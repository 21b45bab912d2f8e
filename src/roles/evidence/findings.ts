/** What earlier steps of a plan hand to a later one, as `attached`. */

import * as z from "zod";
import type { Task } from "../../core/agent/agent.ts";
import type { Source } from "../../core/agent/content.ts";
import { stableJson } from "../../core/json.ts";
import { splitCitations } from "../../core/text/citations.ts";
import type { References } from "./references.ts";

const source = z
  .object({
    file: z.string(),
    sha256: z.string(),
    attachment: z.string(),
    page: z.number(),
    slide: z.number(),
    sheet: z.string(),
    row: z.number(),
    url: z.string(),
    title: z.string(),
    quote: z.string(),
    ocr: z.boolean(),
    query: z.string(),
  })
  .partial();

const finding = z.object({
  agent: z.string().optional(),
  text: z.string(),
  basis: z.string().nullish(),
  sources: z.array(source).default([]),
});

export type Finding = z.output<typeof finding>;

export function findingsOf({ attached }: Task): Finding[] {
  return z.array(finding).safeParse(attached.findings).data ?? [];
}

/** The findings' sources, as the step's text numbers them. */
export function handedSources(task: Task): Source[] {
  return [...new Map(findingsOf(task).flatMap(({ sources }) => sources.map((one) => [stableJson(one), one]))).values()];
}

/** What is asked, without the findings that a planned step also has in its text. */
export function instructionOf({ attached, input }: Task): string {
  return typeof attached.instruction === "string" ? attached.instruction : input.text;
}

/** The words that may order an effect. A fixed step has its own, above the person's request. */
export function orderOf(task: Task): string {
  const instruction = instructionOf(task).trim();
  const { request } = task.attached;
  const suffix = typeof request === "string" ? `\n\n${request.trim()}` : undefined;
  return suffix && instruction.endsWith(suffix) ? instruction.slice(0, -suffix.length) : instruction;
}

/** A finding's text, citing the shared references. One that cites none of its sources gets them all at its end. */
export function citedText({ text, sources }: Finding, references: References): string {
  if (sources.length === 0) return text;
  const adopted = references.adopt(text, sources).trim();
  const cites = splitCitations(text, sources).some(({ numbers }) => numbers?.some((number) => sources[number - 1]));
  if (cites) return adopted;
  // On the last line of a table or of code, the citation would become a part of it.
  const gap = /(\||```)$/.test(adopted) ? "\n\n" : " ";
  return `${adopted}${gap}[${[...new Set(sources.map((cited) => references.add(cited)))].join(", ")}]`;
}
