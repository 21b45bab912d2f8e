/** A `retry`: a new task that takes over what an ended one had finished, and its idempotency keys. */

import { TeamError } from "../core/errors.ts";
import { newId } from "../core/ids.ts";
import type { Earlier, EventOf, TaskEvent } from "../core/task/events.ts";
import { callerData } from "../core/task/extension.ts";
import { isClient } from "../core/task/owner.ts";
import { isEnded, type Part } from "../core/task/wire.ts";
import type { TaskRow } from "../store/store.ts";
import type { TaskLog } from "../store/task-log.ts";
import type { Environment } from "./environment.ts";
import { Recording } from "./journal/recording.ts";
import { requireRestartable, rewound } from "./journal/rewind.ts";
import { groupsByQuestion } from "./operations/approve.ts";

export interface Predecessor {
  row: TaskRow;
  /** The history that it saw, and the task whose keys it used. */
  submission: Pick<
    EventOf<"task_submitted">,
    "earlier" | "transcript" | "origin" | "seed" | "trigger" | "resumes" | "askedGroups"
  >;
  events: TaskEvent[];
  /** The request, where it must be that of the run whose steps are reused. */
  parts?: Part[] | undefined;
}

export function alreadyRetried(id: string, retry: TaskRow): TeamError {
  const ended = isEnded(retry.state);
  const fate = ended ? `which ended as ${retry.state}` : "which has not ended";
  return new TeamError("already_retried", `Run ${id} has been retried as run ${retry.id}, ${fate}.`, {
    hint: `\`a2a-team show ${retry.id}\` has ${ended ? "its result. To do the work anew, send a new request" : "its state"}.`,
  });
}

/** The latest task of the chain of retries that `first` is in. A person is refused where that would repeat work. */
export async function latestTry({ store }: TaskLog, first: TaskRow, isRewind: boolean): Promise<TaskRow> {
  let latest = first;
  for (let next = await store.findRetry(first.id); next; next = await store.findRetry(next.id)) {
    if (isClient(first.owner) && ((next.state === "completed" && !isRewind) || !isEnded(next.state)))
      throw alreadyRetried(first.id, next);
    latest = next;
  }
  if (isEnded(latest.state) || !isClient(first.owner)) return latest;
  throw new TeamError("invalid_params", `Run ${first.id} has not ended, so it cannot be retried.`, {
    hint: "Wait for it, or cancel it first.",
  });
}

/** Whether this says that the task, or one below it, has diverged. */
function isDivergence(event: TaskEvent): boolean {
  const told = event.type === "entry_relayed" ? event.entry : event;
  const error = told.type === "task_ended" ? told.error : told.type === "operation_finished" && told.outcome.error;
  return !!error && error.code === "replay_diverged";
}

/**
 * A divergence is no fault of the work, so the next task goes on as this one would have: with its approvals, the
 * answers that it had not taken, and the failures that its function had already dealt with.
 */
function resumed(recording: Recording, past: readonly TaskEvent[], cutAt: number): TaskEvent[] {
  const redone = past.slice(cutAt).flatMap((event) => (event.type === "operation_finished" ? event.key : []));
  const answers = new Map(recording.answers);
  for (const event of past) if (event.type === "question_answered") answers.set(event.id, event.message);
  return [
    ...recording.resumption(new Set(redone)).map(inherited),
    ...[...answers].map(([id, message]): TaskEvent => ({ type: "answer_inherited", id, message })),
  ];
}

function inherited(left: Earlier): TaskEvent {
  return { type: "operation_inherited", ...left };
}

/** Another revision's results may mean something else, though its effects have happened all the same. */
function afresh({ outcome, passed, ...left }: Earlier): Earlier {
  return { ...left, inDoubt: left.inDoubt || !!outcome };
}

interface RetryOptions extends Pick<Environment, "name" | "revision" | "checkpointed"> {
  /** A caller's word that the run has diverged, which this task may not have seen. */
  resume: boolean;
  /** The step from which nothing is reused, and the try whose step it is. */
  from: { task: string; step: string } | undefined;
}

export async function predecessorOf(
  log: TaskLog,
  row: TaskRow,
  { name: agent, revision, checkpointed, resume, from }: RetryOptions,
): Promise<Predecessor> {
  const past = await log.events(row.id);
  if (past.some(({ type }) => type === "record_damaged")) {
    throw new TeamError("record_damaged", `A record of task ${row.id} is damaged, so a retry could repeat its work.`, {
      hint: "See what it had done, and send a new request.",
    });
  }
  const view = await log.view(row, past);
  const submitted = view.submission;
  const { earlier, transcript, trigger, seed, origin = row.id, resumes = row.id } = submitted ?? {};
  // A call that was withdrawn before it arrived has no seed to hand on.
  const hasArrived = !submitted || !callerData(submitted.message).withdrawn;
  const submission = { earlier, transcript, origin, trigger, ...(hasArrived && { seed }) };
  const recording = new Recording(past);
  const patches = [...recording.patches].map(([name, patched]) => ({ type: "patch_decided", name, patched }) as const);
  if (from) {
    const parts = isClient(row.owner) ? submitted?.message.parts : undefined;
    if (checkpointed) {
      requireRestartable(agent, recording, from.step);
      return { row, submission: { ...submission, origin: newId(), seed: undefined }, parts, events: [] };
    }
    const named = await log.events(from.task);
    const first = named.find((event) => event.type === "task_submitted");
    const left = rewound(new Recording(named), recording, from.step);
    const isSameCode = first?.revision === revision && submitted?.revision === revision;
    const events = (isSameCode ? left : left.map(afresh)).map(inherited);
    return { row, submission, parts, events: [...patches.filter(({ patched }) => patched), ...events] };
  }
  if (submitted?.revision !== revision)
    return { row, submission, events: recording.inheritance().map(afresh).map(inherited) };
  const divergedAt = row.state === "failed" ? past.findIndex(isDivergence) : -1;
  if (divergedAt < 0 && !resume)
    return { row, submission, events: [...patches, ...recording.inheritance().map(inherited)] };
  // A task that has failed for a reason of its own tries all of its failures again.
  const cutAt = row.state === "failed" ? Math.max(0, divergedAt) : past.length;
  return {
    row,
    submission: { ...submission, resumes, askedGroups: groupsByQuestion(view) },
    events: [...patches, ...resumed(recording, past, cutAt)],
  };
}
