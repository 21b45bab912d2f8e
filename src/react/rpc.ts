/** A2A 1.0 over JSON-RPC, with nothing but what a browser has. */

import { createParser } from "eventsource-parser";
import { TeamError } from "../core/errors.ts";
import { EXTENSION, type StreamResponse } from "../core/task/wire.ts";

export interface Endpoint {
  /** Where the agent answers JSON-RPC. */
  url: string;
  /** Sent as `Authorization: Bearer`. A function is asked before each request, for a token that gets renewed. */
  token?: string | (() => string | undefined) | undefined;
}

type Envelope<T> = {
  result?: T;
  error?: { code: number | string; message: string; hint?: string; data?: { metadata?: Record<string, string> }[] };
};

const UNSUPPORTED_OPERATION = -32004;
const UNAVAILABLE = -503;

function unreachable(cause?: unknown): TeamError {
  const hint = "Check your connection, and that the team is up.";
  return new TeamError("unreachable", "The agent cannot be reached.", { hint, transient: true, cause });
}

function unwrap<T>({ result, error }: Envelope<T>): T {
  if (result) return result;
  const said = error?.data?.[0]?.metadata;
  const code = error?.code === UNSUPPORTED_OPERATION ? "unsupported_operation" : (said?.code ?? error?.code);
  const message = error?.message ?? "The answer has no result.";
  throw new TeamError<string>(typeof code === "string" ? code : "peer_error", message, {
    hint: said?.hint ?? error?.hint,
    transient: error?.code === UNAVAILABLE,
  });
}

async function post({ url, token }: Endpoint, method: string, params: object, signal?: AbortSignal): Promise<Response> {
  const bearer = typeof token === "function" ? token() : token;
  const headers = {
    "content-type": "application/json",
    "a2a-version": "1.0",
    "a2a-extensions": EXTENSION,
    ...(bearer && { authorization: `Bearer ${bearer}` }),
  };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  return fetch(url, { method: "POST", headers, body, signal }).catch((cause) => Promise.reject(unreachable(cause)));
}

async function readResult<T>(response: Response): Promise<T> {
  const envelope = await response.json().catch((cause) => {
    if (response.ok ? !(cause instanceof SyntaxError) : response.status >= 500) throw unreachable(cause);
    throw new TeamError("peer_error", `The address answered with HTTP ${response.status} and no JSON-RPC.`, {
      hint: "Give the URL at which the agent answers JSON-RPC.",
    });
  });
  return unwrap(envelope as Envelope<T>);
}

export async function call<T>(endpoint: Endpoint, method: string, params: object, signal?: AbortSignal): Promise<T> {
  return readResult(await post(endpoint, method, params, signal));
}

/** Resolves when the agent closes the stream. */
export async function subscribe(
  endpoint: Endpoint,
  id: string,
  signal: AbortSignal,
  onUpdate: (update: StreamResponse) => void,
): Promise<void> {
  const response = await post(endpoint, "SubscribeToTask", { id }, signal);
  if (!response.body || !response.headers.get("content-type")?.includes("text/event-stream")) {
    return onUpdate(await readResult(response));
  }
  const parser = createParser({ onEvent: ({ data }) => onUpdate(unwrap(JSON.parse(data))) });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (;;) {
    const chunk = await reader.read().catch((cause) => Promise.reject(unreachable(cause)));
    if (chunk.done) return;
    parser.feed(chunk.value);
  }
}
