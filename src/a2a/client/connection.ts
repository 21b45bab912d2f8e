import type { Peer } from "../../core/agent.ts";
import type { RemoteTask } from "../../core/remote-task.ts";
import type { Message, StreamResponse } from "../../core/wire.ts";
import type { TlsOptions } from "./http.ts";

export type Delivery = "stream" | "wait" | "poll" | "push";

export interface ConnectionSettings {
  /** What errors call the peer. They never give its address. */
  name: string;
  url: string;
  /** One of this team's own agents, whose protocol is known without reading its card. */
  member: boolean;
  delivery?: Delivery | undefined;
  /** For each attempt. */
  timeoutMs?: number | undefined;
  /** Without it, a member gets a minute to come back and any other peer three retries. */
  retries?: number | undefined;
  tls?: TlsOptions | undefined;
  /** The credentials for a request on behalf of this person. */
  headers(person: string): Promise<Record<string, string>>;
  /** Throws if the card, as it was served, is not to be trusted. */
  verifyCard?: ((card: unknown) => Promise<void>) | undefined;
}

export interface RequestOptions {
  signal: AbortSignal;
  person: string;
}

export interface FollowOptions extends RequestOptions {
  /** Called after each update is applied to `task`. */
  onUpdate?(task: RemoteTask, update: StreamResponse): void;
}

/** A message to send, with the id of the question that it answers; or a task to re-attach to. */
export type Start = { message: Message; answers?: string } | { taskId: string };

/** The way to one peer. Every method ends in bounded time, with a result or a TeamError that names the peer. */
export interface Connection {
  readonly name: string;
  readonly member: boolean;
  /** A task that waits for this peer may leave memory and re-attach later. */
  readonly mayPark: boolean;
  describe(signal: AbortSignal): Promise<Omit<Peer, "name">>;
  /** Follows the task until it ends or asks for input, across dropped connections and restarts. */
  follow(start: Start, options: FollowOptions): Promise<RemoteTask>;
  /** Sends a message without waiting for the work. */
  post(message: Message, options: RequestOptions): Promise<RemoteTask>;
  get(taskId: string, options: RequestOptions): Promise<RemoteTask>;
  /** Resolves with the task as it ended, which may be otherwise than canceled. */
  cancel(taskId: string, options: RequestOptions): Promise<RemoteTask>;
}
