/** `task.patched`: whether a task takes the new side of a change to its agent's code. */

import { TeamError } from "../../core/errors.ts";
import type { Attempt } from "../attempt/attempt.ts";

/** `hasPassed` tells whether the task has been beyond the place at which its function now stands. */
export function patched(attempt: Attempt, name: string, hasPassed: () => boolean): boolean {
  if (typeof name !== "string" || name === "") {
    throw new TeamError("patch_invalid", "task.patched was given no name.", {
      hint: 'Name the change, as in task.patched("fraud-check").',
    });
  }
  const decided = attempt.recording.patches.get(name);
  if (decided !== undefined) return decided;
  // Had the code asked when it passed, the answer would be on record, since events are committed in order.
  const isPatched = !hasPassed();
  if (!attempt.stopped) attempt.append({ type: "patch_decided", name, patched: isPatched });
  return isPatched;
}
