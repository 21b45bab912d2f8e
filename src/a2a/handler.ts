import type { PastTurn } from "../core/task/events.ts";
import type { Caller } from "../core/task/owner.ts";
import type { AgentCard, SendResponse, StreamResponse, WireTask } from "../core/task/wire.ts";
import type { OldShape } from "./legacy/shape.ts";
import type { ListRequest, SendRequest, TaskRequest, Webhook } from "./requests.ts";

export interface RequestContext {
  caller: Caller;
  /** Calls the listener if the caller goes away. That ends only the waiting, never the work. */
  onDisconnect(listener: () => void): void;
  /** The W3C header, if the request has one. */
  traceparent?: string | undefined;
  /** Runs once a message is committed as the task's event `seq`, and before its sender is told. */
  onAccepted?: ((taskId: string, seq: number) => Promise<void>) | undefined;
  /** The history of a new task, where the client resends its conversation. Each id is of a task of this caller's. */
  transcript?: PastTurn[] | undefined;
  /** Set for a caller of an old version, whose webhooks must speak it too. */
  dialect?: Dialect | undefined;
}

export interface Dialect {
  shape: OldShape;
  /** The id that a 0.1 caller gave the task. */
  taskName?: string | undefined;
}

export interface TaskPage {
  tasks: WireTask[];
  nextPageToken: string;
  pageSize: number;
  totalSize: number;
}

/** Updates in the batches in which they were committed. Nothing is read ahead of the consumer. */
export type UpdateStream = AsyncGenerator<StreamResponse[], void, void>;

/** The operations on one agent's tasks, in 1.0 JSON. */
export interface Handler {
  send(request: SendRequest, context: RequestContext): Promise<SendResponse>;
  /** Rejects, before any update, if the message is refused. */
  stream(request: SendRequest, context: RequestContext): Promise<UpdateStream>;
  subscribe(request: TaskRequest, context: RequestContext): Promise<UpdateStream>;
  get(request: TaskRequest, context: RequestContext): Promise<WireTask>;
  list(request: ListRequest, context: RequestContext): Promise<TaskPage>;
  cancel(request: TaskRequest, context: RequestContext): Promise<WireTask>;
}

export type TaskWebhook = Webhook & { id: string; taskId: string };

/** Each method that takes a task id throws `task_not_found` unless the task is the caller's. */
export interface Webhooks {
  /** Throws if nothing could be delivered there. */
  check(webhook: Webhook, context: RequestContext): Promise<void>;
  /** Delivery starts with the task as it was at event `seq`, or else as it is now. */
  set(taskId: string, webhook: Webhook, context: RequestContext, seq?: number): Promise<TaskWebhook>;
  list(taskId: string, context: RequestContext): Promise<TaskWebhook[]>;
  delete(taskId: string, id: string, context: RequestContext): Promise<void>;
}

/** All that one agent offers over A2A. Every transport and version ends here. */
export interface Endpoint {
  tasks: Handler;
  webhooks: Webhooks;
  /** `old` adds the fields that clients before 1.0 read. */
  card(which: "public" | "extended", old: boolean): Promise<AgentCard>;
  /** Keeps the ids that 0.1 callers choose, each as long as its task. */
  taskNames: {
    get(key: string): Promise<string | undefined>;
    put(key: string, value: string, taskId: string): Promise<void>;
  };
}
