import type { Json, Jsonified, JsonObject } from "../json.ts";
import type { AgentPrompt, CallTokens, Generation } from "../model/model.ts";
import type { Action } from "../policy/action.ts";
import type { AnySchema, OutputOf, WithData } from "../schema/schema.ts";
import type { Limits } from "../task/extension.ts";
import type { Basis, Content, ReadableFile, Reply, TaskFile, Turn, Verdict } from "./content.ts";
import type { Memory } from "./memory.ts";

/** Returning completes the task, and throwing fails it. */
// biome-ignore lint/suspicious/noConfusingVoidType: an agent that only streams returns nothing
export type Agent = (task: Task) => Promise<string | Reply | void>;

export interface Skill {
  id: string;
  name: string;
  description: string;
  tags: string[];
  examples?: string[];
  /** JSON Schemas for the data that the skill takes and returns. */
  input?: JsonObject;
  output?: JsonObject;
  /** Only the extended card, which needs credentials, lists it. */
  private?: boolean;
}

export interface Peer {
  name: string;
  description: string;
  skills: Skill[];
  /** Whether the peer's card could be read when it was last asked for. */
  healthy?: boolean;
}

/** What a peer waits for. `input`, and an `approval` with no `by`, are for the person whose request it is. */
export type PeerWait = {
  kind: "input" | "approval" | "event" | "sleep";
  /** The question, the action or the event. */
  name?: string | undefined;
  /** The group that is asked. */
  by?: string | undefined;
  until?: string | undefined;
};

export interface CallOptions<Output = AnySchema> {
  /** Checks the reply's data, and gives it its type. */
  output?: Output;
  skill?: string;
  /** Names the call in the journal, for input that differs between replays. */
  key?: string;
  /** Names one of several conversations with the peer. Calls without it share one. */
  conversation?: string;
  /** Aborting it cancels the peer's task. */
  signal?: AbortSignal;
  /** Relays the peer's text as this task's answer while it arrives. */
  stream?: boolean;
  /** Reaches the peer as `task.attached`. */
  attached?: JsonObject;
  /** Joins `attached`, but is no part of the call's input in the journal, and so may differ in a replay. */
  hints?: JsonObject;
  /**
   * Told when the peer comes to wait, and with null when it goes on, so that the agent can do other work meanwhile.
   * The peer's questions then reach the person only once this task has nothing else to do.
   */
  onWait?(wait: PeerWait | null): void;
}

export interface Step {
  signal: AbortSignal;
  /** The same each time the step runs again: after a crash, under `retries` and in a `retry`. */
  idempotencyKey: string;
}

export interface StepOptions {
  /** False where the other side takes no key. A person then decides whether an effect of unknown outcome is repeated. */
  idempotent?: boolean;
  /** Tells steps of one name apart, as an item's id does in a loop. */
  key?: string;
  /**
   * The name of an earlier step with the same `key` that this one takes back. A new try does that step anew.
   * False says that a step which follows a failure, such as a notice, takes nothing back.
   */
  undoes?: string | false;
}

/** A duration, such as "30s", "2h" or "3d", or a moment. */
export type Timeout = string | Date;

export interface WaitOptions {
  /** Names the wait in the journal. */
  key?: string;
  timeout?: Timeout;
  /** Aborting it withdraws the wait, which then throws `canceled`. */
  signal?: AbortSignal;
}

export interface ApproveOptions extends WaitOptions {
  /** A group. Only its members may then answer, and never the person whose request it is. */
  by?: string;
}

export interface EventOptions<Data = AnySchema, Time = Timeout | undefined> extends Omit<WaitOptions, "timeout"> {
  /** Checks the event's data, and gives it its type. */
  schema?: Data;
  timeout?: Time;
}

export type Refusal = { action: string; code: "policy_denied" | "not_approved" };

export type PeerReply = Reply & {
  verdicts: Verdict[];
  /** What the peer, or an agent below it, was not allowed to do, though it completed. */
  refused?: Refusal[];
};

/** A call as the layers under the agent's code make it. `withTools` adds the typing of its data. */
export type UntypedCall = (peer: string, input: string | Content, options?: CallOptions) => Promise<PeerReply>;

/** The entry of the team file's `triggers` that started a run. */
export type TriggerInfo = {
  name: string;
  /** The time that a cron trigger fired for, in ISO 8601. The run may start later. */
  time?: string | undefined;
  /** GitHub's name for the kind of event, such as `push`. */
  event?: string | undefined;
};

export interface Task {
  readonly id: string;
  readonly messageId: string;
  /** The id of the run that it is part of: that of the task which a client began. */
  readonly run: string;
  /** The id of the first task of a chain of retries, and otherwise this one's. */
  readonly origin: string;
  /** Names this conversation and its owner. No two owners share a value. */
  readonly conversation: string;
  /** The client on whose behalf the task runs, as the callers have proved it. */
  readonly person: string;
  /** The groups that the person was in when the run began, by the same proof. */
  readonly groups: readonly string[];
  readonly input: Content<ReadableFile>;
  /** The skill that the caller asked for, if it named one. */
  readonly skill: string | undefined;
  /** What the caller passed as the `attached` option. */
  readonly attached: JsonObject;
  /** Undefined unless a trigger started this task, or the one that it retries. */
  readonly trigger: TriggerInfo | undefined;
  /** Earlier turns of this conversation, whose files are read only when `read` is called. */
  readonly history: readonly Turn[];
  /** Reads the turns before those of `history`, as far as the team still keeps them. */
  olderTurns(): Promise<Turn[]>;
  /** The ids of this conversation's earlier tasks that `history` lacks, since they had not ended. It is not journalled. */
  openTurns(): Promise<string[]>;
  /** The limits that hold for this task, each with the setting that it comes from. */
  readonly limits: Readonly<Limits>;
  /** Whether `generate` has a model to try. */
  readonly hasModel: boolean;
  /** The window of its first model, if the team file states it. */
  readonly contextTokens: number | undefined;
  /** The variables that the team file lists under the agent's `env`. */
  readonly env: Readonly<Record<string, string>>;
  /** The cards of the agents that this one may call. */
  readonly peers: readonly Peer[];
  /** Aborts on cancel, at the deadline, and when the attempt is dropped. */
  readonly signal: AbortSignal;
  /** What this agent remembers of this person, across conversations. */
  readonly memory: Memory;
  /** True, except in a task that had passed this place before the change of that name. Its first answer holds. */
  patched(name: string): boolean;
  /** Relayed live to the root of the run. */
  progress(text: string): void;
  /** Adds a line to the run's `warnings`. */
  warn(text: string): void;
  /** Puts structured data, such as a plan, on the run's timeline. That names `files` by digest, and the agent keeps them. */
  note(kind: string, data: Json, files?: TaskFile[]): void;
  /** Streams the answer's text; a returned text replaces it. */
  write(chunk: string, options?: { basis?: Basis }): void;
  /** A further output, beside the answer. */
  artifact(name: string, content: Content): void;
  /** Declines the task. */
  reject(reason: string): never;
  /** Throws unless the peer completes. */
  call<Output extends AnySchema = JsonObject>(
    peer: string,
    input: string | Content,
    options?: CallOptions<Output>,
  ): Promise<WithData<PeerReply, Output>>;
  /** With tools that can run, it goes on until the model answers. Throws `no_model` when the agent has none. */
  generate<Answer extends AnySchema = JsonObject>(
    prompt: string | AgentPrompt<Answer>,
  ): Promise<WithData<Generation, Answer>>;
  /**
   * Puts a call that the agent makes with a model client of its own on the run's budget. Await it before the
   * request, which it may refuse, and call what it gives with the usage afterwards. It is not journalled.
   */
  meter(model: string, prompt: string): Promise<(usage?: CallTokens) => void>;
  /** Makes the run input-required, all the way up to the person. Throws `no_answer` at the timeout. */
  ask(question: string, options?: WaitOptions): Promise<Content>;
  /** Asks the person, or a group. False at the timeout. */
  approve(action: string, details?: Json, options?: ApproveOptions): Promise<boolean>;
  /**
   * Calls `run` if the team's rules allow the action, or once it is approved. Throws `policy_denied` or `not_approved`.
   * A replay calls `run` again, so its effects belong in steps.
   */
  act<T>(action: Action, run: () => T | Promise<T>): Promise<T>;
  /** Waits with no slot and no memory held. The time does not count toward `limits.time`. */
  sleep(time: Timeout, options?: Omit<WaitOptions, "timeout">): Promise<void>;
  /** Waits, as `sleep` does, for an event of this name. Gives its data, or null at the timeout. */
  waitFor<Data extends AnySchema = JsonObject, Time extends Timeout | undefined = undefined>(
    name: string,
    options?: EventOptions<Data, Time>,
  ): Promise<OutputOf<Data, Json> | (Time extends undefined ? never : null)>;
  /** Sends an event to this agent's tasks that wait for it, or else to the first that does. */
  emit(name: string, data?: Json, options?: Pick<WaitOptions, "key">): Promise<void>;
  step<T extends Json>(name: string, run: (step: Step) => T | Promise<T>, options?: StepOptions): Promise<T>;
  step<T>(name: string, run: (step: Step) => T | Promise<T>, options?: StepOptions): Promise<Jsonified<T>>;
}
