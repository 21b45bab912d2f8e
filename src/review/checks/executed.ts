/** The checks that run the work. */

import type { SandboxResult } from "../../core/agent/sandbox.ts";
import { clipped } from "../../core/tools/results.ts";
import { installed, java, node, python } from "../../sandbox/toolchains.ts";
import { runOn } from "../languages/language.ts";
import { failuresOf, type TestRun } from "../languages/test-run.ts";
import { isTestSupport } from "../test-files.ts";
import { answerable, eachPart, type Part, partOf, type Result, result, type Subject, unchecked } from "./subject.ts";

const NOT_FOUND = 127;

function rejected(summary: string, message: string, file?: string): Result {
  return result("rejected", summary, [{ file, message }]);
}

function judgeRun(run: TestRun, given: readonly string[], acceptance: readonly string[], advice: string): Result {
  const having = (wanted: string): TestRun["tests"] => run.tests.filter(({ outcome }) => outcome === wanted);
  const [passed, failed, skipped] = [having("passed"), having("failed"), having("skipped")];
  const tally = `${passed.length} passed, ${failed.length} failed, ${skipped.length} skipped.`;
  const failures = failuresOf(run);
  if (failures.length > 0) return result("rejected", run.broken ? "The test run broke off." : tally, failures);
  if (passed.length === 0 && skipped.length > 0) return rejected(tally, "Every test was skipped.");
  if (passed.length === 0) return rejected("No test ran.", advice);
  const idle = acceptance.find((name) => !passed.some(({ file }) => file === name));
  if (idle) return rejected(tally, "No test of this acceptance file ran.", idle);
  // A skipped test may be the one that fails. The worker can mend its own, but not those that came with the request.
  const own = skipped.filter(({ file }) => !given.includes(file));
  const findings = own.map(({ file, test }) => ({
    file,
    message: `${test} was skipped or is expected to fail, which proves nothing. Make it run and pass.`,
  }));
  if (findings.length > 0) return result("rejected", tally, findings);
  if (skipped.length === 0) return result("passed", tally);
  const hint = "Send tests that all run on the reviewer's machine.";
  return unchecked(`${tally} A test that came with the request was skipped.`, hint);
}

export async function tests(subject: Subject): Promise<Result> {
  if (subject.requireTests && answerable(subject).length === 0) {
    return rejected("The work has no files.", "Return the code and its tests as files.");
  }
  return eachPart(subject, async ({ language, tools: { code } }) => {
    if (!code) return result("skipped", `${language.name} has no tests.`);
    if ((await code.testFiles()).length === 0) {
      const summary = "The code has no tests.";
      return subject.requireTests ? rejected(summary, code.testAdvice) : result("skipped", summary);
    }
    const acceptance = subject.acceptance.filter((name) => language.extension.test(name));
    return judgeRun(await code.test(), [...subject.given, ...acceptance], acceptance, code.testAdvice);
  });
}

async function strengthOf({ bench }: Subject, { language, sources, tools: { code } }: Part): Promise<Result> {
  const [testFile] = (await code?.testFiles()) ?? [];
  if (!code || !testFile) return result("skipped", "There are no tests to try.");
  // Where the tests' files are all there is, the implementation is among them.
  const isAlone = sources.every(({ name }) => isTestSupport(name));
  const targets = (await code.outline()).filter(({ file, gutted }) => gutted && (isAlone || !isTestSupport(file)));
  if (targets.length === 0) {
    const hint = "Put the logic into functions, outside the test files.";
    return unchecked("The work has no function whose body could be removed.", hint);
  }
  const files = bench.files.map((file) => {
    const gutted = targets.find((target) => target.file === file.name)?.gutted;
    return gutted ? { name: file.name, bytes: Buffer.from(gutted) } : file;
  });
  const run = await (await partOf(language, { ...bench, files })).tools.code?.test();
  const names = targets.map(({ file }) => file).join(", ");
  if (run && failuresOf(run).length > 0) return result("passed", `The tests fail without the bodies of ${names}.`);
  const message = `The tests still pass when every function of ${names} returns nothing. Call the functions, and assert on their results.`;
  return rejected("The tests do not depend on the code.", message, testFile);
}

/** Meaningful only once `tests` has passed. */
export function strength(subject: Subject): Promise<Result> {
  return eachPart(subject, (part) => strengthOf(subject, part));
}

export async function command({ bench }: Subject, line: string, timeMs: number | undefined): Promise<Result> {
  const toolchains = await installed(python, node, java);
  return commandResult(await runOn(bench, { command: ["sh", "-c", line], toolchains, timeMs }));
}

export function commandResult({ exitCode, output, stopped }: SandboxResult): Result {
  if (exitCode === 0) return result("passed", "It exited with 0.");
  if (exitCode === NOT_FOUND) {
    const hint = "Install the program, and name its folder in sandbox.read if it lies outside /usr.";
    return unchecked(`A program was not found: ${clipped(output.trim(), 300)}`, hint);
  }
  return rejected(stopped?.message ?? `It exited with ${exitCode}.`, output.trim() || "It printed nothing.");
}
