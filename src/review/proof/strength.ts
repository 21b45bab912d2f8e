/** The check `strength` on a repository: some test passes with the change, and fails without its code. */

import { type Result, result } from "../checks/subject.ts";
import type { ProofSubject } from "./change.ts";
import { witnesses } from "./comparison.ts";
import { listed } from "./phrases.ts";
import type { Trials } from "./trials.ts";

const SHOWN_WITNESSES = 3;

/** Meaningful only once every suite has passed. One witness in any of them is enough. */
export async function strength({ say, change, isRefactor }: ProofSubject, suites: readonly Trials[]): Promise<Result> {
  if (isRefactor) return result("skipped", say.waived);
  if (change.files.code.length === 0) return { ...result("rejected", say.noCode), hint: say.sayRefactor };
  const flaky = (): { message: string }[] =>
    suites.flatMap((trials) => trials.flaky.map((name) => ({ message: say.flaky(name) })));
  for (const trials of suites) {
    const { names, failed } = await witnesses(trials);
    if (names.length === 0) continue;
    const without = await trials.newTests();
    const shown = failed
      ? names.slice(0, SHOWN_WITNESSES).map((name) => `${say.failedBefore(name)}\n${without.outputOf(name)}`)
      : [without.output];
    const summary = (failed ? say.proven : say.provenByLoading)(listed(names));
    return result("passed", summary, [...shown.map((message) => ({ message })), ...flaky()]);
  }
  const advice = { message: say.addTest(listed(change.files.code)) };
  return { ...result("rejected", say.unproven, [advice, ...flaky()]), hint: say.sayRefactor };
}
