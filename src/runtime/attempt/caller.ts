/** The other side of parking: a task wakes a caller that has left memory, and is due until it has. */

import type { LoggedEvent, TaskEvent } from "../../core/task/events.ts";
import { callerData } from "../../core/task/extension.ts";
import { callingAgentOf } from "../../core/task/owner.ts";
import { backoffMs, ignore, sleep } from "../../core/waiting.ts";
import type { Environment } from "../environment.ts";
import type { Attempt } from "./attempt.ts";

/** What a caller has to act on, or to pass up. Streamed text can wait for one of these. */
const NEWS = new Set<TaskEvent["type"]>([
  "activity_reported",
  "entry_relayed",
  "question_asked",
  "question_answered",
  "question_withdrawn",
  "waiting_changed",
  "budget_requested",
  "task_ended",
]);

export function isNews({ type }: TaskEvent): boolean {
  return NEWS.has(type);
}

/** Folded from committed events, in their order. */
export class CallerState {
  /** The number of the event since which the caller is away. */
  awaySince: number | undefined;
  /** When the first thing happened that it has not heard of; 0 if nothing has. */
  newsAt = 0;
  #waits = false;

  constructor(events: readonly LoggedEvent[]) {
    for (const event of events) this.apply(event);
  }

  apply(event: LoggedEvent): void {
    if (event.type === "caller_left") {
      // It may leave only once it has heard everything.
      this.awaySince = event.seq;
      this.newsAt = 0;
    } else if (event.type === "caller_woken" && event.since === this.awaySince) {
      this.awaySince = undefined;
      this.newsAt = 0;
    } else if (event.type === "attempt_started" && this.#waits) {
      // The caller of a task that waits may have been stopped before it could say that it leaves.
      this.awaySince = event.seq;
      this.newsAt ||= event.at;
      this.#waits = false;
    } else if (this.awaySince !== undefined && isNews(event)) this.newsAt ||= event.at;
    if (event.type === "waiting_changed") this.#waits = event.waiting !== null;
  }
}

/** How this task wakes its caller, if it has one that it can reach. */
export function wakerOf(
  { callers }: Environment,
  owner: string,
  task: string | undefined,
): (() => Promise<void>) | undefined {
  const wake = callers.get(callingAgentOf(owner) ?? "");
  return wake && task ? () => wake(task) : undefined;
}

/** One try. Tells whether the caller is now owed nothing. */
export async function wakeCaller(env: Environment, attempt: Attempt): Promise<boolean> {
  const { awaySince: since, newsAt } = attempt.caller;
  if (since === undefined || !newsAt) return true;
  const message = attempt.view.submission?.message;
  try {
    await wakerOf(env, attempt.writer.row.owner, message && callerData(message).parent?.task)?.();
  } catch {
    return false;
  }
  attempt.caller.apply({ type: "caller_woken", since, seq: 0, at: 0 });
  attempt.append({ type: "caller_woken", since });
  return true;
}

/** Runs beside the function, since that may need its caller for a budget. */
export async function keepWakingCaller(env: Environment, attempt: Attempt): Promise<void> {
  for (let failures = 0; attempt.caller.newsAt && !attempt.stopped; failures += 1) {
    if (!(await wakeCaller(env, attempt))) await sleep(backoffMs(failures, 50, 5000), attempt.signal).catch(ignore);
  }
}
