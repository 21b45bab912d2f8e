/** The JSON-RPC binding of A2A 1.0. */

import { TeamError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import type { Handler, RequestContext, UpdateStream } from "./handler.ts";
import { listRequest, parseParams, sendRequest, taskRequest } from "./requests.ts";

export type RpcId = string | number | null;

export interface RpcRequest {
  id: RpcId;
  method: string;
  params: unknown;
}

export type RpcOutcome = { result: unknown } | { updates: UpdateStream };

/** The id to answer with, even when the rest of the envelope is wrong. */
export function idOf(body: unknown): RpcId {
  const id = isObject(body) ? body.id : null;
  return typeof id === "string" || typeof id === "number" ? id : null;
}

export function parseEnvelope(body: unknown): RpcRequest {
  const id = idOf(body);
  if (isObject(body) && body.jsonrpc === "2.0" && typeof body.method === "string" && (body.id ?? null) === id) {
    return { id, method: body.method, params: body.params };
  }
  throw new TeamError("invalid_request", "The body is not a JSON-RPC 2.0 request.", {
    hint: 'Send one object with "jsonrpc": "2.0", an "id", a "method" and "params".',
  });
}

export async function dispatch(handler: Handler, request: RpcRequest, context: RequestContext): Promise<RpcOutcome> {
  const { method, params } = request;
  switch (method) {
    case "SendMessage":
      return { result: await handler.send(parseParams(sendRequest, params), context) };
    case "SendStreamingMessage":
      return { updates: await handler.stream(parseParams(sendRequest, params), context) };
    case "SubscribeToTask":
      return { updates: await handler.subscribe(parseParams(taskRequest, params), context) };
    case "GetTask":
      return { result: await handler.get(parseParams(taskRequest, params), context) };
    case "ListTasks":
      return { result: await handler.list(parseParams(listRequest, params), context) };
    case "CancelTask":
      return { result: await handler.cancel(parseParams(taskRequest, params), context) };
    default:
      throw new TeamError("method_not_found", `There is no method ${method.slice(0, 100)}.`, {
        hint: "Use SendMessage, SendStreamingMessage, GetTask, ListTasks, CancelTask or SubscribeToTask.",
      });
  }
}
