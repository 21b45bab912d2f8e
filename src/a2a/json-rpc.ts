/** The JSON-RPC binding of A2A. */

import { TeamError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import type { Endpoint, RequestContext } from "./handler.ts";
import { isOperation, OPERATIONS, type OperationResult } from "./operations.ts";
import type { Version } from "./version.ts";

export type RpcId = string | number | null;

export interface RpcRequest {
  id: RpcId;
  method: string;
  params: unknown;
}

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

/** With no version, the method's name tells it. */
export async function dispatch(
  endpoint: Endpoint,
  { method, params }: RpcRequest,
  version: Version | undefined,
  context: RequestContext,
): Promise<OperationResult> {
  if (version === "1.0" && isOperation(method)) return OPERATIONS[method](endpoint, params, context);
  const { dispatchOld } = await import("./legacy/dispatch.ts");
  return dispatchOld(endpoint, method, params, version, context);
}
