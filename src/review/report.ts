/** What a reviewer says of one draft. */

import * as z from "zod";
import { clipped } from "../core/tools/results.ts";

const MAX_FINDINGS = 20;
export const MAX_MESSAGE_CHARS = 2000;
const MAX_CHECK_CHARS = 8000;

export const outcome = z.enum(["passed", "rejected", "unchecked"]);
export type Outcome = z.infer<typeof outcome>;

const finding = z.object({ file: z.string().optional(), line: z.int().optional(), message: z.string() });
export type Finding = z.infer<typeof finding>;

const tally = z.object({ passed: z.int(), failed: z.int(), skipped: z.int() });
export type Tally = z.infer<typeof tally>;

export const checkResult = z.object({
  name: z.string(),
  /** `skipped` means that the check does not apply, or that an earlier failure made it pointless. */
  outcome: z.enum([...outcome.options, "skipped"]),
  /** Whether a tool was run on the work, or a model read it. */
  method: z.enum(["run", "read"]).optional(),
  summary: z.string().default(""),
  /** For a check that could not run, what to do about it. For one that passed, what a person should still read. */
  hint: z.string().optional(),
  findings: z.array(finding).default([]),
  /** A repository's suite, at the base and with the change. */
  tests: z.object({ before: tally, after: tally }).optional(),
  /** The answer to each numbered requirement; `met` is null where none could be given. */
  items: z.array(z.object({ requirement: z.string(), met: z.boolean().nullable(), reason: z.string() })).optional(),
});
export type CheckResult = z.infer<typeof checkResult>;

/** One failure rejects, whatever else passed; and with no check passed, nothing was checked. */
export function outcomeOf(checks: readonly Pick<CheckResult, "outcome">[]): Outcome {
  const has = (wanted: Outcome): boolean => checks.some((check) => check.outcome === wanted);
  if (has("rejected")) return "rejected";
  return has("passed") && !has("unchecked") ? "passed" : "unchecked";
}

/** The check with its findings cut to a size that a verdict can carry. */
export function bounded(check: CheckResult): CheckResult {
  const findings: Finding[] = [];
  let size = 0;
  for (const { file, line, message } of check.findings.slice(0, MAX_FINDINGS)) {
    if (size > MAX_CHECK_CHARS) break;
    findings.push({ file: file?.slice(0, 300), line, message: clipped(message.trim(), MAX_MESSAGE_CHARS) });
    size += Math.min(message.length, MAX_MESSAGE_CHARS);
  }
  const more = check.findings.length - findings.length;
  if (more > 0) findings.push({ message: `${more} more findings are left out.` });
  return { ...check, summary: clipped(check.summary, MAX_MESSAGE_CHARS), findings };
}

export function checkText({ name, outcome, method, summary, hint, findings }: CheckResult): string {
  const head = `${name}${method === "read" ? " (read, not run)" : ""}: ${outcome}. ${summary} ${hint ?? ""}`;
  const lines = findings.map(({ file, line, message }) => {
    const place = file ? `${file}${line ? `:${line}` : ""}: ` : "";
    return `- ${place}${message}`;
  });
  return [head.trim(), ...lines].join("\n");
}
