/** A new try that succeeds may have counted on an effect that the failed try took back, as a refund does a charge. */

import { TeamError } from "../../core/errors.ts";
import { derivedId } from "../../core/ids.ts";
import { approves } from "../../core/task/approval.ts";
import type { Attempt } from "../attempt/attempt.ts";
import type { Branch } from "../attempt/pace.ts";
import { awaitAnswer } from "../operations/questions.ts";
import { kindOf } from "./operation.ts";
import type { Recording } from "./recording.ts";

/** What followed an effect that this try reused, and was not asked for again, as it would be in a `finally`. */
function suspects({ earlier, started, hasNews }: Recording): { cleanup?: string; effect?: string } | undefined {
  for (const { key, label, outcome, inDoubt, effect, afterEffect = "", afterFailure } of earlier.values()) {
    const isLeft = (outcome || inDoubt) && !started.has(key);
    // An agent may also throw outside any operation, and then only the change of its path shows.
    const isCleanup = afterFailure ? effect || kindOf(label) === "step" : effect && !hasNews;
    const before = earlier.get(afterEffect);
    if (isLeft && isCleanup && before?.outcome && started.has(afterEffect))
      return { cleanup: label, effect: before.label };
  }
  return undefined;
}

/** The runtime cannot see what a step does, so the person says whether the result holds. Throws if it does not. */
export async function confirmNothingUndone(attempt: Attempt): Promise<void> {
  const { cleanup, effect } = suspects(attempt.recording) ?? {};
  if (!cleanup) return;
  const facts = `A try that failed went on to the ${cleanup}. This one counted the ${effect}, and all before it, as done.`;
  const en = `Does the ${effect} still stand? ${facts}`;
  const ko = `${effect}: 아직 유효한가요? 실패한 시도가 ${cleanup}까지 진행했고, 이번 시도는 이 단계와 그 앞의 단계를 끝난 것으로 보았습니다.`;
  const text = { en, ko }[attempt.language];
  const id = derivedId(attempt.view.identity.id, en, attempt.view.retries);
  const branch: Branch = { waits: true };
  attempt.pace.enter(branch);
  const answer = await awaitAnswer(attempt, { id, kind: "approval", text }, { branch });
  attempt.pace.leave(branch);
  if (approves(answer)) return;
  throw new TeamError("effect_undone", `${facts} The person says that it no longer stands.`, {
    hint: `Make it again on the other side, then retry the run and say yes. With \`undoes\` on the ${cleanup}, a new try does that by itself.`,
  });
}
