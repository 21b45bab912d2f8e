import type { Caller } from "../core/owner.ts";
import type { SendResponse, StreamResponse, WireTask } from "../core/wire.ts";
import type { ListRequest, SendRequest, TaskRequest } from "./requests.ts";

export interface RequestContext {
  caller: Caller;
  /** Calls the listener if the caller goes away. That ends only the waiting, never the work. */
  onDisconnect(listener: () => void): void;
  /** The W3C header, if the request has one. */
  traceparent?: string | undefined;
}

export interface TaskPage {
  tasks: WireTask[];
  nextPageToken: string;
  pageSize: number;
  totalSize: number;
}

/** Updates in the batches in which they were committed. Nothing is read ahead of the consumer. */
export type UpdateStream = AsyncGenerator<StreamResponse[], void, void>;

/** One agent's A2A operations, on 1.0 JSON objects. Every transport and version ends here. */
export interface Handler {
  send(request: SendRequest, context: RequestContext): Promise<SendResponse>;
  /** Rejects, before any update, if the message is refused. */
  stream(request: SendRequest, context: RequestContext): Promise<UpdateStream>;
  subscribe(request: TaskRequest, context: RequestContext): Promise<UpdateStream>;
  get(request: TaskRequest, context: RequestContext): Promise<WireTask>;
  list(request: ListRequest, context: RequestContext): Promise<TaskPage>;
  cancel(request: TaskRequest, context: RequestContext): Promise<WireTask>;
}
