/** What a runner's report proves. An exit code or a printed "OK" proves nothing. */

import * as z from "zod";
import type { SandboxResult } from "../../core/agent/sandbox.ts";
import { TeamError } from "../../core/errors.ts";
import type { Finding } from "../report.ts";
import { written } from "./language.ts";

const testEvent = z.object({
  file: z.string(),
  test: z.string(),
  outcome: z.enum(["passed", "failed", "skipped"]),
  message: z.string().optional(),
  /** Where it failed, which may be in another file than the test's. */
  at: z.string().optional(),
  line: z.int().optional(),
});

const reportLine = z.union([testEvent, z.object({ end: z.literal(true) }), z.object({ missing: z.string() })]);

export type TestEvent = z.infer<typeof testEvent>;

export interface TestRun {
  tests: TestEvent[];
  /** Why the run cannot be taken as complete. */
  broken?: string | undefined;
  output: string;
}

function parseLine(line: string): z.infer<typeof reportLine>[] {
  try {
    return [reportLine.parse(JSON.parse(line))];
  } catch {
    return [];
  }
}

/** `runs` is the number of processes, each of which must have recorded its end. */
export function testRunOf(result: SandboxResult, runs = 1): TestRun {
  const { stopped, exitCode, output } = result;
  const lines = (written(result, "report.jsonl") ?? "").split("\n").flatMap(parseLine);
  if (lines[0] && "missing" in lines[0]) {
    throw new TeamError("tool_missing", "The tests need pytest, which is not installed.", {
      hint: "Run: python3 -m pip install pytest",
    });
  }
  const tests = lines.filter((line) => "test" in line);
  if (stopped) return { tests, output, broken: `The tests did not end. ${stopped.message}` };
  if (tests.some(({ outcome }) => outcome === "failed")) return { tests, output };
  if (lines.filter((line) => "end" in line).length !== runs) {
    return { tests, output, broken: `The process exited with code ${exitCode} before the tests had ended.` };
  }
  return { tests, output, broken: exitCode === 0 ? undefined : `The test process exited with code ${exitCode}.` };
}

export function failuresOf({ tests, broken, output }: TestRun): Finding[] {
  const failed = tests.filter(({ outcome }) => outcome === "failed");
  const findings = failed.map(({ file, at, line, test, message = "" }) => ({
    file: at ?? file,
    line,
    message: `${test} failed:\n${message}`,
  }));
  return broken ? [{ message: `${broken}${output.trim() && `\nOutput:\n${output}`}` }, ...findings] : findings;
}
