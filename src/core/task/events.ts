import type { TriggerInfo } from "../agent/agent.ts";
import type { Basis } from "../agent/content.ts";
import type { ErrorInfo } from "../errors.ts";
import type {
  Activity,
  BudgetDecision,
  BudgetRequest,
  Decided,
  Limits,
  Question,
  TimelineEntry,
  Waiting,
} from "./extension.ts";
import type { StoredReply } from "./parts.ts";
import type { PromptEntry } from "./prompt-log.ts";
import type { EndState, Message, Part } from "./wire.ts";

export type Outcome = { value?: unknown; error?: ErrorInfo; partial?: StoredReply; thrown?: Thrown };

/** An exception that is not a TeamError. It is replayed to the agent and shown to no caller. */
export type Thrown = { name: string; message: string; code?: string };

export type Spending = { modelCalls: number; tokens: number; costUsd: number };

export type Ending = { state: EndState; reply?: StoredReply; error?: ErrorInfo };

/** What an earlier try left of one operation. */
export type Earlier = {
  key: string;
  label?: string;
  outcome?: Outcome;
  /** The outcome is kept only to tell whether the new one differs. */
  askAgain?: boolean;
  /** It has no outcome, and may have taken effect. */
  inDoubt?: boolean;
  /** The peer's task that it started, or the id of the message that it sent. */
  childTask?: string;
  /** The step of that task from which the peer is to do its work again. */
  from?: string;
  /** It reached outside, or a peer that it called did. */
  effect?: boolean;
  after?: string;
  /** The last effect before it began, which it may have taken back, and whether anything had failed by then. */
  afterEffect?: string;
  afterFailure?: boolean;
  /** The step that `undoes` it, whose outcome is unknown. */
  maybeUndoneBy?: string;
  /** When its wait was to end, had it not been cut off. */
  deadline?: number;
  /** How often it has been undone. Each time it gets a new idempotency key. */
  round?: number;
  node?: string;
  /** The function went on from its outcome, which was a failure if none is here. */
  passed?: boolean;
  /** It was begun in a try that diverged, and goes on as it was, after so many `tries`. */
  resumed?: { tries: number };
};

/** An earlier turn of a conversation that the client keeps: an ended task's id, or what the client says was said. */
export type PastTurn = string | { input: Part[]; reply?: string | undefined };

/** Everything that can happen to a task. This union is the store's format: extend it, and change none of it. */
export type TaskEvent =
  | {
      type: "task_submitted";
      message: Message;
      limits: Limits;
      earlier?: string[];
      /** The task's history, in place of `earlier`. */
      transcript?: PastTurn[] | undefined;
      origin?: string;
      /** What its idempotency keys are made from, in place of `origin`. */
      seed?: string | undefined;
      revision?: number;
      groups?: readonly string[] | undefined;
      trigger?: TriggerInfo;
      /** After a divergence, the task whose questions this one goes on with, under their ids. */
      resumes?: string;
      /** The groups that had been asked by then, by the question's id. */
      askedGroups?: Record<string, string>;
    }
  /** In place of the `earlier` of its submission, for a task that did not start at once. */
  | { type: "history_frozen"; earlier: string[] }
  | { type: "attempt_started"; afterCrash?: true }
  | { type: "attempt_parked"; working: boolean }
  | { type: "waiting_changed"; waiting: Waiting | null }
  /** From outside: something that the task may be waiting for has happened. */
  | { type: "task_woken" }
  | { type: "caller_left" }
  | { type: "caller_woken"; since: number }
  | { type: "deadline_set"; key: string; deadline: number }
  | { type: "peers_frozen"; digest: string }
  | { type: "text_written"; text: string; replace?: boolean; basis?: Basis }
  | { type: "artifact_added"; name: string; parts: Part[] }
  /** The start of a call or an action, a ruling, and the note of an effect also have a `key` in the journal. */
  | { type: "activity_reported"; activity: Activity; key?: string }
  | { type: "entry_relayed"; call: string; entry: TimelineEntry }
  | { type: "question_asked"; question: Question; call?: string }
  | { type: "question_answered"; id: string; message: Message; decided?: Decided }
  | { type: "question_withdrawn"; id: string }
  /**
   * `follows` is the number of the result in direct answer to which the function asked for it. A step also has a
   * digest of the label that it came `after`, and the key of the step that it `undoes`. In a graph it has its `node`.
   */
  | {
      type: "operation_started";
      key: string;
      label: string;
      follows?: number;
      after?: string;
      undoes?: string | false;
      node?: string;
      /** The rules hold it back, and nothing of it has run. It is started once more if they let it go. */
      held?: boolean;
      /** An approval that is not in place of a rule's, as those of 0.1.0 may be. */
      own?: boolean;
    }
  | { type: "operation_finished"; key: string; outcome: Outcome }
  | ({ type: "operation_inherited" } & Earlier)
  | { type: "answer_inherited"; id: string; message: Message }
  | { type: "patch_decided"; name: string; patched: boolean }
  /** The person says that a step of unknown outcome did take another back. */
  | { type: "operations_undone"; keys: string[] }
  | { type: "retry_scheduled" }
  /** Each span runs from one place to before another, among all the entries that the task has added so far. */
  | {
      type: "prompt_recorded";
      id: string;
      key?: string;
      added: { digest: string; entry: PromptEntry }[];
      spans: [number, number][];
    }
  /** A model's reply that did not fit its schema, and so is no outcome in the journal. */
  | { type: "reply_refused"; key: string; text: string }
  | { type: "child_attached"; call: string; key: string; taskId: string }
  | { type: "budget_held"; id: string; amount: Spending; call?: string; unpriced?: true }
  | { type: "budget_requested"; request: BudgetRequest }
  | { type: "budget_decided"; decision: BudgetDecision }
  | ({ type: "task_ended" } & Ending)
  /** Never written: it stands for a stored record that cannot be read. */
  | { type: "record_damaged" };

export type LoggedEvent = TaskEvent & { seq: number; at: number };

export type EventOf<Type extends TaskEvent["type"]> = Extract<TaskEvent, { type: Type }>;
