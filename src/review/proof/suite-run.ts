/** One run of a project's suite. */

import { stripVTControlCharacters } from "node:util";
import { TeamError } from "../../core/errors.ts";
import { sha256 } from "../../core/ids.ts";
import { clipped } from "../../core/tools/results.ts";
import { ignore } from "../../core/waiting.ts";
import type { WorkingCopy } from "../../repository/working-copy.ts";
import { readJunit, type TestResult } from "./junit.ts";

export interface Suite {
  suite: string;
  time?: number | undefined;
}

export interface SuiteRun {
  /** Empty if the run left no report with a test in it. */
  tests: TestResult[];
  /** How the command ended, and what it printed. */
  output: string;
}

const OUTPUT_CHARS = 1800;

/** Stands among the tests for a failure that the report leaves out, as jest-junit does a file that cannot load. */
const UNREPORTED = "(the suite's command)";

const SURVEY = String.raw`printf '%s\0' "$(git rev-parse --show-toplevel)"
find "$PWD" \( -name node_modules -o -name site-packages -o -name .git \) -prune -o \
  -type f -name '*.xml' -exec grep -l --null '<testsuite' {} + 2>/dev/null`;

/** Where the copy lies for a command, and the digests of the reports that `setup` or the change have left in it. */
async function survey(copy: WorkingCopy, signal: AbortSignal | undefined): Promise<[string, Set<string>]> {
  const [root = "", ...paths] = (await copy.run(SURVEY, { signal })).output.split("\0").slice(0, -1);
  const stale = new Set<string>();
  for (const path of paths) stale.add(sha256((await copy.read(path).catch(ignore)) ?? ""));
  return [root, stale];
}

async function reportsAt(copy: WorkingCopy, path: string): Promise<Buffer[]> {
  const names = await copy.list(path).catch(ignore);
  const paths = names?.filter((name) => name.endsWith(".xml")).map((name) => `${path}/${name}`) ?? [path];
  // What a command left may be a link, or too large. Its tests then count as not run.
  const reports = await Promise.all(paths.map((file) => copy.read(file).catch(ignore)));
  return reports.flatMap((report) => report ?? []);
}

export async function runSuite(copy: WorkingCopy, { suite, time }: Suite, signal?: AbortSignal): Promise<SuiteRun> {
  const [root, stale] = await survey(copy, signal);
  const REPORT = `${copy.home}/report.xml`;
  const { exitCode, stopped, ...ran } = await copy.run(suite, { env: { REPORT }, time: time || undefined, signal });
  const ending = stopped?.message ?? `It exited with ${exitCode}.`;
  const output = clipped(`${ending}\n${stripVTControlCharacters(ran.output).trim()}`.trim(), OUTPUT_CHARS);
  const fresh = stopped ? [] : (await reportsAt(copy, REPORT)).filter((report) => !stale.has(sha256(report)));
  // Some names hold a path, and each copy may have another.
  const tests = readJunit(fresh.map((report) => (root ? String(report).replaceAll(`${root}/`, "") : String(report))));
  const isUnexplained = exitCode !== 0 && tests.length > 0 && !tests.some(({ outcome }) => outcome === "failed");
  return { tests: isUnexplained ? [...tests, { name: UNREPORTED, outcome: "failed", output }] : tests, output };
}

/** With no results at the base, there is nothing to compare a change with. */
export async function runAtBase(copy: WorkingCopy, suite: Suite, signal?: AbortSignal): Promise<SuiteRun> {
  const run = await runSuite(copy, suite, signal);
  if (run.tests.length > 0) return run;
  const message = `The suite \`${suite.suite}\` wrote no report with a test in it at the base, ${copy.base.slice(0, 12)}.`;
  throw new TeamError("suite_no_report", `${message} ${run.output}`, {
    hint: "Make it write JUnit XML to $REPORT, as a file or a folder of them. It has no network, so `setup` must install all that it needs.",
  });
}
