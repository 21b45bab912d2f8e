/** The check `suite`: the change breaks, removes and silences no test. */

import { type Result, result, unchecked } from "../checks/subject.ts";
import type { Finding, Tally } from "../report.ts";
import { brokenAsWritten, regressions, rewrites } from "./comparison.ts";
import { expectedFailures } from "./expected-failures.ts";
import { listed } from "./phrases.ts";
import type { Trial, Trials } from "./trials.ts";

function findingsOn(trial: Trial, names: readonly string[], sentence: (name: string) => string): Finding[] {
  return names.map((name) => ({ message: `${sentence(name)}\n${trial.outputOf(name)}` }));
}

function tallyOf(trial: Trial): Tally {
  const count = (standing: keyof Tally): number => trial.having(standing).length;
  return { passed: count("passed"), failed: count("failed"), skipped: count("skipped") };
}

/** Undefined if no test is worse off in `after` than at the base. */
async function harmIn(trials: Trials, after: Trial): Promise<Result | undefined> {
  const { say } = trials.subject;
  const names = await regressions(trials, after);
  if (!after.hasReport) return result("rejected", say.noReport, [{ message: after.output }]);
  if (names.length === 0) return undefined;
  const sentence = (name: string): string => say.worse(name, after.standing(name));
  return result("rejected", say.harmed(names.length), findingsOn(after, names, sentence));
}

async function judgeHarm(trials: Trials): Promise<Result | undefined> {
  const { say, change } = trials.subject;
  const harm = await harmIn(trials, await trials.changed());
  if (change.files.runner.length === 0) return harm;
  const files = listed(change.files.runner);
  const ownHarm = await harmIn(trials, await trials.whole());
  if (!harm) return ownHarm && { ...ownHarm, summary: `${say.withOwn(files)} ${ownHarm.summary}` };
  if (ownHarm || (await brokenAsWritten(trials)).length > 0) return { ...harm, hint: say.putBack(files) };
  return unchecked(say.needsOwn(files), say.commitFirst, harm.findings);
}

/** What does not stand in a change's way, and that whoever merges it should know. */
async function remarksOn(trials: Trials): Promise<Finding[]> {
  const { say } = trials.subject;
  const [base, after] = [await trials.base(), await trials.changed()];
  const failing = after.having("failed").filter((name) => base.standing(name) === "failed");
  return [...trials.flaky.map(say.flaky), ...failing.map(say.failsBoth)].map((message) => ({ message }));
}

async function judgeRewrites(trials: Trials): Promise<Result> {
  const { say, change, isRefactor } = trials.subject;
  const marks = expectedFailures(change.patch).map(({ file, line }) => ({ file, message: line }));
  if (marks.length > 0) return result("rejected", say.expectedToFail, marks);
  const { weakened, unclear, expects, follows } = await rewrites(trials);
  const [after, old] = [await trials.changed(), await trials.oldTests()];
  if (weakened.length > 0) {
    return result("rejected", say.harmed(weakened.length), findingsOn(old, weakened, say.weakened));
  }
  const doubtful = [...unclear, ...(isRefactor ? expects : [])];
  if (doubtful.length > 0) {
    return unchecked(say.doubtful, say.readThem, findingsOn(old, doubtful, say.rewritten));
  }
  const { passed, failed, skipped } = tallyOf(after);
  const tally = say.tally(passed, failed, skipped);
  if (passed === 0) return unchecked(tally, say.nonePass, [{ message: after.output }]);
  const cautions = [
    trials.flaky.length > 0 && say.flaky(listed(trials.flaky)),
    expects.length > 0 && say.expects(listed(expects)),
    follows.length > 0 && say.follows(listed(follows)),
    change.files.runner.length > 0 && say.putBack(listed(change.files.runner)),
  ];
  const hint = cautions.filter(Boolean).join(" ") || undefined;
  return { ...result("passed", tally, findingsOn(old, expects, say.rewritten)), hint };
}

export async function suite(trials: Trials): Promise<Result> {
  const base = await trials.base();
  const found = (await judgeHarm(trials)) ?? (await judgeRewrites(trials));
  const tests = { before: tallyOf(base), after: tallyOf(await trials.changed()) };
  return { ...found, tests, findings: [...found.findings, ...(await remarksOn(trials))] };
}
