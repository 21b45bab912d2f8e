/** `retry --from`. A task's steps are numbered as they began, and `2.1` is the first step of the peer called in step 2. */

import { TeamError } from "../../core/errors.ts";
import type { Earlier } from "../../core/task/events.ts";
import { kindOf } from "./operation.ts";
import type { Recording } from "./recording.ts";

const START = "0";
const MAX_LISTED = 20;

export function unknownStep(step: string, known: readonly string[]): TeamError {
  const listed = known.length > MAX_LISTED ? [...known.slice(0, MAX_LISTED), "…"] : known;
  return new TeamError("step_not_found", `The run has no step ${step}.`, {
    hint: `Give ${[`${START} for the start`, ...listed].join(", ")}. \`a2a-team show RUN\` says what each step is.`,
  });
}

/**
 * What a new try starts from: the results that `named` had before the step, and no others. The `latest` try knows of
 * every effect so far, so each keeps its idempotency key, and one that takes no key is not repeated unasked.
 */
export function rewound(named: Recording, latest: Recording, step: string): Earlier[] {
  const [first = START, ...inner] = step.split(".");
  const keys = [...named.started.keys()];
  const numbers = keys.map((_, index) => String(index + 1));
  if (Number(first) > keys.length) throw unknownStep(step, numbers);
  const before = new Set(keys.slice(0, Math.max(0, Number(first) - 1)));
  const then = new Map(named.inheritance().map((left) => [left.key, left]));
  const now = new Map(latest.inheritance().map((left) => [left.key, left]));
  return [...new Map([...then, ...now]).values()].map((left) => {
    const own = then.get(left.key);
    // A later try may have taken it back.
    const stands = own?.outcome && own.round === left.round && !left.maybeUndoneBy;
    // What follows the last step that is reused is today's code, whatever `task.patched` guards there.
    const passed = left.key === keys[Number(first) - 2] && inner.length === 0 ? undefined : own?.passed;
    if (before.has(left.key)) return stands ? { ...own, passed } : left;
    const again = { ...left, askAgain: true, passed: undefined, deadline: undefined };
    if (left.key !== keys[Number(first) - 1] || inner.length === 0) return { ...again, from: START };
    return { ...again, childTask: own?.childTask, from: inner.join(".") };
  });
}

/** A graph's steps go by its checkpoints, which a new start makes anew. So none is reused, and no effect keeps its key. */
export function requireRestartable(agent: string, latest: Recording, step: string): void {
  const effect = latest.inheritance().find((left) => left.effect || kindOf(left.label) === "emit");
  if (effect) {
    throw new TeamError("unsupported_operation", `${agent} is a graph, and would make its ${effect.label} twice.`, {
      hint: "Retry from a step after the graph, or send a new request.",
    });
  }
  if (step === START || step === "1") return;
  throw new TeamError("unsupported_operation", `${agent} is a graph, which can only be run again from its start.`, {
    hint: `Give the step that calls it, or ${START}.`,
  });
}
