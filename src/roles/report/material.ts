import type { Slice } from "../../config/slice.ts";
import type { Task } from "../../core/agent.ts";
import { textsOf } from "../file-texts.ts";
import { type Finding, findingsOf, instructionOf } from "../findings.ts";

const MAX_FILES_CHARS = 100_000;

export interface Material {
  /** The words that ask for the report, without the notes that follow them. */
  request: string;
  findings: Finding[];
  /** What the steps that found nothing said. */
  gaps: string[];
}

/** What the report is to be made of: earlier steps' findings, attachments, and notes in the request itself. */
export async function materialOf(task: Task, slice: Slice): Promise<Material> {
  const instruction = instructionOf(task).replace(/\r\n?/g, "\n").trim();
  const handed = findingsOf(task);
  const at = handed.length > 0 ? -1 : instruction.search(/[:：]\s|\n/);
  const notes = at < 0 ? "" : instruction.slice(at + 1).trim();
  const known = new Set(handed.flatMap(({ sources }) => sources.map(({ file }) => file)));
  const files = (task.input.files ?? []).filter(({ name }) => !known.has(name));
  const attached = (await textsOf(task, slice, files, MAX_FILES_CHARS)).map(({ name, text }) => ({
    text: text.replace(/\r\n?/g, "\n").normalize(),
    sources: [{ file: name }],
  }));
  const findings = [...handed.filter(({ basis }) => basis !== "none"), ...attached, { text: notes, sources: [] }];
  return {
    request: at < 0 ? instruction : instruction.slice(0, at),
    findings: findings.filter(({ text }) => text.trim()),
    gaps: handed.filter(({ basis }) => basis === "none").map(({ agent, text }) => (agent ? `${agent}: ${text}` : text)),
  };
}
