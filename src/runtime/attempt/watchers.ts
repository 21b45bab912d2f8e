/** What runs beside an agent's function, and may end its attempt. */

import { TeamError } from "../../core/errors.ts";
import type { TaskView } from "../../core/task/task-view.ts";
import { MAX_TIMER_MS, sleep } from "../../core/waiting.ts";
import type { Environment } from "../environment.ts";
import { limitReached } from "../operations/budget.ts";
import type { Attempt } from "./attempt.ts";

/** Hears what callers commit: answers, budget decisions and cancellation. */
export async function hearCallers({ log }: Environment, attempt: Attempt): Promise<void> {
  const cursor = log.follow(attempt.view.identity.id, attempt.view.seq);
  attempt.onExit(() => cursor.close());
  while (!attempt.stopped) {
    const events = await cursor.next().catch(() => {
      attempt.writer.noteOutage();
      return sleep(200).then(() => []);
    });
    for (const event of attempt.stopped ? [] : events) {
      if (event.type === "question_answered" || event.type === "budget_decided") attempt.see(event);
      if (event.type !== "task_ended") continue;
      attempt.see(event);
      attempt.exit({ kind: "end", error: new TeamError("canceled", "The task was canceled.") });
    }
  }
}

export function timeLeftMs({ submission, workedMs, state, lastAt }: TaskView): number {
  const worked = workedMs + (state === "working" ? Date.now() - lastAt : 0);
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
