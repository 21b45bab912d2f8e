/** The work under review, sorted by language. */

import type { SandboxFile } from "../../core/agent/sandbox.ts";
import { TeamError } from "../../core/errors.ts";
import { LANGUAGES, OTHER_CODE } from "../languages/index.ts";
import type { Language, Tools, Workbench } from "../languages/language.ts";
import { type CheckResult, type Finding, outcomeOf } from "../report.ts";

const MAX_SOURCE_BYTES = 1_000_000;

export interface Subject {
  bench: Workbench;
  /** The files that came with the request, which are not the worker's to tidy. */
  given: readonly string[];
  acceptance: readonly string[];
  requireTests: boolean;
  /** The reviewer has a command of its own, which stands for the languages that it does not know. */
  hasCommand: boolean;
  parts: Part[];
}

/** The files of one language. */
export interface Part {
  language: Language;
  sources: SandboxFile[];
  tools: Tools;
}

export type Result = Omit<CheckResult, "name">;

export async function partOf(language: Language, bench: Workbench): Promise<Part> {
  const sources = bench.files.filter(({ name }) => language.extension.test(name));
  return { language, sources, tools: (await language.load())(bench, sources) };
}

/** The worker's files, and the tests that they must pass. */
export function answerable({ bench, given, acceptance }: Omit<Subject, "parts">): string[] {
  return bench.files.map(({ name }) => name).filter((name) => !given.includes(name) || acceptance.includes(name));
}

export async function subjectOf(facts: Omit<Subject, "parts">): Promise<Subject> {
  const names = answerable(facts);
  const languages = LANGUAGES.filter(({ extension }) => names.some((name) => extension.test(name)));
  return { ...facts, parts: await Promise.all(languages.map((language) => partOf(language, facts.bench))) };
}

export function result(outcome: Result["outcome"], summary: string, findings: Finding[] = []): Result {
  return { outcome, summary, findings };
}

/** For a check that could not decide. `hint` says what to do about it. */
export function unchecked(summary: string, hint: string | undefined, findings: Finding[] = []): Result {
  return { outcome: "unchecked", summary, hint, findings };
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** What cannot be run is unchecked, and never passed or failed. */
export async function orUnchecked(check: () => Promise<Result>): Promise<Result> {
  try {
    return await check();
  } catch (error) {
    if (!(error instanceof TeamError) || !/^(sandbox|tool|files)_/.test(error.code)) throw error;
    return unchecked(error.message, error.hint);
  }
}

function unknownCode(subject: Subject): Result[] {
  const isKnown = (name: string): boolean => LANGUAGES.some(({ extension }) => extension.test(name));
  const unknown = answerable(subject).filter((name) => OTHER_CODE.test(name) && !isKnown(name));
  if (unknown.length === 0 || subject.hasCommand) return [];
  const hint = 'Add a check of your own, such as { command: "go test ./..." }.';
  return [unchecked(`No built-in check reads ${unknown.slice(0, 5).join(", ")}.`, hint)];
}

function tooLarge({ sources }: Part): Result | undefined {
  const large = sources.find(({ bytes }) => bytes.length > MAX_SOURCE_BYTES);
  const hint = "Split it, or check it with a { command } of your own.";
  return large && unchecked(`${large.name} is over 1 MB, the limit of a source file.`, hint);
}

/** One check over every language of the work. */
export async function eachPart(subject: Subject, check: (part: Part) => Promise<Result>): Promise<Result> {
  const results = unknownCode(subject);
  for (const part of subject.parts) results.push(tooLarge(part) ?? (await orUnchecked(() => check(part))));
  const applied = results.filter(({ outcome }) => outcome !== "skipped");
  if (applied.length === 0) return results[0] ?? result("skipped", "The work has no code.");
  const joined = (texts: (string | undefined)[]): string => [...new Set(texts)].filter(Boolean).join(" ");
  return {
    outcome: outcomeOf(applied),
    summary: joined(applied.map(({ summary }) => summary)),
    hint: joined(applied.map(({ hint }) => hint)) || undefined,
    findings: applied.flatMap(({ findings }) => findings),
  };
}
