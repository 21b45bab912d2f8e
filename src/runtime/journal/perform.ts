import { TeamError } from "../../core/errors.ts";
import type { Outcome } from "../../core/task/events.ts";
import type { Attempt } from "../attempt/attempt.ts";
import type { Branch } from "../attempt/pace.ts";
import type { Environment } from "../environment.ts";
import { mayRewordEffect } from "./ambiguity.ts";
import type { Performance, Request } from "./operation.ts";
import { Outcomes } from "./outcomes.ts";
import { EFFECT } from "./recording.ts";
import { AlreadyDone, confirmRepeat } from "./repeat.ts";

/**
 * Records an operation's start, passes its guard, performs it, and commits its outcome. An outcome that is `reused` from
 * an earlier try takes the place of performing. `onCommitted` is not told if the attempt stops first.
 */
export async function perform(
  env: Environment,
  attempt: Attempt,
  request: Request,
  reused: Outcome | undefined,
  onCommitted: (outcome: Outcome) => void,
): Promise<void> {
  const outcomes = new Outcomes(attempt, env);
  const { recording, pace } = attempt;
  const { key, label, follows, after, undoes, node, operation } = request;
  const waits = !/^(step|generate|memory)/.test(operation.kind);
  const branch: Branch = { waits, signal: operation.signal, began: request.began, watcher: operation.watcher };
  const mayHaveHappened = recording.hasRun(key) || recording.mayHaveHappened(key);
  // It is left to the process that takes the task next.
  if (pace.isWindingDown) return pace.enter({ waits: true });
  const isUnderWay = recording.hasRun(key) && (operation.isUnderWay?.(key) ?? branch.waits);
  const guard = reused || isUnderWay ? undefined : request.guard;
  const own = operation.kind === "approve" || undefined;
  const start = { type: "operation_started", key, label, follows, after, undoes, node, own } as const;
  if (!recording.started.has(key)) attempt.append(guard?.isOpen === false ? { ...start, held: true } : start);
  if (!reused && recording.isOutdated(key)) {
    attempt.tell("warning", {
      en: `The ${label} is not reused, since what led to it has changed.`,
      ko: `앞선 내용이 바뀌어 이전 결과를 재사용하지 않습니다: ${label}`,
    });
  }
  pace.enter(branch);
  let outcome = reused;
  try {
    if (!branch.waits) await pace.resume();
    // A process that wakes from a freeze must not repeat what its successor has finished. A dry run stops here.
    if (!(await attempt.writer.holds()) || attempt.stopped) return;
    if (guard) {
      // A refusal now does not settle what an earlier start may have done.
      await guard.pass(branch).catch((error: unknown) => {
        throw mayHaveHappened && error instanceof TeamError ? Object.assign(error, { uncertain: true }) : error;
      });
      if (!(await attempt.writer.holds()) || attempt.stopped) return;
    }
    if (!recording.hasRun(key)) attempt.append(start);
    const mayBeReworded = !env.checkpointed && mayRewordEffect(recording, key);
    const performance: Performance = {
      key,
      branch,
      mayHaveHappened,
      mayBeReworded,
      confirmRepeat: (doubt = mayBeReworded ? "reworded" : "unknown") =>
        confirmRepeat(env, attempt, { key, label, branch }, doubt),
      noteEffect: () => noteEffect(attempt, request),
    };
    outcome ??= outcomes.ofValue(await operation.perform(performance));
  } catch (error) {
    outcome = error instanceof AlreadyDone ? error.outcome : outcomes.ofFailure(error);
  }
  if (attempt.stopped) return;
  if (operation.signal?.aborted && !reused)
    outcome = outcomes.ofFailure(new TeamError("canceled", `The ${label} was withdrawn.`));
  const finishing: Branch = { waits: false };
  pace.enter(finishing);
  pace.leave(branch);
  attempt.append({ type: "operation_finished", key, outcome });
  if (!(await attempt.writer.committed())) return;
  await pace.resume();
  onCommitted(outcome);
  setImmediate(() => pace.leave(finishing));
}

function noteEffect(attempt: Attempt, { key, label }: Request): void {
  if (attempt.stopped || attempt.recording.effects.has(key)) return;
  attempt.append({ type: "activity_reported", activity: { type: "note", kind: EFFECT, data: label }, key });
}
