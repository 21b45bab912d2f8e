/** The review of a change to a repository. */

import { join } from "node:path";
import type { Task } from "../../core/agent/agent.ts";
import type { Content, TaskFile } from "../../core/agent/content.ts";
import type { AgentContext } from "../../core/agent/context.ts";
import { derivedId } from "../../core/ids.ts";
import { isObject } from "../../core/json.ts";
import { languageOf } from "../../core/text/language.ts";
import { openRepository, type Repository } from "../../repository/repository.ts";
import { orUnchecked, type Result, result, unchecked } from "../../review/checks/subject.ts";
import { once } from "../../review/languages/language.ts";
import { acceptance } from "../../review/proof/acceptance.ts";
import { type BaseCache, baseCache } from "../../review/proof/base-cache.ts";
import { applyChange, type ProofSubject } from "../../review/proof/change.ts";
import { command } from "../../review/proof/command.ts";
import { isPatch } from "../../review/proof/patch-file.ts";
import { listed, PHRASES } from "../../review/proof/phrases.ts";
import { both, ofStep, stepAfter } from "../../review/proof/step.ts";
import { strength } from "../../review/proof/strength.ts";
import { draftOf, requestOf } from "../../review/proof/submitted.ts";
import { suite } from "../../review/proof/suite.ts";
import type { Suite } from "../../review/proof/suite-run.ts";
import { Trials } from "../../review/proof/trials.ts";
import { bounded, type CheckResult } from "../../review/report.ts";
import type { Brief } from "../../review/sign.ts";
import type { Checked } from "./agent.ts";
import { commandsOf, type RepositoryReview, suitesOf } from "./options.ts";

export function repositoryOf(
  { repo, base = "HEAD", setup }: RepositoryReview,
  context: AgentContext,
): Promise<Repository> {
  return openRepository({ repo, base, setup }, context);
}

function cacheOf(base: string, { suite, time }: Suite, options: RepositoryReview, context: AgentContext): BaseCache {
  const { repo, setup } = options;
  const key = derivedId(base, repo, setup, suite, time, context.sandbox.settings, process.version);
  return baseCache(join(context.dataDir, "base-results"), key);
}

function bytesOf(files: readonly TaskFile[]): { name: string; bytes: Uint8Array }[] {
  return files.map(({ name, bytes = new Uint8Array() }) => ({ name, bytes }));
}

/** A change, and the runs of each suite on it. */
interface Span {
  subject: ProofSubject;
  trials: Trials[];
}

/** `step` is what the change adds to earlier work, if it goes on from any. */
type Judge = (whole: Span, step: Span | undefined) => Promise<Result>;

function unfit({ change, say }: ProofSubject, step: ProofSubject | undefined): CheckResult | null {
  const { dependencies } = change.files;
  if (change.patch.length === 0) return { name: "change", ...result("rejected", say.empty) };
  if (step?.change.patch.length === 0) return { name: "change", ...ofStep(step, result("rejected", say.empty)) };
  if (dependencies.length === 0) return null;
  return { name: "change", ...unchecked(say.dependencies(listed(dependencies)), say.commitFirst) };
}

function judgeSuite(index: number): Judge {
  const on = ({ trials }: Span): Promise<Result> => suite(trials[index] as Trials);
  return async (whole, step) =>
    step ? both(await on(whole), async () => ofStep(step.subject, await on(step))) : on(whole);
}

const judgeStrength: Judge = async (whole, step) => {
  const on = ({ subject, trials }: Span): Promise<Result> => strength(subject, trials);
  return step ? both(ofStep(step.subject, await on(step)), () => on(whole)) : on(whole);
};

export async function checkChange(task: Task, options: RepositoryReview, context: AgentContext): Promise<Checked> {
  const brief = task.attached as Brief;
  const say = PHRASES[languageOf(brief.request)];
  const repository = await repositoryOf(options, context);
  const all = task.input.files ?? [];
  const work: Content = { ...task.input, files: all.filter(({ name }) => !brief.given.includes(name)) };
  const files = bytesOf(work.files ?? []);
  // The verdict covers every file of the work, and only a patch is checked.
  const strays = files
    .filter(({ bytes }) => !isPatch(bytes) && (bytes.length > 0 || files.length > 1))
    .map(({ name }) => name);
  if (strays.length > 0) return { checks: [{ name: "change", ...result("rejected", say.notPatch(listed(strays))) }] };

  const { base, tip, earlier } = await task.step("find the base", () =>
    brief.isDraft ? draftOf(repository, work, brief.data, !!options.base) : requestOf(repository, work, options.base),
  );
  const patches = tip ? [{ name: "change.patch", bytes: await repository.diff(base, tip) }] : files;
  const [suites, commands] = [suitesOf(options), commandsOf(options)];
  // A resumed task applies the change again only if it still has a check to run.
  const prepared = once(async () => {
    const place = { repository, signal: task.signal };
    const lines = [...suites.map(({ suite }) => suite), ...commands.map(({ command }) => command)];
    const sorting = { commands: lines, testFiles: options.test_files };
    const contents = patches.map(({ bytes }) => bytes);
    const change = await applyChange(place, base, contents, sorting);
    const subject = { ...place, change, say, isRefactor: isObject(brief.data) && brief.data.refactor === true };
    const span = (subject: ProofSubject): Span => ({
      subject,
      trials: suites.map((one) => new Trials(subject, one, cacheOf(subject.change.base, one, options, context))),
    });
    if (!earlier) return { whole: span(subject), step: undefined };
    // A request speaks for its own step: the work before it may well have changed behaviour.
    return { whole: span({ ...subject, isRefactor: false }), step: span(await stepAfter(earlier, subject, sorting)) };
  });
  const { tree, problem } = await task.step("apply the change", async () => {
    const { whole, step } = await prepared();
    return { tree: whole.subject.change.tree, problem: unfit(whole.subject, step?.subject) };
  });
  const checked = {
    change: { base, tree },
    ...(tip && { files: patches.map((file) => ({ ...file, mediaType: "" })) }),
  };
  if (problem) return { ...checked, checks: [problem] };

  const checks: CheckResult[] = [];
  async function check(name: string, run: Judge): Promise<void> {
    const found = (): Promise<Result> => prepared().then(({ whole, step }) => run(whole, step));
    checks.push(await task.step(name, async () => bounded({ name, method: "run", ...(await orUnchecked(found)) })));
  }
  for (const [index, { name = "suite" }] of suites.entries()) await check(name, judgeSuite(index));
  const havePassed = checks.every(({ outcome }) => outcome === "passed");
  const afterSuites = (name: string, run: Judge): Promise<void> =>
    check(name, havePassed ? run : async () => result("skipped", say.notFirst));
  if (options.checks.includes("strength")) await afterSuites("strength", judgeStrength);
  const attached = bytesOf(all.filter(({ name }) => brief.acceptance.includes(name)));
  if (attached.length > 0)
    await afterSuites("acceptance", ({ subject, trials }) => acceptance(subject, trials, attached));
  for (const { command: line, name = line, time } of commands) {
    await check(name, ({ subject }) => command(subject, line, time || undefined));
  }
  return { ...checked, checks };
}
