/** A task that only waits leaves memory. Its row says when it is due, and its children wake it when they have news. */

import type { Environment } from "../environment.ts";
import type { Attempt } from "./attempt.ts";
import type { Branch } from "./pace.ts";
import { timeLeftMs } from "./watchers.ts";

/** Gives the time at which the task is next due, which is infinite if only something from outside can end its wait. */
export async function park(
  { clock, parkAfterMs }: Environment,
  attempt: Attempt,
  waits: readonly Branch[],
): Promise<number> {
  const working = waits.some(({ asks, waiting }) => !asks && !waiting);
  const deadline = Math.min(...waits.map((branch) => branch.deadline ?? Infinity));
  const dueInMs = [deadline - clock.now(), working ? timeLeftMs(attempt.view) : Infinity];
  const now = Date.now();
  attempt.append({ type: "attempt_parked", working });
  for (const branch of waits) {
    const answer = await branch.leave?.();
    if (answer === "has_news") return now;
    if (answer === "cannot_wake") dueInMs.push(parkAfterMs / 8);
  }
  return Math.ceil(now + Math.min(...dueInMs));
}
