/** A `retry`: a new task that takes over what an ended one had finished, and its idempotency keys. */

import { TeamError } from "../core/errors.ts";
import type { Earlier, EventOf } from "../core/task/events.ts";
import { isClient } from "../core/task/owner.ts";
import { isEnded } from "../core/task/wire.ts";
import type { TaskRow } from "../store/store.ts";
import type { TaskLog } from "../store/task-log.ts";
import { Recording } from "./journal/recording.ts";

export interface Predecessor {
  row: TaskRow;
  /** The history that it saw, and the task whose keys it used. */
  submission: Pick<EventOf<"task_submitted">, "earlier" | "origin" | "trigger">;
  events: EventOf<"operation_inherited">[];
}

export function alreadyRetried(id: string, retry: TaskRow): TeamError {
  const ended = isEnded(retry.state);
  const fate = ended ? `which ended as ${retry.state}` : "which has not ended";
  return new TeamError("already_retried", `Run ${id} has been retried as run ${retry.id}, ${fate}.`, {
    hint: `\`a2a-team show ${retry.id}\` has ${ended ? "its result. To do the work anew, send a new request" : "its state"}.`,
  });
}

/** The latest task of the chain of retries that `first` is in. A person is refused where that would repeat work. */
export async function latestTry({ store }: TaskLog, first: TaskRow): Promise<TaskRow> {
  let latest = first;
  for (let next = await store.findRetry(first.id); next; next = await store.findRetry(next.id)) {
    if (isClient(first.owner) && (next.state === "completed" || !isEnded(next.state)))
      throw alreadyRetried(first.id, next);
    latest = next;
  }
  if (isEnded(latest.state) || !isClient(first.owner)) return latest;
  throw new TeamError("invalid_params", `Run ${first.id} has not ended, so it cannot be retried.`, {
    hint: "Wait for it, or cancel it first.",
  });
}

export async function predecessorOf(log: TaskLog, row: TaskRow, revision: number | undefined): Promise<Predecessor> {
  const past = await log.events(row.id);
  if (past.some(({ type }) => type === "record_damaged")) {
    throw new TeamError("record_damaged", `A record of task ${row.id} is damaged, so a retry could repeat its work.`, {
      hint: "See what it had done, and send a new request.",
    });
  }
  const { earlier, trigger, origin = row.id, revision: then } = (await log.view(row, past)).submission ?? {};
  // Another revision's results may mean something else, though its effects have happened all the same.
  const afresh = ({ outcome, ...left }: Earlier): Earlier => ({ ...left, inDoubt: left.inDoubt || !!outcome });
  const events = new Recording(past)
    .inheritance()
    .map((left) => ({ type: "operation_inherited" as const, ...(then === revision ? left : afresh(left)) }));
  return { row, submission: { earlier, origin, trigger }, events };
}
