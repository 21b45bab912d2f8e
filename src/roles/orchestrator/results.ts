/** Several agents' results as one: one list of sources, one set of files, one basis. */

import {
  type Basis,
  type Content,
  type Reply,
  type Source,
  sourceLabel,
  type TaskFile,
} from "../../core/agent/content.ts";
import { stableJson } from "../../core/json.ts";
import { renumberCitations, splitCitations } from "../../core/text/citations.ts";
import type { Result } from "./context.ts";

/** With no sources, [1, 2] may be a value. As code it stays, and points at none of the others' `count` sources. */
function citingNone(text: string, count: number): string {
  return splitCitations(text)
    .map((piece) =>
      piece.numbers?.some((number) => number >= 1 && number <= count) ? `\`${piece.text}\`` : piece.text,
    )
    .join("");
}

/** All the sources, once each, and each text with its citations counted in that list. */
export function cited(results: readonly Result[]): { texts: string[]; sources: Source[] } {
  const all = results.flatMap(({ reply }) => reply.sources ?? []);
  const byKey = new Map(all.map((source) => [stableJson(source), source]));
  const keys = [...byKey.keys()];
  const numberOf = (source: Source): number => keys.indexOf(stableJson(source)) + 1;
  const texts = results.map(({ reply: { text, sources = [] } }) => {
    if (sources.length === 0) return citingNone(text, keys.length);
    const renumbered = renumberCitations(text, sources, numberOf);
    const cites = splitCitations(renumbered, sources).some(({ numbers }) => numbers);
    return cites ? renumbered : `${renumbered} [${[...new Set(sources.map(numberOf))].join(", ")}]`;
  });
  return { texts, sources: [...byKey.values()] };
}

/** The results as a model or a later step reads them. */
export function briefing(results: readonly Result[]): string {
  const { texts, sources } = cited(results);
  const sections = results.map(({ agent }, index) => `Result from ${agent}:\n${texts[index]}`);
  const list = sources.map((source, index) => `[${index + 1}] ${sourceLabel(source)}`).join("\n");
  return [...sections, ...(list ? [`Sources:\n${list}`] : [])].join("\n\n");
}

export function basisOf(replies: readonly Reply[]): Basis | undefined {
  const said = new Set(replies.flatMap(({ basis }) => basis ?? []));
  if (replies.some(({ basis }) => basis !== "none")) said.delete("none");
  return said.size > 1 ? "mixed" : [...said][0];
}

/** One result's data as it is, and several as a list. */
export function dataOf(contents: readonly Content[]): Content["data"] {
  const values = contents.flatMap(({ data }) => (data === undefined ? [] : [data]));
  return values.length > 1 ? values : values[0];
}

/** A later file takes the place of an earlier one of its name. */
export function latestFiles(files: readonly TaskFile[]): TaskFile[] {
  return [...new Map(files.map((file) => [file.name, file])).values()];
}

function differ(a: TaskFile, b: TaskFile): boolean {
  return a.bytes && b.bytes ? Buffer.compare(a.bytes, b.bytes) !== 0 : a.url !== b.url;
}

/**
 * The files of work that was done side by side. Where names clash, each agent's files move whole into a folder,
 * with their bytes and their own names, so that its verdicts still cover them.
 */
export function filesOf(results: readonly Result[]): TaskFile[] {
  const all = results.flatMap(({ reply }) => reply.files ?? []);
  const clashes = (file: TaskFile): boolean => all.some((other) => other.name === file.name && differ(file, other));
  const placed = results.flatMap(({ agent, reply: { files = [] } }, index) => {
    if (!files.some(clashes)) return files;
    const folder = results.findIndex((result) => result.agent === agent) === index ? agent : `${agent}-${index + 1}`;
    return files.map((file) => ({ ...file, name: `${folder}/${file.name}` }));
  });
  return latestFiles(placed);
}

/** The results one after another, each under its agent's name. */
export function sideBySide(results: readonly Result[]): Reply {
  if (results.length === 1 && results[0]) return results[0].reply;
  const replies = results.map(({ reply }) => reply);
  const { texts, sources } = cited(results);
  const text = results.map(({ agent }, index) => `## ${agent}\n\n${texts[index]}`).join("\n\n");
  return { text, sources, data: dataOf(replies), files: filesOf(results), basis: basisOf(replies) };
}

/** What any step stored or removed stands in the answer, though a later step or a model wrote its text. */
export function withStored<Kind extends Reply>(answer: Kind, results: readonly Result[]): Kind {
  const said = results.map(({ reply }) => reply.attached?.stored).filter((stored) => typeof stored === "string");
  if (said.length === 0) return answer;
  const text = [answer.text, ...said.filter((stored) => !answer.text.includes(stored))].join("\n\n");
  return { ...answer, text, attached: { ...answer.attached, stored: said.join("\n\n") } };
}
