/** The tests that came with a request have to be in the changed repository as they came, and to pass there. */

import type { SandboxFile } from "../../core/agent/sandbox.ts";
import { ignore } from "../../core/waiting.ts";
import type { WorkingCopy } from "../../repository/working-copy.ts";
import { type Result, result } from "../checks/subject.ts";
import type { Finding } from "../report.ts";
import { type ProofSubject, withChange } from "./change.ts";
import { filesAt } from "./sort-files.ts";
import { runSuite } from "./suite-run.ts";
import type { Trials } from "./trials.ts";

/** Where each file lies in the changed repository, byte for byte. Undefined for one that is not there. */
async function pathsOf(subject: ProofSubject, files: SandboxFile[]): Promise<(string | undefined)[]> {
  const { repository, change } = subject;
  const paths = [...Object.values(change.files).flat(), ...(await filesAt(repository, change.base))];
  async function pathOf(copy: WorkingCopy, { name, bytes }: SandboxFile): Promise<string | undefined> {
    for (const path of paths.filter((path) => `/${path}`.endsWith(`/${name}`))) {
      if ((await copy.read(path).catch(ignore))?.equals(bytes)) return path;
    }
    return undefined;
  }
  return withChange(subject, [], (copy) => Promise.all(files.map((file) => pathOf(copy, file))));
}

/** Few reports say which file a test is in, so a file's tests are those that go when it does. */
async function standingsIn(trials: Trials, path: string): Promise<string[]> {
  const { subject, suite } = trials;
  const { tests } = await withChange(subject, subject.change.files.runner, async (copy) => {
    await copy.run('cd "$(git rev-parse --show-toplevel)" && rm -- "$FILE"', { env: { FILE: path } });
    return runSuite(copy, suite, subject.signal);
  });
  const others = new Set(tests.map(({ name }) => name));
  const after = await trials.changed();
  const all = after.having("passed", "failed", "skipped", "flaky");
  return all.filter((name) => !others.has(name)).map((name) => after.standing(name));
}

export async function acceptance(
  subject: ProofSubject,
  suites: readonly Trials[],
  files: SandboxFile[],
): Promise<Result> {
  const { say } = subject;
  const findings: Finding[] = [];
  const paths = await pathsOf(subject, files);
  for (const [index, file] of files.entries()) {
    const path = paths[index];
    if (!path) findings.push({ file: file.name, message: say.addAttached });
    // With no suite, the reviewer's commands stand for the tests.
    if (!path || suites.length === 0) continue;
    const standings: string[] = [];
    for (const trials of suites) standings.push(...(await standingsIn(trials, path)));
    const allPass = standings.length > 0 && standings.every((standing) => standing === "passed");
    if (!allPass) findings.push({ file: path, message: say.passAttached });
  }
  return findings.length > 0 ? result("rejected", say.attachedUnmet, findings) : result("passed", say.attachedMet);
}
