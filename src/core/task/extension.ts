/** What rides in `metadata` under the `urn:a2a-team:v1` extension. */

import type { Basis, ReviewState, Source, Verdict } from "../agent/content.ts";
import type { ErrorInfo } from "../errors.ts";
import type { Json, JsonObject } from "../json.ts";
import type { Price, TokenCount } from "../model/model.ts";
import type { Risk, Ruling } from "../policy/action.ts";
import { type EndState, EXTENSION, type FileRef, type Message, type Metadata, type Part } from "./wire.ts";

export const PRIORITIES = ["high", "medium", "low"] as const;
export type Priority = (typeof PRIORITIES)[number];

export const LIMIT_NAMES = ["modelCalls", "tokens", "costUsd", "depth", "timeMs"] as const;
export type LimitName = (typeof LIMIT_NAMES)[number];

/** Each bound comes with the setting that raises it. An absent one does not apply. */
export type Limits = { [Name in LimitName]?: { max: number; setting: string } };

export type Question = {
  id: string;
  kind: "input" | "approval";
  text: string;
  details?: Json;
  /** When it times out, in ISO 8601. */
  until?: string;
  /** The group that is asked in place of the owner. Such a question shows on the timeline alone. */
  by?: string;
};

/** How a member of a group answered. */
export type Decided = { person: string; approved: boolean };

/** What a run waits for, other than its own person. Without `until`, the wait has no end of its own. */
export type Waiting = { kind: "sleep" | "event" | "approval"; name?: string; until?: string };

const LONG_WAIT_MS = 60_000;

/** Whether a run will not go on for so long that nobody would stay for it. */
export function isLongWait(waiting: Waiting | null | undefined, now: number = Date.now()): boolean {
  return !!waiting && (!waiting.until || Date.parse(waiting.until) > now + LONG_WAIT_MS);
}

export type Usage = TokenCount & {
  modelCalls: number;
  /** Null if a price is unknown. */
  costUsd: number | null;
  /** The part of `costUsd` from calls that were cut off, and so count at what they reserved. Absent if none were. */
  estimatedUsd?: number;
  /** False if some spending went unreported. */
  complete: boolean;
};

/** One model call, asking its ancestors for room before it is sent. */
export type BudgetRequest = { id: string; model?: string; promptTokens: number; outputTokens: number; price?: Price };

export type BudgetGrant = {
  /** Absent when no limit bounds the output. */
  outputTokens?: number;
  /** The setting that left less room than was asked for. */
  cappedBy?: string;
  /** What it is if a quota left less room, and the answer is cut short. */
  ifCut?: ErrorInfo;
};

export type BudgetDecision = { id: string; grant?: BudgetGrant; error?: ErrorInfo };

export type ModelSpend = {
  /** False when the request was refused or never sent, and so cost nothing. */
  charged: boolean;
  model?: string;
  tokens?: TokenCount;
  costUsd?: number;
};

/** A file that a note refers to. Its bytes stay with the agent that wrote the note. */
export type NotedFile = FileRef & { name: string };

export type Activity =
  | { type: "task_started" }
  /** Its process died, and another has taken it up. */
  | { type: "task_resumed" }
  | { type: "task_ended"; state: EndState; error?: ErrorInfo }
  | { type: "progress"; text: string }
  | { type: "warning"; text: string }
  | { type: "note"; kind: string; data: Json; files?: NotedFile[] }
  | { type: "call_started"; call: string; peer: string; message: Message }
  | { type: "call_ended"; call: string; peer: string; state: EndState; metered: boolean; parts?: Part[] }
  /** The model call `id`, made under `call` or by the task itself, waits for what other calls have reserved. */
  | { type: "budget_awaited"; id: string; call?: string | undefined; setting: string }
  | { type: "model_started"; id: string; model: string }
  | ({ type: "model_finished"; id: string } & ModelSpend)
  | { type: "question_asked"; question: Question }
  /** A group's answer has `decided`, and the person's own answer to an approval has `approved`. */
  | { type: "question_answered"; id: string; decided?: Decided & { action: string }; approved?: boolean }
  /** An approval has timed out, or is no longer needed. */
  | { type: "question_withdrawn"; id: string }
  /** With `asksAnyway`, the agent's own code asks for a yes even where the rules allow the action. */
  | { type: "action_decided"; action: string; risk: Risk; details: Json; ruling: Ruling; asksAnyway?: true };

export type TimelineEntry = Activity & {
  /** The entry's place in the log of the task that reports it, which may be an ancestor of `task`. */
  seq: number;
  at: number;
  agent: string;
  task: string;
  /** The call that started `task`; absent at the root. */
  via?: string;
  /** The `url` agent that reported it, on whose word alone it rests. */
  outside?: string;
};

/** On a message from a caller. */
export type CallerData = {
  skill?: string;
  priority?: Priority;
  delayMs?: number;
  /** These can only lower the callee's own. */
  limits?: Limits;
  attached?: JsonObject;
  /** An ended task of the same owner, whose finished steps are reused. */
  retryOf?: string;
  /** The step of `retryOf` from which nothing is reused, such as `2.1`. */
  from?: string;
  /** The id of the question that this message answers. */
  question?: string;
  /** Set by a calling runtime, which then answers budget requests. It and those below are an agent's alone. */
  parent?: { run: string; call: string; depth: number; task?: string; seed?: string };
  /** The run of `retryOf` diverged, so that task goes on with its approvals too. */
  resume?: boolean;
  /** The caller leaves memory, having heard the events up to this one, and asks to be woken. */
  leaving?: number;
  /** A W3C `traceparent`. */
  traceparent?: string;
  decision?: BudgetDecision;
  /** Cancels the task of this message id, whether or not it has arrived yet. */
  withdrawn?: boolean;
};

export type TaskSummary = {
  agent: string;
  /** The start of the request, so that a list needs neither the history nor its attachments. */
  title: string;
  question: Question | null;
  waiting: Waiting | null;
  basis: Basis | null;
  sources: Source[];
  agents: string[];
  review: ReviewState;
  verdicts: Verdict[];
  usage: Usage;
  limits: Limits;
  models: string[];
  /** ISO 8601, as A2A gives every time. */
  createdAt: string;
  durationMs: number;
  /** The part of `durationMs` that counts against the time limit. */
  workedMs: number;
  /** Those of the answer's files. */
  digests: string[] | undefined;
  warnings: string[];
  error: ErrorInfo | null;
  attached?: JsonObject;
};

/** On a task and on its updates. An update has only the entries and requests that are new. */
export type TaskData = Partial<TaskSummary> & {
  seq?: number;
  /** In a search, where a word stands that the title lacks. */
  passage?: string;
  timeline?: TimelineEntry[];
  requests?: BudgetRequest[];
};

export function extensionOf<Data>(holder: { metadata?: Metadata | undefined }): Data | undefined {
  return holder.metadata?.[EXTENSION] as Data | undefined;
}

export function callerData(message: Message): CallerData {
  return extensionOf<CallerData>(message) ?? {};
}

/** The tighter of each bound. On a tie the earlier set names the setting. */
export function tightest(...sets: (Limits | undefined)[]): Limits {
  const limits: Limits = {};
  for (const set of sets) {
    for (const name of LIMIT_NAMES) {
      const bound = set?.[name];
      if (bound && bound.max < (limits[name]?.max ?? Infinity)) limits[name] = bound;
    }
  }
  return limits;
}
