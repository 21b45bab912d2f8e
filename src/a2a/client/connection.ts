import type { Peer } from "../../core/agent/agent.ts";
import type { TeamError } from "../../core/errors.ts";
import type { RemoteTask } from "../../core/task/remote-task.ts";
import type { Message, StreamResponse } from "../../core/task/wire.ts";
import type { Bilingual } from "../../core/text/language.ts";
import type { TlsOptions } from "./http.ts";

export type Delivery = "stream" | "wait" | "poll" | "push";

/** One call of one of our tasks. */
export interface Waiter {
  task: string;
  call: string;
}

export interface Inbox {
  /** The webhook that the peer is given. It is the same in every process of the agent. */
  webhook(waiter: Waiter): { id: string; url: string; token: string };
  /** Returns a function that stops listening. */
  listen(waiter: Waiter, onNotice: () => void): () => void;
}

export interface Contexts {
  get(ours: string): Promise<string | undefined>;
  set(ours: string, theirs: string): Promise<void>;
}

export interface ConnectionSettings {
  /** What errors call the peer. They never give its address. */
  name: string;
  url: string;
  /** One of this team's own agents, whose protocol is known without reading its card. */
  member: boolean;
  delivery?: Delivery | undefined;
  /** For each attempt; 0 lifts it. Without it, a member has no bound of its own and any other peer five minutes. */
  timeoutMs?: number | undefined;
  /** Without it, a member gets a minute to come back and any other peer three retries. */
  retries?: number | undefined;
  /** How long a peer may send nothing before it counts as frozen. */
  silenceMs?: number | undefined;
  /** It is known to start one task for a message id, however often that is sent. */
  dropsRepeats?: boolean | undefined;
  tls?: TlsOptions | undefined;
  /** Whoever holds the port of `url` must prove, on each connection, that it has one of these public keys. */
  portKeys?: readonly string[] | undefined;
  /** Origins besides that of `url` that may be given the credentials. */
  origins?: readonly string[] | undefined;
  /** Gives the address of any other host that the peer names, or throws. Without it, none is followed. */
  resolve?: ((hostname: string) => Promise<string>) | undefined;
  /** Where push notifications arrive. */
  inbox?: Inbox | undefined;
  /** Remembers what a peer calls a conversation, if it does not take our name for it. */
  contexts?: Contexts | undefined;
  /** The credentials for a request on behalf of this person. */
  headers(person: string, groups?: readonly string[]): Promise<Record<string, string>>;
  /** Told of a failure that is keeping a request waiting, before each pause. */
  onRetry?: ((failure: TeamError) => void) | undefined;
  /** Throws if the card, as it was served, is not to be trusted. */
  verifyCard?: ((card: unknown) => Promise<void>) | undefined;
}

export interface RequestOptions {
  signal: AbortSignal;
  person: string;
  /** The person's. They count in the request that starts a task. */
  groups?: readonly string[] | undefined;
}

export interface FollowOptions extends RequestOptions {
  /** Push delivery needs it. */
  waiter?: Waiter;
  /** How much of the timeout was used before this process took the call up. */
  elapsedMs?: number;
  /** When to stop following a task that has not ended. By default, when it asks for input. */
  until?(task: RemoteTask): boolean;
  /** Called when the call goes on otherwise than the edge says. */
  onWarning?(warning: Bilingual): void;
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
  /** Its edge has a `timeout` of its own. */
  readonly timesOut: boolean;
  describe(signal: AbortSignal): Promise<Omit<Peer, "name">>;
  /** Whether a message that may have arrived can be sent again without the work being done twice. */
  dropsRepeats(options: RequestOptions): Promise<boolean>;
  /** Follows the task until it ends or asks for input, across dropped connections and restarts. */
  follow(start: Start, options: FollowOptions): Promise<RemoteTask>;
  /** Sends a message without waiting for the work. */
  post(message: Message, options: RequestOptions): Promise<RemoteTask>;
  get(taskId: string, options: RequestOptions): Promise<RemoteTask>;
  /** Resolves with the task as it ended, which may be otherwise than canceled. */
  cancel(taskId: string, options: RequestOptions): Promise<RemoteTask>;
}
