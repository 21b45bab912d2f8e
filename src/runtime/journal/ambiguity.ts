/** Where a new try cannot tell which operation of an earlier one it is asking for. */

import { TeamError } from "../../core/errors.ts";
import type { Earlier } from "../../core/task/events.ts";
import { kindOf } from "./operation.ts";
import type { Recording } from "./recording.ts";

/** The key of another occurrence of the same operation. */
export function occurrence(key: string, which: (own: number) => number): string {
  return key.replace(/\d+$/, (own) => String(which(Number(own))));
}

/**
 * Steps of one name are told apart by their order alone. That order says nothing once one of them follows something
 * else than it did, as when a loop takes up an item that it had skipped.
 */
export function mixedUp(recording: Recording, key: string, after: string | undefined): TeamError | undefined {
  const hasMoved = (moved: string, now: string | undefined): boolean => {
    const then = recording.earlier.get(moved);
    return !!(then?.outcome || then?.inDoubt) && then.after !== undefined && now !== undefined && then.after !== now;
  };
  const first = occurrence(key, () => 1);
  const isRepeated = key !== first || recording.earlier.has(occurrence(key, () => 2));
  if (!isRepeated || !(hasMoved(key, after) || hasMoved(first, recording.started.get(first)?.after))) return undefined;
  const message = `This try has taken another path, and cannot tell which ${recording.earlier.get(first)?.label} of the last try is which.`;
  return new TeamError("replay_diverged", message, {
    hint: "`a2a-team show RUN` has what was done. Give a step in a loop the id of its item as its `key`, and send a new request for the rest.",
  });
}

/** The effects of earlier tries that this one has not asked for. */
export function effectsLeft({ earlier, started }: Recording): Earlier[] {
  return [...earlier.values()].filter(
    ({ key, effect, outcome, inDoubt, childTask }) => effect && !started.has(key) && (outcome || inDoubt || childTask),
  );
}

/** Whether this new operation may be such an effect in other words, as after a prompt was edited. */
export function mayRewordEffect(recording: Recording, key: string): boolean {
  const { earlier, started } = recording;
  if (earlier.size === 0 || earlier.has(key)) return false;
  const label = started.get(key)?.label;
  // A step's key is what its author knows it by, unless a model has made the key up.
  if (kindOf(label) === "step" && !recording.hasNews) return false;
  const left = effectsLeft(recording).filter((effect) => effect.label === label);
  if (left.length === 0) return false;
  const unknown = [...started.values()].filter((other) => other.label === label && !earlier.has(other.key));
  return unknown.findIndex((other) => other.key === key) < left.length;
}
