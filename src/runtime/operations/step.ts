/** `task.step`, and the idempotency key that it hands its function. */

import type { Step } from "../../core/agent/agent.ts";
import { derivedId } from "../../core/ids.ts";
import type { ToolStepOptions } from "../../core/tools/runner.ts";
import type { Attempt } from "../attempt/attempt.ts";
import type { Environment } from "../environment.ts";
import type { Journal } from "../journal/journal.ts";
import { Occurrences } from "../journal/operation.ts";
import { inStep } from "../scope.ts";
import { seedOf } from "../seed.ts";

export type RunStep = (name: string, run: (step: Step) => unknown, options?: ToolStepOptions) => Promise<unknown>;

export function stepper({ checkpointed }: Environment, attempt: Attempt, journal: Journal): RunStep {
  const toolCalls = new Occurrences();
  return (name, run, { idempotent = true, key: suffix, undoes, asked } = {}) => {
    // A graph that resumes skips its finished nodes, so its calls cannot be counted.
    const toolCall = asked === undefined || checkpointed ? undefined : toolCalls.take(asked);
    return journal.run({
      kind: "step",
      name,
      suffix,
      undoes,
      identity: null,
      async perform({ key, mayHaveHappened, mayBeReworded, confirmRepeat, noteEffect }) {
        if (attempt.recording.earlier.get(key)?.maybeUndoneBy) await confirmRepeat("undone");
        else if (mayBeReworded || (mayHaveHappened && !idempotent)) await confirmRepeat();
        if (!idempotent) {
          // Its start must be on record before its effect, or a crash would leave no doubt behind.
          noteEffect();
          await attempt.commit();
        }
        // Read only now, since a yes to "undone" has raised it.
        const round = attempt.recording.earlier.get(key)?.round;
        const step = {
          signal: attempt.signal,
          get idempotencyKey(): string {
            noteEffect();
            return derivedId(seedOf(attempt.view), toolCall ?? key, ...(round ? [round] : []));
          },
        };
        return inStep(journal, name, async () => run(step));
      },
      restore: (value) => value,
    });
  };
}
