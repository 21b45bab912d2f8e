/**
 * A task's whole life.
 *
 *   submitted -> claimed -> running -> ended: completed, failed, rejected or canceled
 *                  ^          |
 *                  +----------+  parked until its wait is over, due for another try, or handed back
 *
 * `runtime.ts` commits the submission, and `scheduler.ts` claims a task whose row is due. Each claim is one call of
 * `runAttempt`, which runs the agent's function from the top. A crash is an attempt that never got to its exit.
 */

import { hasCode, TeamError } from "../core/errors.ts";
import type { Ending } from "../core/task/events.ts";
import { callerData } from "../core/task/extension.ts";
import { fromParts, withBytes } from "../core/task/parts.ts";
import { OVER_LIMIT } from "../core/task/reached-limit.ts";
import { isEnded } from "../core/task/wire.ts";
import { backoffMs } from "../core/waiting.ts";
import { AnswerText } from "./attempt/answer-text.ts";
import type { Attempt, Exit } from "./attempt/attempt.ts";
import { wakeCaller } from "./attempt/caller.ts";
import { failureOf, obstacleOf, replyFrom } from "./attempt/ending.ts";
import { readTurns } from "./attempt/history.ts";
import { park } from "./attempt/parking.ts";
import { hearCallers, isUndisturbed, watchTime } from "./attempt/watchers.ts";
import type { Environment } from "./environment.ts";
import { Journal } from "./journal/journal.ts";
import { settleCutOff } from "./operations/budget.ts";
import { Child } from "./operations/child.ts";
import { createTask } from "./operations/task.ts";
import { checkSkillData } from "./skills.ts";

/** Between tries to reach a child or a caller that is down. */
const RETRY_MS = { first: 2000, last: 60_000 };
const CANCEL_GIVE_UP_MS = 60 * 60_000;

/** Resolves once the task has been let go of. */
export async function runAttempt(env: Environment, attempt: Attempt): Promise<void> {
  settleCutOff(attempt);
  attempt.account?.enterSoon();
  const obstacle = obstacleOf(env, attempt);
  if (attempt.view.ending) attempt.exit({ kind: "end" });
  else if (obstacle) attempt.exit({ kind: "fail", error: obstacle });
  else {
    const journal = new Journal(env, attempt);
    // The first of these to call `attempt.exit` decides. So may the pace, the journal, a lost lease and a shutdown.
    void hearCallers(env, attempt);
    watchTime(attempt, () => journal.suspicion);
    void runAgent(env, attempt, journal).then((exit) => attempt.exit(exit));
  }
  const exit = await attempt.exited;
  let dueAt = await settle(env, attempt, exit);
  if (attempt.account?.isBehind && !(await attempt.account.enter()))
    dueAt = Math.min(dueAt, Date.now() + RETRY_MS.first);
  // A caller parks at about the same moment. If its leave made this task due, the two would keep waking each other.
  while (exit.kind === "park" && (await isUndisturbed(env, attempt))) {
    if (!(await wakeCaller(env, attempt))) dueAt = Math.min(dueAt, Date.now() + retryMs(attempt));
    if (await attempt.writer.releaseAt(attempt.heardSeq, dueAt < Infinity ? dueAt : null)) return;
  }
  if (exit.kind === "park") dueAt = Date.now();
  else if (attempt.caller.awaySince !== undefined) {
    // The caller is woken only for what is committed, so an ending leaves that to one more attempt.
    if (attempt.view.ending && !isEnded(attempt.writer.row.state)) dueAt = Date.now();
    else if (!(await wakeCaller(env, attempt))) dueAt = Math.min(dueAt, Date.now() + retryMs(attempt));
  }
  // An answer, a cancel or a caller's leave may have been committed since the attempt last looked.
  const { heardSeq, writer } = attempt;
  await writer.release((foreignSeq) => (foreignSeq > heardSeq ? Date.now() : dueAt < Infinity ? dueAt : null));
}

export async function runAgent(env: Environment, attempt: Attempt, journal: Journal): Promise<Exit> {
  const { message, earlier = [], transcript = earlier } = attempt.submission;
  const answer = new AnswerText(attempt, () => journal.replaying, env.secrets);
  try {
    const history = await readTurns(env.log, transcript, attempt.read);
    const input = await withBytes(fromParts(message.parts, attempt.read));
    const peers = await env.peers.frozenFor(attempt);
    if (attempt.stopped) return { kind: "hand_back" };
    const task = createTask({ env, attempt, journal, answer, input, history, peers });
    const returned = await journal.follow(() => env.agent(task));
    answer.finish();
    const reply = replyFrom(attempt, returned, answer.text);
    if (attempt.exhausted) return { kind: "end", ending: failureOf(attempt.exhausted, attempt, reply) };
    await checkSkillData("output", env.skills, message, reply.parts);
    return { kind: "end", ending: { state: "completed", reply } };
  } catch (thrown) {
    if (attempt.stopped) return { kind: "hand_back" };
    answer.finish();
    const error = thrown instanceof TeamError ? thrown : concealed(env, attempt, thrown);
    const mayRetry = attempt.view.retries < env.retries || error.code === "store_unavailable";
    if (error.transient && mayRetry) return { kind: "retry", error };
    return { kind: "fail", error: hasCode(error, ...OVER_LIMIT) ? error : (attempt.exhausted ?? error) };
  }
}

/** Records how the attempt ended, and gives the time at which the task next needs a process. */
function settle(env: Environment, attempt: Attempt, exit: Exit): number | Promise<number> {
  switch (exit.kind) {
    case "end":
      return end(env, attempt, exit.ending);
    case "fail":
      return end(env, attempt, failureOf(exit.error, attempt));
    case "retry":
      return retry(attempt, exit.error);
    case "park":
      return park(env, attempt, exit.waits);
    case "hand_back":
      return Date.now();
  }
}

/** Without `ending`, the task has already ended, and only its children, its caller and its accounts are left. */
async function end(env: Environment, attempt: Attempt, ending: Ending | undefined): Promise<number> {
  const { view } = attempt;
  settleCutOff(attempt);
  const hopeless = view.ending && Date.now() - view.changedAt > CANCEL_GIVE_UP_MS;
  await Promise.all(
    [...view.children].map(([call, { peer }]) =>
      new Child(attempt, call, hopeless ? undefined : env.peers.connection(peer)).cancel(),
    ),
  );
  // Whoever sees that a run has ended finds it in `usage`.
  if (attempt.account?.isBehind) await attempt.account.enter();
  if (ending) attempt.append({ type: "task_ended", ...ending });
  return view.children.size > 0 ? Date.now() + RETRY_MS.first : Infinity;
}

function retry(attempt: Attempt, error: TeamError): number {
  const dueAt = Date.now() + Math.ceil(backoffMs(attempt.view.retries, 1000, 60_000));
  attempt.tell("progress", { en: `Will try again: ${error.message}`, ko: `다시 시도합니다: ${error.message}` });
  attempt.append({ type: "retry_scheduled" });
  return dueAt;
}

/** A caller that has long been away is tried less often. */
function retryMs({ caller }: Attempt): number {
  return Math.ceil(Math.min(RETRY_MS.last, Math.max(RETRY_MS.first, (Date.now() - caller.newsAt) / 4)));
}

/** An exception may hold anything, so its text goes to the log and never to the caller. */
function concealed({ name, logger, logPlace }: Environment, attempt: Attempt, error: unknown): TeamError {
  const task = attempt.view.identity.id;
  logger("error", "The agent threw.", { run: callerData(attempt.submission.message).parent?.run ?? task, task, error });
  return new TeamError("agent_error", `${name} failed with an unexpected error.`, {
    hint: `The cause is in ${name}'s log (${logPlace}), under task ${task}.`,
  });
}
