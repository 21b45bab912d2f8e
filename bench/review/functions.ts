/** Sends HumanEvalPack's correct and buggy solutions to real reviewers, and counts their verdicts. */

import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type CheckResult, checkResult, checkText, outcomeOf } from "../../src/review/report.ts";
import { type CodeTask, filesOf, LAYOUTS, readTasks } from "./tasks.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    language: { type: "string", multiple: true, default: Object.keys(LAYOUTS) },
    limit: { type: "string" },
    jobs: { type: "string", default: String(availableParallelism()) },
  },
});
const data = positionals[0] ?? "../shared/data/code";
if (!existsSync(data) || values.language.some((language) => !LAYOUTS[language])) {
  console.error("Usage: npm run bench:review -- DIR [--language python|js|java] [--limit N] [--jobs N]");
  console.error("DIR holds HumanEvalPack's tasks as humanevalpack.LANGUAGE.jsonl.");
  console.error("Or: npm run bench:review -- CLONE... [--commits N] [--skip N] [--setup COMMAND] [--suite COMMAND]");
  process.exit(2);
}

const dir = mkdtempSync(join(tmpdir(), "a2a-bench-"));
const agents = {
  plain: { role: "reviewer", checks: ["syntax", "tests"] },
  strong: { role: "reviewer", checks: ["syntax", "tests", "strength"], expose: true },
};
writeFileSync(join(dir, "team.yaml"), JSON.stringify({ version: 1, name: "bench", agents }));
// The built package, as users run it.
const built = new URL("../../dist/testing.js", import.meta.url).href;
const { testTeam }: typeof import("../../src/testing.ts") = await import(built);
const team = await testTeam(join(dir, "team.yaml"));

async function review(to: keyof typeof agents, files: Record<string, string> = {}): Promise<CheckResult[]> {
  const { verdicts, error } = await team.ask({ text: "Review this.", files: filesOf(files) }, { to });
  if (!verdicts[0]) throw new Error(`There is no verdict: ${error?.message}`);
  return verdicts[0].checks.map((check) => checkResult.parse(check));
}

async function measure(language: string, tasks: CodeTask[]): Promise<object> {
  const row = { tasks: tasks.length, "correct passed": 0, "buggy passed": 0, unchecked: 0, "strength wrong": 0 };
  const list = (task: CodeTask, what: string, checks: CheckResult[]): void => {
    const reasons = checks.filter(({ outcome }) => outcome === "rejected" || outcome === "unchecked");
    console.log(`${task.task_id}: ${what}\n${reasons.map(checkText).join("\n").slice(0, 600)}\n`);
  };
  const left = tasks.values();
  const work = async (): Promise<void> => {
    for (const task of left) {
      // `strength` runs last, so one review of the correct solution gives both figures.
      const all = await review("strong", LAYOUTS[language]?.(task, task.canonical_solution));
      const correct = outcomeOf(all.filter(({ name }) => name !== "strength"));
      const buggy = outcomeOf(await review("plain", LAYOUTS[language]?.(task, task.buggy_solution)));
      const isWeak = correct === "passed" && outcomeOf(all) !== "passed";
      row["correct passed"] += Number(correct === "passed");
      row["buggy passed"] += Number(buggy === "passed");
      row.unchecked += Number(correct === "unchecked") + Number(buggy === "unchecked");
      row["strength wrong"] += Number(isWeak);
      if (outcomeOf(all) !== "passed") list(task, "the correct solution did not pass", all);
      if (buggy !== "rejected") list(task, `the buggy solution is ${buggy}`, []);
    }
  };
  const started = performance.now();
  await Promise.all(Array.from({ length: Number(values.jobs) }, work));
  if (row["buggy passed"] > 0 || tasks.length === 0) process.exitCode = 1;
  return { ...row, seconds: Math.round((performance.now() - started) / 1000) };
}

try {
  const table: Record<string, object> = {};
  for (const language of values.language) {
    table[language] = await measure(language, readTasks(data, language).slice(0, Number(values.limit ?? Infinity)));
  }
  console.table(table);
} finally {
  await team.stop();
  rmSync(dir, { recursive: true });
}
