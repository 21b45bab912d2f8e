import type { Agent, Task } from "../../core/agent/agent.ts";
import type { TaskFile, Verdict } from "../../core/agent/content.ts";
import type { AgentContext } from "../../core/agent/context.ts";
import { stableJson } from "../../core/json.ts";
import { result, unchecked } from "../../review/checks/subject.ts";
import type { CheckResult } from "../../review/report.ts";
import type { Brief } from "../../review/sign.ts";
import { hasRepository, type ReviewerOptions, rubricsOf } from "./options.ts";
import { requirements, rubric } from "./reading.ts";

/** What the checks that run have found. */
export interface Checked {
  checks: CheckResult[];
  change?: Verdict["change"];
  /** What a model should read, if the work came as no file. */
  files?: TaskFile[];
}

async function runChecks(task: Task, options: ReviewerOptions, context: AgentContext): Promise<Checked> {
  if (hasRepository(options)) return (await import("./repository.ts")).checkChange(task, options, context);
  return { checks: await (await import("./files.ts")).checkFiles(task, options, context) };
}

async function review(task: Task, options: ReviewerOptions, context: AgentContext): Promise<Omit<Checked, "files">> {
  const brief = task.attached as Brief;
  const { checks, change, files = task.input.files } = await runChecks(task, options, context);
  const work = { ...task.input, files };
  for (const criteria of rubricsOf(options)) {
    const hasFailed = checks.some(({ outcome, method }) => outcome === "rejected" && method !== "read");
    const found = hasFailed
      ? result("skipped", "A check that ran has failed.")
      : await rubric(task, work, brief, criteria);
    checks.push({ name: "rubric", method: "read", ...found });
  }
  if (brief.requirements.length > 0) {
    checks.push({ name: "requirements", method: "read", ...(await requirements(task, work, brief, checks)) });
  }
  if (checks.every(({ outcome }) => outcome === "skipped")) {
    const hint = "Add `rubric` to the reviewer's checks, or a { command } of your own.";
    checks.push({ name: "files", ...unchecked("None of the checks applies to this work.", hint) });
  }
  return { checks, change };
}

export function reviewerAgent(options: ReviewerOptions, context: AgentContext): Agent {
  return async (task) => {
    // A resumed task follows its record to the end. The verdict names today's settings, so it is reached under them.
    for (;;) {
      const recorded = await task.step("read the settings", async () => options);
      const data = await review(task, recorded, context);
      if (stableJson(recorded) === stableJson(options)) return { text: "", data };
    }
  };
}
