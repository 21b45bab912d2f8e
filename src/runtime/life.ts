import { TeamError } from "../core/errors.ts";
import type { Ending, LoggedEvent } from "../core/task/events.ts";
import { callerData } from "../core/task/extension.ts";
import { fromParts, withBytes } from "../core/task/parts.ts";
import type { TaskView } from "../core/task/task-view.ts";
import { isEnded, type Message } from "../core/task/wire.ts";
import { backoffMs, ignore, MAX_TIMER_MS, sleep } from "../core/waiting.ts";
import type { Slots } from "../queue/slots.ts";
import type { Cursor } from "../store/cursor.ts";
import type { TaskRow } from "../store/store.ts";
import { AnswerText } from "./attempt/answer-text.ts";
import { Attempt } from "./attempt/attempt.ts";
import { failureOf, replyFrom } from "./attempt/ending.ts";
import { readTurns } from "./attempt/history.ts";
import { type Branch, Pace } from "./attempt/pace.ts";
import { type NextDue, Writer } from "./attempt/writer.ts";
import type { Environment } from "./environment.ts";
import { Journal } from "./journal/journal.ts";
import { Outcomes } from "./journal/outcomes.ts";
import { Recording } from "./journal/recording.ts";
import { limitReached, settleCutOff } from "./operations/budget.ts";
import { Child } from "./operations/child.ts";
import { createTask } from "./operations/task.ts";
import { checkSkillData } from "./skills.ts";

const MAX_CRASHES = 5;
const CANCEL_RETRY_MS = 2000;
const CANCEL_GIVE_UP_MS = 60 * 60_000;
const FINISHED: TeamError = new TeamError("task_ended", "The task has ended.");

interface Claimed {
  row: TaskRow;
  events: readonly LoggedEvent[];
  view: TaskView;
}

export interface Claim {
  /** When it was sent to the store. */
  at: number;
  /** The attempt starts with one of these taken. */
  slots: Slots;
  onYield(): void;
}

/** Runs one attempt from its claim until it lets go: because the task ended, waits, or must be tried again. */
export class Execution {
  /** Resolves with the row as the attempt left it. */
  readonly done: Promise<TaskRow>;
  readonly #env: Environment;
  readonly #attempt: Attempt;
  readonly #journal: Journal;
  readonly #pace: Pace;
  readonly #cursor: Cursor;
  /** The agent's own signal. A pause must not throw into the agent, so parking leaves it alone. */
  #controller: AbortController | undefined;
  #abortReason: TeamError | undefined;
  #timer: NodeJS.Timeout | undefined;
  #resolve: (row: TaskRow) => void = ignore;

  constructor(
    env: Environment,
    { row, events, view }: Claimed,
    { at: claimedAt, slots, onYield }: Claim,
    shutdown: AbortSignal,
  ) {
    const { log, logger, leaseMs } = env;
    const writer = new Writer(row, { log, logger, leaseMs, claimedAt, shutdown, onLost: () => this.interrupt() });
    this.#env = env;
    this.#attempt = new Attempt(view, new Recording(events), writer, log.files);
    this.#pace = new Pace({
      slots,
      person: this.#attempt.person,
      parkAfterMs: env.parkAfterMs,
      onYield,
      // A task that replays and then waits does not end processes, however many end under it.
      onRest: () => writer.resetCrashes(),
      onPark: (waits) => this.#park(waits),
    });
    this.#journal = new Journal({
      attempt: this.#attempt,
      pace: this.#pace,
      outcomes: new Outcomes(this.#attempt, env),
      ordered: !env.checkpointed,
      onDiverged: (error) => this.#fail(error),
    });
    this.#cursor = env.log.follow(row.id, view.seq);
    this.done = new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }

  start(): void {
    const { view, writer } = this.#attempt;
    settleCutOff(this.#attempt);
    if (view.ending) void this.#end();
    else if (view.damaged || !view.submission) this.#fail(damaged(view));
    else if (view.submission.revision !== this.#env.revision) this.#fail(changed(this.#env, view.submission.revision));
    else if (writer.row.crashes >= MAX_CRASHES) this.#fail(keptCrashing(this.#env.name));
    else {
      void this.#listen();
      this.#watchTime();
      void this.#run(view.submission.message, view.submission.earlier ?? []);
    }
  }

  /** Lets go at once, so that another process can resume the task. */
  interrupt(): void {
    if (this.#attempt.stopped) return;
    this.#stop();
    this.#abort(FINISHED);
    this.#release(() => Date.now());
  }

  async #run(message: Message, earlier: readonly string[]): Promise<void> {
    const env = this.#env;
    const attempt = this.#attempt;
    const journal = this.#journal;
    const answer = new AnswerText(attempt, () => journal.replaying, env.secrets);
    try {
      const history = await readTurns(env.log, earlier, attempt.read);
      const input = await withBytes(fromParts(message.parts, attempt.read));
      const peers = await env.peers.frozenFor(attempt);
      if (attempt.stopped) return;
      const signal = (): AbortSignal => this.#signal();
      const parts = { env, attempt, journal, pace: this.#pace, answer, message, input, history, peers, signal };
      const returned = await journal.follow(() => env.agent(createTask(parts)));
      answer.finish();
      const reply = replyFrom(attempt, returned, answer.text);
      if (attempt.exhausted) return await this.#end(failureOf(attempt.exhausted, attempt, reply));
      await checkSkillData("output", env.skills, message, reply.parts);
      await this.#end({ state: "completed", reply });
    } catch (error) {
      if (attempt.stopped) return;
      answer.finish();
      const failure = error instanceof TeamError ? error : this.#conceal(error, message);
      const mayRetry = attempt.view.retries < env.retries || failure.code === "store_unavailable";
      if (failure.transient && mayRetry) this.#retry(failure);
      else this.#fail(failure.code === "budget_exceeded" ? failure : (attempt.exhausted ?? failure));
    }
  }

  /** An exception may hold anything, so its text goes to the log and never to the caller. */
  #conceal(error: unknown, message: Message): TeamError {
    const { name, logger } = this.#env;
    const task = this.#attempt.view.identity.id;
    logger("error", "The agent threw.", { run: callerData(message).parent?.run ?? task, task, error });
    return new TeamError("agent_error", `${name} failed with an unexpected error.`, {
      hint: `The cause is in ${name}'s log (${this.#env.logPlace}), under task ${task}.`,
    });
  }

  /** Hears what callers commit: answers, budget decisions and cancellation. */
  async #listen(): Promise<void> {
    while (!this.#attempt.stopped) {
      const events = await this.#cursor.next().catch(() => {
        this.#attempt.writer.noteOutage();
        return sleep(200).then(() => []);
      });
      for (const event of this.#attempt.stopped ? [] : events) {
        if (event.type === "question_answered" || event.type === "budget_decided") this.#attempt.see(event);
        if (event.type !== "task_ended") continue;
        this.#attempt.see(event);
        void this.#end(undefined, new TeamError("canceled", "The task was canceled."));
      }
    }
  }

  get #timeLeftMs(): number {
    const { submission, workedMs, state, lastAt } = this.#attempt.view;
    const worked = workedMs + (state === "working" ? Date.now() - lastAt : 0);
    return (submission?.limits.timeMs?.max ?? Infinity) - worked;
  }

  #watchTime(): void {
    const limit = this.#attempt.view.submission?.limits.timeMs;
    if (!limit) return;
    const leftMs = this.#timeLeftMs;
    if (leftMs <= 0) this.#fail(this.#journal.suspicion ?? limitReached("timeMs", limit));
    else this.#timer = setTimeout(() => this.#watchTime(), Math.min(Math.max(leftMs, 10), MAX_TIMER_MS));
  }

  #fail(error: TeamError): void {
    void this.#end(failureOf(error, this.#attempt), error);
  }

  /** Without `ending`, the task has already ended and only its children and its accounts are left. */
  async #end(ending?: Ending, reason?: TeamError): Promise<void> {
    const attempt = this.#attempt;
    const { view } = attempt;
    if (attempt.stopped) return;
    this.#stop(reason);
    this.#abort(reason ?? FINISHED);
    settleCutOff(attempt);
    if (view.children.size > 0) await this.#cancelChildren();
    if (ending) attempt.append({ type: "task_ended", ...ending });
    this.#release(() => (view.children.size > 0 ? Date.now() + CANCEL_RETRY_MS : null));
  }

  async #cancelChildren(): Promise<void> {
    const { view } = this.#attempt;
    const hopeless = view.ending && Date.now() - view.changedAt > CANCEL_GIVE_UP_MS;
    const children = [...view.children].map(
      ([call, { peer }]) => new Child(this.#attempt, call, hopeless ? undefined : this.#env.peers.connection(peer)),
    );
    await Promise.all(children.map((child) => child.cancel()));
  }

  #retry(error: TeamError): void {
    const attempt = this.#attempt;
    const dueAt = Date.now() + Math.ceil(backoffMs(attempt.view.retries, 1000, 60_000));
    attempt.report({ type: "progress", text: `Will try again: ${error.message}` });
    attempt.append({ type: "retry_scheduled" });
    this.#stop();
    this.#abort(error);
    this.#release(() => dueAt);
  }

  #park(waits: readonly Branch[]): void {
    const questions = waits.flatMap(({ question }) => question ?? []);
    const onPeers = questions.length < waits.length;
    const wakeAt = onPeers ? Date.now() + Math.min(this.#env.parkAfterMs / 8, this.#timeLeftMs) : null;
    this.#attempt.append({ type: "attempt_parked", working: onPeers });
    this.#stop();
    // An answer or a cancel may have been committed since the attempt last looked.
    const unchanged = (row: TaskRow): boolean =>
      !isEnded(row.state) && questions.every((id) => row.questions.includes(id));
    this.#release((row) => (unchanged(row) ? wakeAt && Math.ceil(wakeAt) : Date.now()));
  }

  #stop(reason?: TeamError): void {
    clearTimeout(this.#timer);
    this.#attempt.stop(reason);
    this.#journal.close(reason);
    this.#cursor.close();
    this.#pace.close();
  }

  #release(nextDue: NextDue): void {
    const { writer } = this.#attempt;
    void writer.release(nextDue).then(() => this.#resolve(writer.row));
  }

  #signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.#abortReason) this.#controller.abort(this.#abortReason);
    return this.#controller.signal;
  }

  #abort(reason: TeamError): void {
    this.#abortReason = reason;
    this.#controller?.abort(reason);
  }
}

function damaged({ identity }: TaskView): TeamError {
  return new TeamError("record_damaged", `A stored record of task ${identity.id} is damaged, so it cannot resume.`, {
    hint: "Send the request again. Other tasks are not affected.",
  });
}

function changed({ name, revision = 1 }: Environment, before = 1): TeamError {
  return new TeamError(
    "agent_changed",
    `This task began under revision ${before} of ${name}, which is now at ${revision}.`,
    {
      hint: "`a2a-team retry RUN` starts it afresh. Its timeline shows what it had done.",
    },
  );
}

function keptCrashing(agent: string): TeamError {
  return new TeamError("task_crashed", `${agent}'s process died ${MAX_CRASHES} times while it ran this task.`, {
    hint: `Look in ${agent}'s log for what ends the process, such as process.exit, a lack of memory, or code that blocks the event loop until \`up\` kills it.`,
  });
}
