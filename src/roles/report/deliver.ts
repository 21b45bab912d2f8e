/** A report's text as files, with its references. */

import type { Task } from "../../core/agent/agent.ts";
import { type Source, sourceLabel, type TaskFile } from "../../core/agent/content.ts";
import type { Language } from "../../core/text/language.ts";
import { extensionOf } from "../../core/text/media-types.ts";
import { instructionOf } from "../evidence/findings.ts";
import { fileOf, formatsAskedFor, warnOfFormat } from "../formats/formats.ts";
import { type Format, isMade } from "../formats/names.ts";
import { partsOf } from "../wording/reports.ts";
import type { Body } from "./compose.ts";
import type { Material } from "./material.ts";

const MAX_NAME_CHARS = 60;
const MAX_QUOTE_CHARS = 60;

const REFERENCES = { en: "References", ko: "참고 자료" };

/** Titles and quotes come from other people's pages, and must stay text. */
const asText = (text: string): string =>
  text.replace(/\s+/g, " ").replace(/[\\`*[\]<>]|(?<!\w)_|~(?=~)|^[#+-]|(?<=^\d+)[.)](?= )|&(?=#?\w+;)/g, "\\$&");

function referenceList(sources: readonly Source[]): string {
  const labels = sources.map(sourceLabel);
  const lines = sources.map((source, index) => {
    const { url, quote = "", query, ...place } = source;
    const label = sourceLabel(source);
    const letters = [...quote.trim()];
    // Two passages of one page are told apart by how they begin.
    const isShared = letters.length > 0 && !query && labels.indexOf(label) !== labels.lastIndexOf(label);
    const opening =
      isShared && `“${letters.slice(0, MAX_QUOTE_CHARS).join("")}${letters.length > MAX_QUOTE_CHARS ? "…" : ""}”`;
    const link = url && /^https?:/i.test(url) && `<${url.replace(/[<>\s]/g, encodeURIComponent)}>`;
    const text = asText([sourceLabel(place), opening, query].filter(Boolean).join(": "));
    return `${index + 1}. ${[text, link].filter(Boolean).join(", ")}`;
  });
  return lines.join("\n");
}

function stemOf(title: string): string {
  const words = [...title.toLowerCase().replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")].slice(0, MAX_NAME_CHARS).join("");
  return words.replace(/^-|-$/g, "") || "report";
}

/** Those that the request asks for, or else those of the report that it revises, or else the team's. */
export async function formatsOf(task: Task, { earlier }: Material, usual: Format[]): Promise<Format[]> {
  // A plan's step may have lost the person's words about the format.
  const said = [task.attached.request, instructionOf(task)].filter((text) => typeof text === "string");
  const orders = said.map((text) => (partsOf(text).notes ? partsOf(text).head : text));
  const asked = await formatsAskedFor(task, [...new Set(orders)].join("\n"));
  const others = asked.filter((format) => !isMade(format));
  // A Word file is the nearest to any other, and opens in the programs that make those.
  const wanted =
    asked.length > 0 ? asked.map((format) => (isMade(format) ? format : "docx")) : earlier?.files.map(extensionOf);
  const formats = [...new Set(wanted?.filter(isMade) ?? usual)];
  if (others.length > 0) warnOfFormat(task, others, formats);
  return formats.length > 0 ? formats : usual;
}

export async function filesOf(
  task: Task,
  { text, sources }: Body,
  { formats, language, label }: { formats: Format[]; language: Language; label: string },
): Promise<TaskFile[]> {
  const list = sources.length > 0 ? `\n\n## ${REFERENCES[language]}\n\n${referenceList(sources)}` : "";
  const stem = stemOf(/^# +(.+)/m.exec(text)?.[1] ?? label);
  const files: TaskFile[] = [];
  for (const format of formats) files.push(await fileOf(task, stem, `${text}${list}\n`, format));
  return files;
}
