import type { Peer } from "../../core/agent/agent.ts";
import type { StreamResponse } from "../../core/task/wire.ts";
import type { SendParams } from "../legacy/params.ts";

export type Operation =
  | { method: "SendMessage" | "SendStreamingMessage"; params: SendParams }
  | { method: "GetTask" | "CancelTask" | "SubscribeToTask"; params: { id: string; historyLength?: number } }
  | { method: "GetExtendedAgentCard"; params: { id?: undefined } };

export function isStreaming({ method }: Operation): boolean {
  return method === "SendStreamingMessage" || method === "SubscribeToTask";
}

/** What the requests of one attempt share. */
export interface Exchange {
  credentials: Record<string, string>;
  traceparent?: string | undefined;
  signal: AbortSignal;
  silenceMs: number;
  /** Silence is no reason to give up this request. */
  mayIdle?: boolean;
  /** Set when the peer says how long to stay away. */
  retryAfterMs?: number | undefined;
  /** Set when the last answer shows that its request was turned away before any work. */
  turnedAway?: boolean | undefined;
}

/** Where a binding sends its requests. */
export interface Target {
  peer: string;
  url: URL;
  headers: Record<string, string>;
  /** The peer speaks a version before 1.0. */
  legacy?: boolean;
  tenant?: string | undefined;
}

/** Returns true to stop reading. */
export type OnResult<Result> = (result: Result) => boolean;

/** Makes one request, with no retries, and hands over its one result or each event of its stream. */
export type Transport<Result = StreamResponse> = (
  operation: Operation,
  exchange: Exchange,
  onResult: OnResult<Result>,
) => Promise<void>;

export interface Capabilities {
  streaming: boolean;
  push: boolean;
  dropsRepeats: boolean;
}

/** A peer in 1.0 terms, whatever it speaks. */
export interface Link {
  request: Transport;
  capabilities(exchange: Exchange): Capabilities | Promise<Capabilities>;
  describe(exchange: Exchange): Promise<Omit<Peer, "name">>;
}
