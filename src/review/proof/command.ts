/** The check `command` on a repository. */

import { commandResult } from "../checks/executed.ts";
import { type Result, unchecked } from "../checks/subject.ts";
import { type ProofSubject, withChange } from "./change.ts";
import { listed } from "./phrases.ts";

/** It has to pass with the base's way of running tests, and with the change's own. */
export async function command(subject: ProofSubject, line: string, time: number | undefined): Promise<Result> {
  const { say, change, signal } = subject;
  const run = async (without: readonly string[]): Promise<Result> =>
    commandResult(await withChange(subject, without, (copy) => copy.run(line, { time, signal })));
  const own = await run([]);
  if (own.outcome !== "passed" || change.files.runner.length === 0) return own;
  const { outcome, findings } = await run(change.files.runner);
  if (outcome === "passed") return own;
  return unchecked(say.needsOwn(listed(change.files.runner)), say.commitFirst, findings);
}
