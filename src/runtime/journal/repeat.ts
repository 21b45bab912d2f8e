/** Asking the person before an effect may happen a second time. */

import { TeamError } from "../../core/errors.ts";
import { derivedId } from "../../core/ids.ts";
import type { Outcome } from "../../core/task/events.ts";
import type { Attempt } from "../attempt/attempt.ts";
import type { Branch } from "../attempt/pace.ts";
import type { Environment } from "../environment.ts";
import { awaitApproval, groupsAsked } from "../operations/approve.ts";
import { failed } from "./recording.ts";

const REASONS = {
  unknown: {
    en: "It was begun before, and its outcome is unknown: it may have taken effect already.",
    ko: "이전에 시작했지만 결과를 알 수 없습니다. 이미 반영되었을 수 있습니다.",
  },
  done: {
    en: "An earlier try finished it, but what led to it has changed. Say no to go on with that result.",
    ko: "이전 시도에서 끝냈지만 앞선 내용이 바뀌었습니다. 그 결과로 계속하려면 '아니요'라고 답하세요.",
  },
  undone: {
    en: "An earlier try began to take it back, with unknown outcome. Say yes if it was taken back, and no if it still stands.",
    ko: "이전 시도에서 되돌리기 시작했지만 결과를 알 수 없습니다. 되돌려졌으면 '네', 그대로이면 '아니요'라고 답하세요.",
  },
  reworded: {
    en: "An earlier try made one with other input, which may have taken effect already.",
    ko: "이전 시도에서 다른 입력으로 실행했고, 이미 반영되었을 수 있습니다.",
  },
  forgotten: {
    en: "An earlier try had an effect there, and `keep` has since removed the record of it.",
    ko: "이전 시도가 그곳에 반영되었지만, 그 기록은 `keep` 설정에 따라 삭제되었습니다.",
  },
};

export type Doubt = keyof typeof REASONS;

/** The person has chosen the result of an earlier try over a repeat. */
export class AlreadyDone extends Error {
  readonly outcome: Outcome;

  constructor(outcome: Outcome) {
    super("The operation was done in an earlier try.");
    this.outcome = outcome;
  }
}

/**
 * Each start has a question of its own, so one yes covers one repeat. A task that has asked a group asks that group,
 * or the person could have twice what it approved once.
 */
export async function confirmRepeat(
  env: Environment,
  attempt: Attempt,
  { key, label, branch }: { key: string; label: string; branch: Branch },
  doubt: Doubt,
): Promise<void> {
  const { recording, view, pace } = attempt;
  const id = derivedId(view.identity.id, key, recording.starts.get(key));
  const earlier = recording.earlier.get(key)?.outcome;
  const done = earlier && !failed(earlier) ? earlier : undefined;
  const { en, ko } = REASONS[done && doubt !== "undone" ? "done" : doubt];
  const text = { en: `Repeat ${label}? ${en}`, ko: `${label}: 다시 실행할까요? ${ko}` }[attempt.language];
  const groups = groupsAsked(attempt);
  const approved = await awaitApproval(env, attempt, { question: { id, kind: "approval", text }, branch, groups });
  if (!approved) {
    if (done) throw new AlreadyDone(done);
    const message = `The outcome of ${label} is unknown, and ${groups.length > 0 ? "its approver" : "the person"} chose not to repeat it.`;
    throw new TeamError("outcome_unknown", message, {
      hint: "Look at the other side to see whether it took effect.",
      uncertain: true,
    });
  }
  await pace.resume();
  const by = recording.earlier.get(key)?.maybeUndoneBy;
  if (by) attempt.append({ type: "operations_undone", keys: [key, by] });
  attempt.append({ type: "operation_started", key, label });
  await attempt.commit();
}
