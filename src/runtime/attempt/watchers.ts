/** What runs beside an agent's function, and may end its attempt. */

import { TeamError } from "../../core/errors.ts";
import type { TaskEvent } from "../../core/task/events.ts";
import type { TaskView } from "../../core/task/task-view.ts";
import { ignore, MAX_TIMER_MS, sleep } from "../../core/waiting.ts";
import type { Environment } from "../environment.ts";
import { limitReached } from "../operations/budget.ts";
import type { Attempt } from "./attempt.ts";
import { keepWakingCaller } from "./caller.ts";

/** What others commit to a task, and what the attempt commits as they do, to settle a race with them. */
const FROM_OUTSIDE = new Set<TaskEvent["type"]>([
  "question_answered",
  "question_withdrawn",
  "budget_decided",
  "task_woken",
  "task_ended",
]);

/** Follows the task's committed events. */
export async function hearCallers(env: Environment, attempt: Attempt): Promise<void> {
  let waking: Promise<void> | undefined;
  const cursor = env.log.follow(attempt.view.identity.id, attempt.view.seq);
  attempt.onExit(() => cursor.close());
  while (!attempt.stopped) {
    if (attempt.caller.newsAt) waking = (waking ?? Promise.resolve()).then(() => keepWakingCaller(env, attempt));
    const events = await cursor.next().catch(() => {
      attempt.writer.noteOutage();
      return sleep(200).then(() => []);
    });
    for (const event of attempt.stopped ? [] : events) {
      attempt.heardSeq = event.seq;
      attempt.caller.apply(event);
      if (FROM_OUTSIDE.has(event.type)) attempt.see(event);
      if (event.type === "task_ended")
        attempt.exit({ kind: "end", error: new TeamError("canceled", "The task was canceled.") });
    }
  }
}

/** Hears what has been committed since the attempt's exit, and tells whether none of it calls for another attempt. */
export async function isUndisturbed({ log }: Environment, attempt: Attempt): Promise<boolean> {
  if (!(await attempt.writer.committed())) return false;
  const events = await log.store.events(attempt.view.identity.id, attempt.heardSeq).catch(ignore);
  if (!events || events.some(({ type }) => FROM_OUTSIDE.has(type))) return false;
  for (const event of events) {
    attempt.heardSeq = event.seq;
    attempt.caller.apply(event);
  }
  return true;
}

export function timeLeftMs({ submission, workedMs, state, waiting, lastAt }: TaskView): number {
  const worked = workedMs + (state === "working" && !waiting ? Date.now() - lastAt : 0);
  return (submission?.limits.timeMs?.max ?? Infinity) - worked;
}

/** `cause` may know better than the limit why the task has not ended. */
export function watchTime(attempt: Attempt, cause: () => TeamError | undefined): void {
  const limit = attempt.submission.limits.timeMs;
  let timer: NodeJS.Timeout | undefined;
  function look(): void {
    if (!limit) return;
    const leftMs = timeLeftMs(attempt.view);
    if (leftMs <= 0) attempt.exit({ kind: "fail", error: cause() ?? limitReached("timeMs", limit) });
    else timer = setTimeout(look, Math.min(Math.max(leftMs, 10), MAX_TIMER_MS));
  }
  attempt.onExit(() => clearTimeout(timer));
  look();
}
