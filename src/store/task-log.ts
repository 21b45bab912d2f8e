import type { SoFar } from "../core/agent/define-agent.ts";
import type { Logger, Redact } from "../core/redaction/logger.ts";
import { isForGroup } from "../core/task/approval.ts";
import type { LoggedEvent, TaskEvent } from "../core/task/events.ts";
import { TaskView } from "../core/task/task-view.ts";
import { isEnded } from "../core/task/wire.ts";
import { Turns } from "../core/waiting.ts";
import { Cursor } from "./cursor.ts";
import { Files } from "./files.ts";
import { type Commit, numbered, type Store, type TaskRow } from "./store.ts";

export type Observer = (row: TaskRow, events: readonly LoggedEvent[]) => void;

/** What a writer wants, given the row as it stands. Undefined writes nothing. It may run more than once. */
export type Change = (row: TaskRow) => { events?: readonly TaskEvent[]; set?: Partial<TaskRow> } | undefined;

const MAX_HELD = 10_000;

/** What callers said, and what the journal gives back to the agent, are not the agent's output. */
const INCOMING = new Set<TaskEvent["type"]>([
  "task_submitted",
  "question_answered",
  "operation_finished",
  "operation_inherited",
  "operations_undone",
  "answer_inherited",
]);

/** The row that `events` lead to. */
function advance(before: TaskRow, events: readonly TaskEvent[], at: number): TaskRow {
  let { state, questions, crashes } = before;
  for (const event of isEnded(state) ? [] : events) {
    if (event.type === "task_ended") state = event.state;
    else if (event.type === "attempt_started") state = "working";
    else if (event.type === "operation_finished") crashes = 0;
    else if (event.type === "question_asked") questions = [...questions, event.question.id];
    else if (event.type === "question_answered" || event.type === "question_withdrawn") {
      questions = questions.filter((id) => id !== event.id);
    }
  }
  if (isEnded(state)) questions = [];
  else if (state !== "submitted") state = questions.every(isForGroup) ? "working" : "input-required";
  const updatedAt = state === before.state ? before.updatedAt : at;
  const revision = before.revision + 1;
  return { ...before, state, questions, crashes, updatedAt, seq: before.seq + events.length, revision };
}

/** An agent's event log: it commits to the store, and only then tells those who follow a task. */
export class TaskLog {
  readonly store: Store;
  readonly files: Files;
  readonly soFar: SoFar | undefined;
  readonly #agent: string;
  readonly #redact: Redact;
  readonly #logger: Logger;
  readonly #cursors = new Map<string, Set<Cursor>>();
  /** Tasks that are being created, or just were, and have no later write. Their followers need read nothing. */
  readonly #newborn = new Map<string, number>();
  /** The held rows that this process wrote last, which saves reading them before the next write. */
  readonly #held = new Map<string, TaskRow>();
  /** This process's updates of one task go in turn, so that they do not undo each other's reading of the row. */
  readonly #turns = new Turns();
  readonly #observers: Observer[] = [];

  constructor(store: Store, options: { agent: string; redact: Redact; logger: Logger; soFar?: SoFar | undefined }) {
    this.soFar = options.soFar;
    this.store = store;
    this.files = new Files(store.files);
    this.#agent = options.agent;
    this.#redact = options.redact;
    this.#logger = options.logger;
    store.onForeignWrite((id) => {
      this.#newborn.clear();
      const followed = id === undefined ? [...this.#cursors.values()] : [this.#cursors.get(id) ?? []];
      for (const cursors of followed) for (const cursor of cursors) cursor.markStale();
    });
  }

  /** With no events in the result, the row is that of an earlier task with the same message id or `retryOf`. */
  async create(row: TaskRow, events: readonly TaskEvent[]): Promise<{ row: TaskRow; events: LoggedEvent[] }> {
    const commit = this.#commitOf(row, events, row.createdAt);
    // Marked beforehand, since news of a later write may overtake the reply to this one.
    this.#newborn.set(row.id, commit.row.seq);
    try {
      const earlier = await this.store.create(commit);
      return earlier ? { row: earlier, events: [] } : { row: commit.row, events: this.#publish(commit) };
    } finally {
      setImmediate(() => this.#newborn.delete(row.id));
    }
  }

  /** Resolves to the new row, or to undefined if nothing was written. */
  update(id: string, change: Change): Promise<TaskRow | undefined> {
    return this.#turns.take(id, () => this.#update(id, change));
  }

  async events(id: string): Promise<LoggedEvent[]> {
    const events = await this.store.events(id);
    for (const { type, seq } of events) {
      if (type === "record_damaged") this.#logger("warn", "Skipped a damaged record.", { task: id, record: seq });
    }
    return events;
  }

  async view(row: TaskRow, known?: readonly LoggedEvent[]): Promise<TaskView> {
    const identity = { id: row.id, contextId: row.contextId, agent: this.#agent };
    const view = new TaskView(identity, known ?? (await this.events(row.id)), this.soFar);
    // The row still knows how a task ended when the record that says so is damaged.
    if (isEnded(row.state)) view.ending ??= { state: row.state };
    return view;
  }

  /** Follows a task's events after `seq`. */
  follow(id: string, seq: number): Cursor {
    const cursors = this.#cursors.get(id) ?? new Set();
    this.#cursors.set(id, cursors);
    const cursor: Cursor = new Cursor(seq, {
      read: (after, limit) => this.store.events(id, after, limit),
      detach: () => {
        if (cursors.delete(cursor) && cursors.size === 0) this.#cursors.delete(id);
      },
    });
    cursors.add(cursor);
    if (this.#newborn.get(id) !== seq) cursor.markStale();
    return cursor;
  }

  /** Hears every commit that this process makes. */
  observe(observer: Observer): void {
    this.#observers.push(observer);
  }

  /** The change is worked out here and the store is sent only its result, which it takes if the row is unchanged. */
  async #update(id: string, change: Change): Promise<TaskRow | undefined> {
    let remembered = this.#held.get(id);
    this.#held.delete(id);
    for (; ; remembered = undefined) {
      const before = remembered ?? (await this.store.get(id));
      const wanted = before && change(before);
      if (!wanted && !remembered) return undefined;
      const commit = wanted && this.#commitOf({ ...before, ...wanted.set }, wanted.events ?? [], Date.now());
      if (!commit || !(await this.store.update(before, commit))) continue;
      this.#newborn.delete(id);
      this.#publish(commit);
      return commit.row;
    }
  }

  /** The number is bounded, since nothing tells this process when another takes one of its tasks over. */
  #remember(row: TaskRow): void {
    if (this.#held.set(row.id, row).size <= MAX_HELD) return;
    const [oldest = ""] = this.#held.keys();
    this.#held.delete(oldest);
  }

  #commitOf(row: TaskRow, events: readonly TaskEvent[], at: number): Commit {
    const redacted = events.map((event) => (INCOMING.has(event.type) ? event : this.#redact(event)));
    return { row: advance(row, events, at), events: redacted, at };
  }

  #publish({ row, events, at }: Commit): LoggedEvent[] {
    if (row.holder !== null) this.#remember(row);
    const logged = numbered(events, row.seq, at);
    if (logged.length === 0) return logged;
    for (const cursor of this.#cursors.get(row.id) ?? []) cursor.offer(logged);
    for (const observer of this.#observers) observer(row, logged);
    return logged;
  }
}
