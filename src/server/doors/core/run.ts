/** A task as a door sees it: found again, answered, and followed until it is at rest. */

import { snapshotOf } from "../../../a2a/snapshot.ts";
import { hasCode, TeamError } from "../../../core/errors.ts";
import { derivedId } from "../../../core/ids.ts";
import { isForGroup, saysMore } from "../../../core/task/approval.ts";
import { branchesOf } from "../../../core/task/drafts.ts";
import { isLongWait, type TimelineEntry } from "../../../core/task/extension.ts";
import { handleFor, runIdOf } from "../../../core/task/handle.ts";
import { isFile } from "../../../core/task/parts.ts";
import { RemoteTask } from "../../../core/task/remote-task.ts";
import { type RunResult, resultOf } from "../../../core/task/result.ts";
import type { TaskView } from "../../../core/task/task-view.ts";
import { EXTENSION, type Message, type Part } from "../../../core/task/wire.ts";
import type { Visit } from "./entrance.ts";

export interface Run {
  view: TaskView;
  /** Why the request's words were not taken as an answer. */
  unheard?: "closed" | "unclear" | undefined;
  /** An earlier request started it, so what it has written so far may be a draft from before a crash. */
  joined?: boolean | undefined;
  /** Called once: with true when the client has been given the outcome. */
  release?(delivered: boolean): void;
}

export interface Outcome extends RunResult {
  /** What a client sends back to go on. */
  handle: string;
  /** For each of `files`. Their bytes are read as the response is written. */
  fileParts: Part[];
  branches: string[];
}

export type Step = { text: string; replaces: boolean } | { entry: TimelineEntry };

export function handleOf({ identity, question }: TaskView): string {
  return handleFor(identity.id, question);
}

export function outcomeOf(view: TaskView): Outcome {
  const task = new RemoteTask({ task: snapshotOf(view, { historyLength: 0, brief: true }) });
  const result = resultOf(task);
  const branches = branchesOf(result, view.timeline);
  return Object.assign(result, { handle: handleOf(view), fileParts: task.parts.filter(isFile), branches });
}

export function isAtRest({ ending, question, waiting }: TaskView): boolean {
  return !!ending || !!question || isLongWait(waiting);
}

export function open({ services, context }: Visit, handle: string): Promise<TaskView> {
  return services.handler.view(runIdOf(handle), context);
}

/** Undefined for a run that is gone or is another's. */
export function openIfOwn(visit: Visit, handle: string): Promise<TaskView | undefined> {
  return open(visit, handle).catch((error: unknown) => {
    if (hasCode(error, "task_not_found")) return undefined;
    throw error;
  });
}

/** The same answer twice counts once. Only a plain yes or no decides an approval: a page may send words of its own. */
export async function answer(visit: Visit, view: TaskView, handle: string, parts: Part[]): Promise<Run> {
  const { id: taskId } = view.identity;
  const start = handle.slice(taskId.length + 1);
  const asked = [...view.questions.values()].find(({ question }) => question.id.startsWith(start));
  if (!asked || isForGroup(asked.question.id)) return { view, unheard: "closed", joined: true };
  const { id: question, kind } = asked.question;
  const messageId = derivedId("answer", taskId, question, parts);
  if (asked.answer?.messageId === messageId) return { view, joined: true };
  if (!asked.open || view.ending) return { view, unheard: "closed", joined: true };
  const message: Message = { messageId, role: "ROLE_USER", parts, taskId, metadata: { [EXTENSION]: { question } } };
  if (kind === "approval" && saysMore(message)) return { view, unheard: "unclear" };
  try {
    return { view: await visit.services.handler.accept(message, visit.context) };
  } catch (error) {
    if (!hasCode(error, "question_closed", "not_waiting", "task_ended")) throw error;
    return { view: await open(visit, taskId), unheard: "closed", joined: true };
  }
}

export function decision(approved: boolean): Part[] {
  return [{ text: approved ? "yes" : "no" }];
}

/** Brings the run's view forward until `done`, and tells what happens. A client that leaves stops none of the work. */
export async function* follow(
  { services, context }: Visit,
  { view, release }: Run,
  done: (view: TaskView) => boolean = isAtRest,
): AsyncGenerator<Step[], void, void> {
  if (done(view)) return;
  const cursor = services.handler.cursor(view, context);
  try {
    while (!done(view)) {
      const events = await cursor.next();
      if (events.length === 0) throw new TeamError("unavailable", "The connection was closed.", { transient: true });
      const steps: Step[] = [];
      for (const event of events) {
        const entry = view.apply(event);
        if (entry) steps.push({ entry });
        else if (event.type === "text_written") steps.push({ text: event.text, replaces: !!event.replace });
      }
      yield steps;
    }
  } finally {
    cursor.close();
    if (!done(view)) release?.(false);
  }
}

export async function settle(visit: Visit, run: Run): Promise<void> {
  for await (const _ of follow(visit, run));
}
