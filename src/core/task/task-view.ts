import type { Basis } from "../agent/content.ts";
import type { SoFar } from "../agent/define-agent.ts";
import type { ErrorInfo } from "../errors.ts";
import { approves, isForGroup } from "./approval.ts";
import type { Ending, EventOf, LoggedEvent } from "./events.ts";
import {
  type Activity,
  type BudgetDecision,
  type BudgetRequest,
  callerData,
  type Decided,
  type Question,
  type TaskSummary,
  type TimelineEntry,
  type Waiting,
} from "./extension.ts";
import { Ledger } from "./ledger.ts";
import { type StoredReply, titleOf, toParts } from "./parts.ts";
import type { Message, Part, TaskState } from "./wire.ts";

export interface TaskIdentity {
  id: string;
  contextId: string;
  agent: string;
}

/** A call that has started and not ended. */
export interface Child {
  peer: string;
  taskId?: string;
  /** How far the child's log has been relayed. */
  cursor: number;
  /** The task's `workedMs` when the call began, from which its timeout runs. */
  workedMs: number;
}

export interface AskedQuestion {
  question: Question;
  /** The call whose peer asked it; absent for the task's own. */
  call: string | undefined;
  at: number;
  open: boolean;
  answer?: Message;
  decided?: Decided;
}

/** The id of the run that a task is part of. */
export function runOf({ submission, identity }: TaskView): string {
  return (submission && callerData(submission.message).parent?.run) ?? identity.id;
}

/** A task as its events describe it. Applying one event costs the same however long the log is. */
export class TaskView {
  readonly identity: TaskIdentity;
  seq = 0;
  createdAt = 0;
  /** When the last event happened. */
  lastAt = 0;
  /** When the state last changed. */
  changedAt = 0;
  /** Time spent working: not queued, not asleep, not waiting for a person or an event, and not down. */
  workedMs = 0;
  /** Time for which it had work to do, and no process. */
  downMs = 0;
  submission: EventOf<"task_submitted"> | undefined;
  ending: Ending | undefined;
  text = "";
  basis: Basis | undefined;
  peersDigest: string | undefined;
  waiting: Waiting | null = null;
  /** How often it has been woken from outside. */
  wakes = 0;
  retries = 0;
  damaged = false;
  readonly artifacts: Map<string, Part[]> = new Map();
  readonly timeline: TimelineEntry[] = [];
  readonly questions: Map<string, AskedQuestion> = new Map();
  readonly children: Map<string, Child> = new Map();
  readonly requests: Map<string, BudgetRequest> = new Map();
  readonly decisions: Map<string, BudgetDecision> = new Map();
  readonly ledger: Ledger = new Ledger();
  readonly #open: Question[] = [];
  readonly #agents = new Set<string>();
  readonly #warnings = new Set<string>();
  readonly #soFar: SoFar | undefined;
  #started = false;
  #workingWhileParked = false;

  constructor(identity: TaskIdentity, events: readonly LoggedEvent[] = [], soFar?: SoFar) {
    this.identity = identity;
    this.#soFar = soFar;
    for (const event of events) this.apply(event);
  }

  /** Of several open questions, the oldest is put to the person first. */
  get question(): Question | undefined {
    return this.ending ? undefined : this.#open[0];
  }

  get state(): TaskState {
    if (this.ending) return this.ending.state;
    if (this.question) return "input-required";
    return this.#started ? "working" : "submitted";
  }

  /** What the agent makes of the task's notes, unless it has streamed an answer. */
  soFar(error: ErrorInfo | undefined = this.ending?.error): StoredReply | undefined {
    if (!this.#soFar || this.text) return undefined;
    const notes = this.timeline.flatMap((entry) =>
      entry.type === "note" && entry.task === this.identity.id ? { kind: entry.kind, data: entry.data } : [],
    );
    try {
      const made = this.#soFar(notes, error);
      return made && { parts: JSON.parse(JSON.stringify(toParts({ text: made.text, data: made.data }))) };
    } catch {
      // A task must stay readable, and be able to end, whatever its agent's code does.
      return undefined;
    }
  }

  get summary(): TaskSummary {
    const reply = this.ending?.reply;
    const usage = this.ledger.usage;
    const digests = reply?.parts.flatMap(({ raw }) => (typeof raw === "object" ? raw.digest : []));
    return {
      agent: this.identity.agent,
      title: titleOf(this.submission?.message.parts ?? [], this.submission?.trigger),
      question: this.question ?? null,
      waiting: this.waiting,
      basis: reply?.basis ?? this.basis ?? null,
      sources: reply?.sources ?? [],
      agents: [...this.#agents],
      review: reply?.review ?? "none",
      verdicts: reply?.verdicts ?? [],
      usage: this.children.size === 0 && !this.damaged ? usage : { ...usage, complete: false },
      limits: this.submission?.limits ?? {},
      models: [...this.ledger.models],
      createdAt: new Date(this.createdAt).toISOString(),
      durationMs: (this.ending ? this.changedAt : this.lastAt) - this.createdAt,
      workedMs: this.workedMs,
      digests: digests?.length ? digests : undefined,
      warnings: [...this.#warnings],
      error: this.ending?.error ?? null,
      attached: reply?.attached,
    };
  }

  /** Returns the timeline entry that the event adds, if any. */
  apply(event: LoggedEvent): TimelineEntry | undefined {
    const before = this.state;
    const wasDown = event.type === "attempt_started" && !this.#workingWhileParked;
    if (before === "working" && !this.waiting) this[wasDown ? "downMs" : "workedMs"] += event.at - this.lastAt;
    this.seq = event.seq;
    this.lastAt = event.at;
    this.createdAt ||= event.at;
    const entry = event.type === "entry_relayed" ? this.#relay(event) : this.#own(this.#fold(event), event);
    if (entry) this.#record(entry);
    if (this.state !== before || this.changedAt === 0) this.changedAt = event.at;
    return entry;
  }

  #fold(event: LoggedEvent): Activity | undefined {
    switch (event.type) {
      case "task_submitted":
        this.submission = event;
        return event.trigger && { type: "note", kind: "trigger", data: event.trigger };
      case "history_frozen":
        this.submission &&= { ...this.submission, earlier: event.earlier };
        return;
      case "attempt_started": {
        const first = !this.#started;
        this.#started = true;
        this.#workingWhileParked = false;
        this.waiting = null;
        return first ? { type: "task_started" } : event.afterCrash && { type: "task_resumed" };
      }
      case "attempt_parked":
        this.#workingWhileParked = event.working;
        return;
      case "waiting_changed":
        this.waiting = this.ending ? null : event.waiting;
        return;
      case "task_woken":
        this.wakes += 1;
        return;
      case "retry_scheduled":
        this.waiting = null;
        this.retries += 1;
        return;
      case "peers_frozen":
        this.peersDigest = event.digest;
        return;
      case "text_written":
        this.text = event.replace ? event.text : this.text + event.text;
        this.basis = event.basis ?? this.basis;
        return;
      case "artifact_added":
        this.artifacts.set(event.name, event.parts);
        return;
      case "activity_reported":
        this.#trackCall(event.activity);
        return event.activity;
      case "child_attached": {
        const child = this.children.get(event.call);
        if (child) child.taskId = event.taskId;
        return;
      }
      case "question_asked": {
        const { question, call, at } = event;
        this.questions.set(question.id, { question, call, at, open: true });
        if (!isForGroup(question.id)) this.#open.push(question);
        return call ? undefined : { type: "question_asked", question };
      }
      case "question_answered":
      case "question_withdrawn":
        return this.#closeQuestion(event.id, event.type === "question_answered" ? event : undefined);
      case "budget_held":
        this.ledger.holds.set(event.id, event);
        return;
      case "budget_requested":
        this.requests.set(event.request.id, event.request);
        return;
      case "budget_decided":
        this.requests.delete(event.decision.id);
        this.decisions.set(event.decision.id, event.decision);
        return;
      case "task_ended":
        this.ending = event;
        this.waiting = null;
        return { type: "task_ended", state: event.state, error: event.error };
      case "record_damaged":
        this.damaged = true;
        return { type: "warning", text: `Record ${event.seq} of task ${this.identity.id} is damaged and was skipped.` };
      default:
        return;
    }
  }

  #trackCall(activity: Activity): void {
    if (activity.type === "call_started")
      this.children.set(activity.call, { peer: activity.peer, cursor: 0, workedMs: this.workedMs });
    if (activity.type === "call_ended") this.children.delete(activity.call);
  }

  #closeQuestion(id: string, answered: EventOf<"question_answered"> | undefined): Activity | undefined {
    const { message: answer, decided } = answered ?? {};
    const asked = this.questions.get(id);
    if (!asked?.open) return;
    Object.assign(asked, { open: false, answer, decided });
    if (answer) this.waiting = null;
    if (!isForGroup(id)) this.#open.splice(this.#open.indexOf(asked.question), 1);
    if (asked.call) return;
    if (!answer) return asked.question.kind === "approval" ? { type: "question_withdrawn", id } : undefined;
    if (decided) return { type: "question_answered", id, decided: { ...decided, action: asked.question.text } };
    return { type: "question_answered", id, ...(asked.question.kind === "approval" && { approved: approves(answer) }) };
  }

  #own(activity: Activity | undefined, { seq, at }: LoggedEvent): TimelineEntry | undefined {
    if (!activity) return;
    const via = this.submission && callerData(this.submission.message).parent?.call;
    return { seq, at, agent: this.identity.agent, task: this.identity.id, via, ...activity };
  }

  #relay({ call, entry, seq }: LoggedEvent & EventOf<"entry_relayed">): TimelineEntry {
    const child = this.children.get(call);
    if (child) child.cursor = entry.seq;
    return { ...entry, seq };
  }

  #record(entry: TimelineEntry): void {
    this.timeline.push(entry);
    // Spending is dated by this task's own clock, and not by a peer's.
    const at = this.lastAt;
    if (entry.type === "task_started") this.#agents.add(entry.agent);
    else if (entry.type === "call_started") this.#agents.add(entry.peer);
    else if (entry.type === "warning") this.#warnings.add(entry.text);
    else if (entry.type === "call_ended") this.ledger.closeCall({ ...entry, at });
    else if (entry.type === "model_started") this.ledger.inFlight.set(entry.id, { ...entry, at });
    else if (entry.type === "model_finished") {
      this.ledger.settle(entry.id, { ...entry, at });
      this.requests.delete(entry.id);
    }
  }
}
