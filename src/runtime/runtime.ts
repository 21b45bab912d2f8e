import { hasCode, TeamError } from "../core/errors.ts";
import { newId } from "../core/ids.ts";
import { isForGroup } from "../core/task/approval.ts";
import type { EventOf, TaskEvent } from "../core/task/events.ts";
import { type CallerData, callerData, PRIORITIES, tightest } from "../core/task/extension.ts";
import { isClient, personOf } from "../core/task/owner.ts";
import { dataOf, titleOf } from "../core/task/parts.ts";
import type { TaskView } from "../core/task/task-view.ts";
import { isEnded, type Message } from "../core/task/wire.ts";
import { hasTimedOut } from "../store/approval-index.ts";
import { type NewFile, referringParts } from "../store/files.ts";
import type { Memories } from "../store/memories.ts";
import type { TaskRow } from "../store/store.ts";
import type { Change, TaskLog } from "../store/task-log.ts";
import { Approvals } from "./approvals.ts";
import { isNews, wakerOf } from "./attempt/caller.ts";
import { conversationBefore, nextLookAt } from "./attempt/history.ts";
import { Backlog } from "./backlog.ts";
import type { Environment } from "./environment.ts";
import { Events } from "./events.ts";
import type { Presence } from "./presence.ts";
import { alreadyRetried, latestTry, type Predecessor, predecessorOf } from "./retry.ts";
import { Scheduler, type SchedulerMode } from "./scheduler.ts";
import { newSeed } from "./seed.ts";
import { checkSkillData } from "./skills.ts";

const MAX_PARTS = 5000;

const CANCELED: EventOf<"task_ended"> = {
  type: "task_ended",
  state: "canceled",
  error: { code: "canceled", message: "The task was canceled." },
};

/** What is known of a request by proof, and not by its own word: the person's groups, its trigger, its history. */
type Proven = Pick<EventOf<"task_submitted">, "groups" | "trigger" | "transcript">;

/** What callers can do to one agent's tasks. Each method resolves only once its effect is committed. */
export class Runtime {
  readonly log: TaskLog;
  readonly approvals: Approvals;
  readonly events: Events;
  readonly #env: Environment;
  readonly #scheduler: Scheduler;
  readonly #backlog: Backlog;

  constructor(given: Omit<Environment, "events">) {
    this.events = new Events(given, (id) => this.wake(id));
    const env = { ...given, events: this.events };
    this.log = env.log;
    this.#env = env;
    this.#scheduler = new Scheduler(env);
    this.approvals = new Approvals(env, (row) => this.#scheduler.wake(row));
    this.#backlog = new Backlog(env.log.store, env.maxQueued, `agents.${env.name}.max_queued`);
  }

  start(mode: SchedulerMode): Promise<void> {
    return this.#scheduler.start(mode);
  }

  get memories(): Memories {
    return this.#env.memories;
  }

  get accounts(): Environment["accounts"] {
    return this.#env.accounts;
  }

  get presence(): Presence {
    return this.#scheduler.presence;
  }

  get isStopping(): boolean {
    return this.#scheduler.isStopping;
  }

  isBusy(): Promise<boolean> {
    return this.#scheduler.isBusy();
  }

  stop(drainMs: number, finishMs: number = drainMs): Promise<void> {
    return this.#scheduler.stop(drainMs, finishMs);
  }

  /** Another owner's task does not exist. */
  async find(owner: string, id: string): Promise<TaskRow> {
    const row = await this.log.store.get(id);
    if (row?.owner === owner) return row;
    throw new TeamError("task_not_found", `There is no task ${id}.`, {
      hint: "Check the id. A task is visible only to the caller that started it.",
    });
  }

  /** Starts a task, answers its question, or finds the task that this message already started. */
  async receive(owner: string, message: Message, proven: Proven = {}): Promise<TaskView> {
    if (message.parts.length > MAX_PARTS) {
      throw new TeamError("limit_exceeded", `The message has more than ${MAX_PARTS} parts.`, {
        hint: "Send the files in several requests.",
      });
    }
    if (!message.taskId) return this.#admit(owner, message, proven);
    const row = await this.find(owner, message.taskId);
    if (message.contextId && message.contextId !== row.contextId) {
      throw new TeamError("invalid_params", `Task ${row.id} belongs to another conversation.`, {
        hint: "Send the task's own contextId, or none.",
      });
    }
    const { decision, leaving } = callerData(message);
    if (leaving !== undefined) await this.#letCallerLeave(row, leaving);
    else if (decision) {
      const events: TaskEvent[] = [{ type: "budget_decided", decision }];
      await this.log.update(row.id, ({ state }) => (isEnded(state) ? undefined : { events }));
    } else await this.#answer(row, message);
    return this.attach(await this.find(owner, row.id));
  }

  /** Throws unless the agent takes the message's data. */
  async checkRequest(message: Message): Promise<void> {
    await this.#env.checkInput?.(dataOf(message.parts));
    await checkSkillData("input", this.#env.skills, message, message.parts);
  }

  /** The task's view. Asking for it also resumes a task whose process is gone. */
  attach(row: TaskRow): Promise<TaskView> {
    this.#scheduler.wake(row);
    return this.log.view(row);
  }

  /** Has a task look again at what it waits for, in whichever process. */
  async wake(id: string): Promise<void> {
    const woken: ReturnType<Change> = { events: [{ type: "task_woken" }], set: { dueAt: Date.now() } };
    const row = await this.log.update(id, ({ state }) => (isEnded(state) || state === "submitted" ? undefined : woken));
    if (row) this.#scheduler.wake(row);
  }

  /** Whether this call canceled the task. Whoever runs it next cancels its children. */
  async cancel(id: string): Promise<boolean> {
    const change = { events: [CANCELED], set: { dueAt: Date.now() } };
    const row = await this.log.update(id, ({ state }) => (isEnded(state) ? undefined : change));
    if (row) this.#scheduler.wake(row);
    return row !== undefined;
  }

  /** Takes on the duty to wake the caller, unless there is news that it has not heard. */
  async #letCallerLeave(row: TaskRow, heardSeq: number): Promise<void> {
    const events = await this.log.events(row.id);
    const [submitted] = events;
    const parent = submitted?.type === "task_submitted" ? callerData(submitted.message).parent : undefined;
    if (!wakerOf(this.#env, row.owner, parent?.task)) {
      throw new TeamError("unsupported_operation", `${this.#env.name} has no address at which to wake its caller.`);
    }
    const hasNews = isEnded(row.state) || events.some((event) => event.seq > heardSeq && isNews(event));
    if (hasNews) throw new TeamError("not_waiting", `Task ${row.id} has news.`);
    const leave: Change = ({ seq }) => (seq === events.at(-1)?.seq ? { events: [{ type: "caller_left" }] } : undefined);
    // What was committed meanwhile may be no news, as when the task itself parks.
    if (!(await this.log.update(row.id, leave)))
      await this.#letCallerLeave(await this.find(row.owner, row.id), heardSeq);
  }

  async #admit(owner: string, message: Message, proven: Proven): Promise<TaskView> {
    const submit = (): Promise<TaskView> => this.#submit(owner, message, proven);
    if (callerData(message).withdrawn) return submit();
    try {
      // A trigger's run is taken all the same, and fails at its first model call, where its person can see that.
      const quota = isClient(owner) && !proven.trigger && this.accounts?.quotaOf(personOf(owner));
      if (quota) await this.accounts?.admit(personOf(owner), quota);
      return await this.#backlog.admit(owner, submit);
    } catch (error) {
      // A message that was already accepted needs no new place.
      const isFull = hasCode(error, "queue_full", "quota_exceeded");
      const earlier = isFull && (await this.log.store.findByMessage(owner, message.messageId));
      if (earlier) return this.attach(earlier);
      throw error;
    }
  }

  async #submit(owner: string, message: Message, { groups = [], trigger, transcript }: Proven): Promise<TaskView> {
    const { limits, revision } = this.#env;
    const { store } = this.log;
    const data = callerData(message);
    if (!data.withdrawn) await this.checkRequest(message);
    const repeated = data.retryOf && (await store.findByMessage(owner, message.messageId));
    if (repeated) return this.attach(repeated);
    const retried = data.retryOf ? await this.#predecessor(owner, data.retryOf, data) : undefined;
    const id = newId();
    const { contextId } = message;
    const { earlier = [], underWay = [] } =
      contextId && !retried ? await conversationBefore(this.log, { id, owner, contextId, createdAt: Date.now() }) : {};
    for (const row of underWay) this.#scheduler.wake(row);
    const files: NewFile[] = [];
    const events: TaskEvent[] = [
      {
        type: "task_submitted",
        message: { ...message, parts: retried?.parts ?? referringParts(message.parts, files) },
        limits: tightest(limits, data.limits),
        earlier: earlier.length > 0 ? earlier : undefined,
        transcript: transcript?.map((turn) =>
          typeof turn === "string" ? turn : { ...turn, input: referringParts(turn.input, files) },
        ),
        revision,
        groups: groups.length > 0 ? groups : undefined,
        trigger,
        seed: newSeed(this.#env, owner, message, trigger),
        ...retried?.submission,
      },
      ...(retried?.events ?? []),
    ];
    for (const digest of retried ? await store.files.linked(retried.row.id) : []) files.push({ digest });
    if (files.length > 0) await this.log.files.keep(id, files);
    const now = Date.now();
    const dueAt = Math.max(now + (data.delayMs ?? 0), underWay.length > 0 ? nextLookAt({ createdAt: now }) : 0);
    if (data.withdrawn) events.push(CANCELED);
    const created = await this.#scheduler.admit(
      {
        id,
        owner,
        contextId: message.contextId || retried?.row.contextId || newId(),
        messageId: message.messageId,
        title: titleOf(message.parts, trigger ?? retried?.submission.trigger),
        state: "submitted",
        priority: PRIORITIES.indexOf(data.priority ?? "medium"),
        createdAt: now,
        updatedAt: now,
        seq: 0,
        dueAt: data.withdrawn ? null : dueAt,
        holder: null,
        lease: 0,
        crashes: 0,
        questions: [],
        retryOf: retried?.row.id ?? null,
        revision: 0,
      },
      events,
    );
    if (created.events.length > 0) return this.log.view(created.row, created.events);
    if (files.length > 0) await store.files.unlink(id);
    if (created.row.messageId !== message.messageId) throw alreadyRetried(data.retryOf ?? "", created.row);
    if (data.withdrawn) await this.cancel(created.row.id);
    return this.log.view(created.row);
  }

  /** A calling agent that never learnt its child's id names the message that it sent, which may not have arrived. */
  async #predecessor(
    owner: string,
    retryOf: string,
    { resume = false, from }: CallerData,
  ): Promise<Predecessor | undefined> {
    const byId = await this.log.store.get(retryOf);
    const named = byId?.owner === owner ? byId : await this.log.store.findByMessage(owner, retryOf);
    if (!named && !isClient(owner)) return undefined;
    const first = named ?? (await this.find(owner, retryOf));
    const latest = await latestTry(this.log, first, from !== undefined);
    // Its caller has given it up, though the cancel may not have arrived.
    if (!isEnded(latest.state)) await this.cancel(latest.id);
    const rewind = from === undefined ? undefined : { task: first.id, step: from };
    return predecessorOf(this.log, latest, { ...this.#env, resume, from: rewind });
  }

  async #answer(asking: TaskRow, given: Message): Promise<void> {
    const { id, messageId } = asking;
    const files: NewFile[] = [];
    const message = { ...given, parts: referringParts(given.parts, files) };
    const named = callerData(message).question;
    if (named !== undefined && isForGroup(named)) {
      throw new TeamError("question_closed", `${named} is for a group to decide, and no message can answer it.`, {
        hint: "A member other than the person who asked decides it with `a2a-team approve` or `deny`.",
      });
    }
    const oldestOf = (row: TaskRow | undefined): string | undefined => row?.questions.find((open) => !isForGroup(open));
    const isRepeat = (events: readonly TaskEvent[]): boolean =>
      message.messageId === messageId ||
      events.some((event) => event.type === "question_answered" && event.message.messageId === message.messageId);
    const past = await this.log.events(id);
    if (isRepeat(past)) return;
    const now = this.#env.clock.now();
    const isLate = (question: string): boolean =>
      past.some(
        (event) =>
          event.type === "question_asked" && event.question.id === question && hasTimedOut(event.question, now),
      );
    if (files.length > 0 && oldestOf(asking) === undefined) throw refusal(id, asking, named);
    if (files.length > 0) await this.log.files.keep(id, files);
    let found: TaskRow | undefined;
    const answered = await this.log.update(id, (row) => {
      found = row;
      const question = named ?? oldestOf(row);
      if (question === undefined || !row.questions.includes(question) || isLate(question)) return undefined;
      return { events: [{ type: "question_answered", id: question, message }], set: { dueAt: Date.now() } };
    });
    if (!answered && !isRepeat(await this.log.events(id))) throw refusal(id, found, named ?? oldestOf(found));
  }
}

function refusal(id: string, row: TaskRow | undefined, question: string | undefined): TeamError {
  const hint = "To go on with the conversation, send the message with its contextId and no taskId.";
  if (!row || isEnded(row.state)) return new TeamError("task_ended", `Task ${id} has ended.`, { hint });
  if (question === undefined) return new TeamError("not_waiting", `Task ${id} is not waiting for input.`, { hint });
  return new TeamError("question_closed", `Question ${question} is not open.`, {
    hint: "It has been answered, or has timed out. Get the task to see what it is asking now.",
  });
}
