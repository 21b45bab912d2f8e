import type { Agent, Task } from "../../core/agent/agent.ts";
import { stableJson } from "../../core/json.ts";
import { command, strength, tests } from "../../review/checks/executed.ts";
import { docstrings, lint, syntax } from "../../review/checks/static.ts";
import { orUnchecked, type Result, result, type Subject, subjectOf } from "../../review/checks/subject.ts";
import type { Workbench } from "../../review/languages/language.ts";
import { TOOL_FOLDER } from "../../review/languages/language.ts";
import { bounded, type CheckResult } from "../../review/report.ts";
import type { Brief } from "../../review/sign.ts";
import { layoutProblem, relativeName } from "../../sandbox/file-names.ts";
import type { ReviewerOptions } from "./options.ts";
import { requirements, rubric } from "./reading.ts";

const MAX_FILES = 500;

/** Cheapest first. */
const BUILT_IN = Object.entries({ syntax, lint, docstrings, tests, strength });

type Runnable = [name: string, run: (subject: Subject) => Promise<Result>];

function runnable({ checks }: ReviewerOptions, { acceptance }: Brief): Runnable[] {
  const listed = new Set<unknown>(checks);
  if (listed.has("strength") || acceptance.length > 0) listed.add("tests");
  const own = checks.flatMap((check): Runnable[] =>
    typeof check === "object" && "command" in check
      ? [[check.name ?? check.command, (subject) => command(subject, check.command, check.time || undefined)]]
      : [],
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
  return linked && { ...result("unchecked", `${linked.name} is only an address, whose content may change.`), hint };
}

function pointless(name: string, done: readonly CheckResult[]): Result | undefined {
  const outcomeOf = (earlier: string): string | undefined => done.find((check) => check.name === earlier)?.outcome;
  if (outcomeOf("syntax") === "rejected") return result("skipped", "The syntax has to be right first.");
  if (name === "strength" && outcomeOf("tests") !== "passed") return result("skipped", "It needs tests that pass.");
  return undefined;
}

async function runChecks(
  task: Task,
  brief: Brief,
  options: ReviewerOptions,
  equipment: Equipment,
): Promise<CheckResult[]> {
  const pathOf = (name: string): string => relativeName(name) ?? name;
  const files = (task.input.files ?? []).flatMap(({ name, bytes }) => (bytes ? [{ name: pathOf(name), bytes }] : []));
  const subject = await subjectOf({
    bench: { ...equipment, files, signal: task.signal },
    given: brief.given.map(pathOf),
    acceptance: brief.acceptance.map(pathOf),
    requireTests: options.require_tests,
    hasCommand: options.checks.some((check) => typeof check === "object" && "command" in check),
  });
  const done: CheckResult[] = [];
  for (const [name, run] of runnable(options, brief)) {
    const check = async (): Promise<CheckResult> => {
      const found = pointless(name, done) ?? (await orUnchecked(() => run(subject)));
      return bounded({ name, method: "run", ...found });
    };
    done.push(await task.step(name, check));
  }
  return done;
}

export type Equipment = Pick<Workbench, "sandbox" | "classpath">;

async function review(task: Task, options: ReviewerOptions, equipment: Equipment): Promise<CheckResult[]> {
  const rubrics = options.checks.flatMap((check) => {
    if (check === "rubric") return [""];
    return typeof check === "object" && "rubric" in check ? [check.rubric] : [];
  });
  const brief = task.attached as Brief;
  const problem = unfit(task);
  const checks = problem ? [{ name: "files", ...problem }] : await runChecks(task, brief, options, equipment);
  for (const criteria of rubrics) {
    const hasFailed = checks.some(({ outcome, method }) => outcome === "rejected" && method !== "read");
    const found = hasFailed ? result("skipped", "A check that ran has failed.") : await rubric(task, brief, criteria);
    checks.push({ name: "rubric", method: "read", ...found });
  }
  if (brief.requirements.length > 0) {
    checks.push({ name: "requirements", method: "read", ...(await requirements(task, brief, checks)) });
  }
  if (checks.every(({ outcome }) => outcome === "skipped")) {
    const hint = "Add `rubric` to the reviewer's checks, or a { command } of your own.";
    checks.push({ name: "files", ...result("unchecked", "None of the checks applies to this work."), hint });
  }
  return checks;
}

export function reviewerAgent(options: ReviewerOptions, equipment: Equipment): Agent {
  return async (task) => {
    // A resumed task follows its record to the end. The verdict names today's settings, so it is reached under them.
    for (;;) {
      const recorded = await task.step("read the settings", async () => options);
      const checks = await review(task, recorded, equipment);
      if (stableJson(recorded) === stableJson(options)) return { text: "", data: { checks } };
    }
  };
}
