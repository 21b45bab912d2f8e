/** The review of files that stand alone. */

import { isBuiltin } from "node:module";
import { resolve } from "node:path";
import type { Task } from "../../core/agent/agent.ts";
import type { AgentContext } from "../../core/agent/context.ts";
import { specifiersIn } from "../../core/modules/imports.ts";
import { command, strength, tests } from "../../review/checks/executed.ts";
import { docstrings, lint, syntax } from "../../review/checks/static.ts";
import { orUnchecked, type Result, result, type Subject, subjectOf, unchecked } from "../../review/checks/subject.ts";
import { sourceText, TOOL_FOLDER, type Workbench } from "../../review/languages/language.ts";
import { bounded, type CheckResult } from "../../review/report.ts";
import type { Brief } from "../../review/sign.ts";
import { layoutProblem, relativeName } from "../../sandbox/file-names.ts";
import { commandsOf, type ReviewerOptions } from "./options.ts";

const MAX_FILES = 500;

/** Cheapest first. */
const BUILT_IN = Object.entries({ syntax, lint, docstrings, tests, strength });

type Runnable = [name: string, run: (subject: Subject) => Promise<Result>];

export function equipmentOf(
  { classpath = [] }: ReviewerOptions,
  { sandbox, dir }: AgentContext,
): Omit<Workbench, "files"> {
  return { sandbox, classpath: classpath.map((jar) => resolve(dir, jar)) };
}

/** The built-in runner has none of npm's packages, and no `expect`. */
function needsOwnRunner(file: Workbench["files"][number]): boolean {
  if (!/\.[cm]?[jt]s$/.test(file.name)) return false;
  const text = sourceText(file);
  const isPackage = (name: string): boolean => !/^[./]/.test(name) && !isBuiltin(name);
  return specifiersIn(file.name, text).some(isPackage) || /\bexpect\(/.test(text);
}

function runnable(options: ReviewerOptions, { bench, acceptance, hasCommand }: Subject): Runnable[] {
  const listed = new Set<unknown>(options.checks);
  const isForCommand = hasCommand && bench.files.some((file) => acceptance.includes(file.name) && needsOwnRunner(file));
  if (listed.has("strength") || (acceptance.length > 0 && !isForCommand)) listed.add("tests");
  const own = commandsOf(options).map(
    ({ command: line, name = line, time }): Runnable => [name, (subject) => command(subject, line, time || undefined)],
  );
  return [...BUILT_IN.filter(([name]) => listed.has(name)), ...own];
}

/** Why the files cannot be checked at all, if they cannot. */
function unfit({ input: { files = [] } }: Task): Result | undefined {
  if (files.length > MAX_FILES)
    return result("rejected", `The work has ${files.length} files, and the limit is ${MAX_FILES}.`);
  const reserved = files.find(({ name }) => relativeName(name)?.split("/")[0] === TOOL_FOLDER);
  const problem = reserved ? `The folder ${TOOL_FOLDER} is reserved.` : layoutProblem(files.map(({ name }) => name));
  if (problem) return result("rejected", problem);
  const linked = files.find(({ bytes }) => !bytes);
  const hint = "Send the file's bytes.";
  return linked && unchecked(`${linked.name} is only an address, whose content may change.`, hint);
}

function pointless(name: string, done: readonly CheckResult[]): Result | undefined {
  const outcomeOf = (earlier: string): string | undefined => done.find((check) => check.name === earlier)?.outcome;
  if (outcomeOf("syntax") === "rejected") return result("skipped", "The syntax has to be right first.");
  if (name === "strength" && outcomeOf("tests") !== "passed") return result("skipped", "It needs tests that pass.");
  return undefined;
}

export async function checkFiles(task: Task, options: ReviewerOptions, context: AgentContext): Promise<CheckResult[]> {
  const problem = unfit(task);
  if (problem) return [{ name: "files", ...problem }];
  const brief = task.attached as Brief;
  const pathOf = (name: string): string => relativeName(name) ?? name;
  const files = (task.input.files ?? []).flatMap(({ name, bytes }) => (bytes ? [{ name: pathOf(name), bytes }] : []));
  const subject = await subjectOf({
    bench: { ...equipmentOf(options, context), files, signal: task.signal },
    given: brief.given.map(pathOf),
    acceptance: brief.acceptance.map(pathOf),
    requireTests: options.require_tests,
    hasCommand: commandsOf(options).length > 0,
  });
  const done: CheckResult[] = [];
  for (const [name, run] of runnable(options, subject)) {
    const check = async (): Promise<CheckResult> => {
      const found = pointless(name, done) ?? (await orUnchecked(() => run(subject)));
      return bounded({ name, method: "run", ...found });
    };
    done.push(await task.step(name, check));
  }
  return done;
}
