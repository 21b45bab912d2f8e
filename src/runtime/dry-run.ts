/**
 * Replays unfinished tasks to see what today's code would make of them. Their store confirms no write, and an
 * operation starts only under a lease that the store has confirmed, so none does.
 */

import { messageOf } from "../core/errors.ts";
import type { Logger } from "../core/redaction/logger.ts";
import { runOf, type TaskView } from "../core/task/task-view.ts";
import { ignore, sleep } from "../core/waiting.ts";
import { Slots } from "../queue/slots.ts";
import type { TaskRow } from "../store/store.ts";
import type { UnfinishedTask } from "../store/unfinished.ts";
import { Attempt } from "./attempt/attempt.ts";
import { obstacleOf } from "./attempt/ending.ts";
import type { Environment } from "./environment.ts";
import { Events } from "./events.ts";
import { Journal } from "./journal/journal.ts";
import { runAgent } from "./life.ts";

const AT_ONCE = 64;
const LOOK_MS = 100;
/** More than a replay itself waits before it suspects a divergence. */
const LOOKS_TO_GIVE_UP = 120;

interface Cause {
  code: string;
  message: string;
}

/** A task that may not go on as it is. */
export interface Finding extends Cause {
  task: string;
  run: string;
}

function rowOf(task: UnfinishedTask): TaskRow {
  const unheld = { dueAt: null, holder: null, lease: 0, crashes: 0, questions: [], retryOf: null, revision: 0 };
  return { ...task, ...unheld, messageId: "", state: "working", priority: 0, updatedAt: task.createdAt, seq: 0 };
}

function standstill(attempt: Attempt, journal: Journal): Promise<Cause> {
  return new Promise((resolve) => {
    let { handed } = journal;
    let looks = 0;
    const timer = setInterval(() => {
      looks = handed === journal.handed ? looks + 1 : 0;
      handed = journal.handed;
      if (looks < LOOKS_TO_GIVE_UP) return;
      const message = `Its function waited for over ${(LOOKS_TO_GIVE_UP * LOOK_MS) / 1000} s on something outside a step, so the rest was not replayed.`;
      resolve(journal.suspicion ?? { code: "replay_undecided", message });
    }, LOOK_MS);
    attempt.onExit(() => clearInterval(timer));
  });
}

async function replay(env: Environment, attempt: Attempt): Promise<Cause | undefined> {
  let thrown: unknown;
  const logger: Logger = (_level, _message, fields) => {
    thrown = fields?.error;
  };
  const journal = new Journal(env, attempt);
  const caughtUp = new Promise<undefined>((resolve) => journal.onCaughtUp(() => resolve(undefined)));
  void runAgent({ ...env, logger }, attempt, journal).then((exit) => attempt.exit(exit));
  const failure = attempt.exited.then((exit) => {
    if (exit.kind !== "fail" || !journal.isBehind) return undefined;
    const { code, message } = exit.error;
    return { code, message: thrown === undefined ? message : `On resuming, its function threw: ${messageOf(thrown)}` };
  });
  return Promise.race([caughtUp, failure, standstill(attempt, journal)]);
}

/** A group that has been asked stays asked, though the team file may since have renamed it. */
function strandedApproval({ groups }: Environment, { questions }: TaskView): Cause | undefined {
  for (const { open, question } of questions.values()) {
    if (open && question.by && groups?.includes(question.by) === false) {
      const message = `It waits for the group ${question.by}, which no longer exists. Keep a member in that group until it has answered, or cancel the run and retry it.`;
      return { code: "group_unknown", message };
    }
  }
  return undefined;
}

async function dryRun(env: Environment, task: UnfinishedTask): Promise<Finding | undefined> {
  const row = rowOf(task);
  const events = await env.log.events(task.id);
  const view = await env.log.view(row, events);
  if (view.ending || view.damaged || !view.submission) return undefined;
  const claim = { row, events, view, at: -Infinity, slots: new Slots(1), onYield: ignore };
  const attempt = new Attempt(env, { ...claim, shutdown: new AbortController().signal });
  // A graph resumes from its checkpoints, and so cannot diverge.
  const replays = !env.checkpointed && attempt.recording.started.size > 0;
  const cause =
    obstacleOf(env, attempt) ?? strandedApproval(env, view) ?? (replays ? await replay(env, attempt) : undefined);
  // Parking throws nothing into the function, whose `catch` and `finally` so stay out of it.
  attempt.exit({ kind: "park", waits: [] });
  return cause && { task: task.id, run: runOf(view), code: cause.code, message: env.redact(cause.message) };
}

export async function dryRunAll(
  given: Omit<Environment, "events">,
  tasks: readonly UnfinishedTask[],
): Promise<Finding[]> {
  const env = { ...given, events: new Events(given, async () => undefined) };
  const findings: Promise<Finding | undefined>[] = [];
  const queue = tasks.values();
  async function work(): Promise<void> {
    for (const task of queue) {
      const finding = dryRun(env, task);
      findings.push(finding);
      // It takes seconds to be sure of a task that stands still, and the others go on meanwhile.
      await Promise.race([finding, sleep(LOOK_MS * 2)]);
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return (await Promise.all(findings)).filter((finding) => finding !== undefined);
}
