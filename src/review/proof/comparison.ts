/** Compares trials. Each function reruns the suite only where its answer would otherwise rest on one run. */

import { SEPARATOR } from "./junit.ts";
import type { Standing, Trial, Trials } from "./trials.ts";

/** A test with all its cases: pytest and JUnit put a case in brackets, and Go after a slash. */
function familyOf(name: string): string {
  const subtest = /^.*? > (?:Test|Fuzz)\w*(?=\/)/.exec(name)?.[0];
  return subtest ?? (name.endsWith("]") && name.includes("[") ? name.slice(0, name.indexOf("[")) : name);
}

function familySizes(trial: Trial): Map<string, number> {
  const sizes = new Map<string, number>();
  for (const family of trial.having("passed").map(familyOf)) sizes.set(family, (sizes.get(family) ?? 0) + 1);
  return sizes;
}

/** The tests that fail and did not at the base, and those that passed there and are gone or skipped. */
function worseIn(base: Trial, after: Trial): string[] {
  const failing = after.having("failed").filter((name) => !["failed", "flaky"].includes(base.standing(name)));
  return [...failing, ...base.having("passed").filter((name) => ["skipped", "absent"].includes(after.standing(name)))];
}

/**
 * A row that is added to a table renumbers the cases after it, and node:test reports a test that has gained subtests
 * by those alone. Such a test is not gone, provided that it still passes as the base wrote it.
 */
async function withoutRenamed(trials: Trials, after: Trial, names: string[]): Promise<string[]> {
  const [before, now] = [familySizes(await trials.base()), familySizes(after)];
  const parents = new Set(
    after.having("passed").map((name) => name.slice(0, Math.max(0, name.lastIndexOf(SEPARATOR)))),
  );
  const isKept = (name: string): boolean =>
    parents.has(name) || (now.get(familyOf(name)) ?? 0) >= (before.get(familyOf(name)) ?? 1);
  const renamed = new Set(names.filter((name) => after.standing(name) === "absent" && isKept(name)));
  if (renamed.size === 0) return names;
  const old = await trials.oldTests();
  return names.filter((name) => !renamed.has(name) || old.standing(name) !== "passed");
}

export async function regressions(trials: Trials, after: Trial): Promise<string[]> {
  const base = await trials.base();
  const found = (): Promise<string[]> => withoutRenamed(trials, after, worseIn(base, after));
  if ((await found()).length > 0) await after.repeat();
  // A failure at the base excuses one after the change, so it has to be as sure as a pass there.
  const isAboutBase = (name: string): boolean => base.standing(name) !== "absent";
  if ([...(await found()), ...after.having("failed")].some(isAboutBase)) await base.repeat();
  return found();
}

/**
 * `expects`: it fails on the old code, so it demands the new behaviour. `follows`: each version loads only with its
 * own code. `weakened`: it passes on both. `unclear`: one version could not be run.
 */
export type Rewrite = "expects" | "follows" | "weakened" | "unclear";

function rewriteOf(oldOnNew: Standing, newOnOld: Standing): Rewrite {
  if (newOnOld === "failed") return "expects";
  if (oldOnNew === "failed") return newOnOld === "passed" ? "weakened" : "unclear";
  return newOnOld === "absent" ? "follows" : "unclear";
}

/** The tests of the base that the change's code breaks. Where the suite still passes, its tests were rewritten. */
export async function brokenAsWritten(trials: Trials): Promise<string[]> {
  const [base, old] = [await trials.base(), await trials.oldTests()];
  const found = (): string[] =>
    base.having("passed").filter((name) => !["passed", "flaky"].includes(old.standing(name)));
  if (found().length > 0) await old.repeat();
  if (found().length > 0) await base.repeat();
  return found();
}

export async function rewrites(trials: Trials): Promise<Record<Rewrite, string[]>> {
  const sorted: Record<Rewrite, string[]> = { expects: [], follows: [], weakened: [], unclear: [] };
  const broken = await brokenAsWritten(trials);
  if (broken.length === 0) return sorted;
  const [old, rewritten] = [await trials.oldTests(), await trials.newTests()];
  await rewritten.repeat();
  for (const name of broken) sorted[rewriteOf(old.standing(name), rewritten.standing(name))].push(name);
  return sorted;
}

/** The tests that prove a change: they pass with it, and not without its code. */
export interface Witnesses {
  names: string[];
  /** Whether they ran without the change and failed. Otherwise they could not be loaded, or never ended. */
  failed: boolean;
}

async function witnessesIn(trials: Trials): Promise<Witnesses> {
  const [base, after, without] = [await trials.base(), await trials.changed(), await trials.newTests()];
  const flaky = new Set(trials.flaky);
  const passing = after.having("passed").filter((name) => !flaky.has(name));
  const failed = passing.filter((name) => without.standing(name) === "failed");
  if (failed.length > 0) return { names: failed, failed: true };
  // A runner reports a file that it cannot load as a failed test of its own, if it reports at all.
  const cannotLoad = !without.hasReport || without.having("failed").some((name) => after.standing(name) === "absent");
  const absent = cannotLoad ? passing.filter((name) => without.standing(name) === "absent") : [];
  const added = absent.filter((name) => base.standing(name) !== "passed");
  return { names: added.length > 0 ? added : absent, failed: false };
}

/** The tests that pass twice with the change, and twice do not without its code. */
export async function witnesses(trials: Trials): Promise<Witnesses> {
  for (const trial of [await trials.newTests(), await trials.changed()]) {
    if ((await witnessesIn(trials)).names.length > 0) await trial.repeat();
  }
  return witnessesIn(trials);
}
