/** Waits that outlast a process. A deadline is recorded when it is set, and a parked task's row is due at it. */

import type { Timeout } from "../../core/agent/agent.ts";
import { TeamError } from "../../core/errors.ts";
import { DURATION_HELP, durationMs } from "../../core/schema/duration.ts";
import { MAX_TIMER_MS } from "../../core/waiting.ts";
import type { Attempt } from "../attempt/attempt.ts";
import type { Branch } from "../attempt/pace.ts";
import type { Performance } from "../journal/operation.ts";

/** What ISO 8601 can write with four digits for the year. */
const LATEST = Date.UTC(9999, 11, 31);

function deadlineOf(given: Timeout, now: number, label: string | undefined): number {
  const deadline = given instanceof Date ? given.getTime() : now + (durationMs(given) ?? Number.NaN);
  if (!Number.isNaN(deadline)) return Math.min(deadline, LATEST);
  const shown = given instanceof Date ? "an invalid Date" : JSON.stringify(given);
  throw new TeamError("duration_invalid", `task.${label} was given ${shown} as its time.`, {
    hint: `${DURATION_HELP}, or a Date.`,
  });
}

/** The operation's deadline: the one on record, or else a new one. It is also given as A2A writes a time. */
export function setDeadline(
  attempt: Attempt,
  { key, branch }: Pick<Performance, "key" | "branch">,
  timeout: Timeout | undefined,
): { until?: string } {
  const { deadlines, started } = attempt.recording;
  const recorded = deadlines.get(key);
  if (recorded === undefined && timeout === undefined) return {};
  branch.deadline = recorded ?? deadlineOf(timeout ?? "", attempt.clock.now(), started.get(key)?.label);
  if (recorded === undefined) attempt.append({ type: "deadline_set", key, deadline: branch.deadline });
  return { until: new Date(branch.deadline).toISOString() };
}

/** Waits for what `read` looks for in the view, and gives undefined at the branch's deadline or signal. It never gives up early. */
export async function untilDeadline<T>(
  attempt: Attempt,
  { deadline = Infinity, signal: withdrawn }: Branch,
  read: () => T | undefined,
  signal: AbortSignal = attempt.signal,
): Promise<T | undefined> {
  if (deadline === Infinity && !withdrawn) return attempt.until(read, signal);
  const passed = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  (function look(): void {
    const leftMs = deadline - attempt.clock.now();
    if (leftMs > 0) timer = setTimeout(look, Math.min(leftMs, MAX_TIMER_MS));
    else passed.abort(null);
  })();
  try {
    return await attempt.until(read, AbortSignal.any([signal, passed.signal, withdrawn ?? signal]));
  } catch {
    signal.throwIfAborted();
    return read();
  } finally {
    clearTimeout(timer);
  }
}

export async function sleepUntil(attempt: Attempt, performance: Performance, time: Timeout): Promise<void> {
  const { branch } = performance;
  branch.waiting = { kind: "sleep", ...setDeadline(attempt, performance, time ?? "") };
  attempt.pace.review();
  await untilDeadline(attempt, branch, () => undefined);
}
