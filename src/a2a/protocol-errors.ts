/** Our error codes as A2A says them, and back. */

import { TeamError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";

interface ProtocolError {
  rpc: number;
  http: number;
  /** The `reason` of the google.rpc.ErrorInfo detail. */
  reason: string;
}

const INVALID_PARAMS: ProtocolError = { rpc: -32602, http: 400, reason: "INVALID_PARAMS" };
const UNSUPPORTED: ProtocolError = { rpc: -32004, http: 400, reason: "UNSUPPORTED_OPERATION" };
const INTERNAL: ProtocolError = { rpc: -32603, http: 500, reason: "INTERNAL_ERROR" };

/** Our own JSON-RPC codes are negated HTTP statuses, which lie outside the range that JSON-RPC reserves. */
function ours(http: number, reason: string): ProtocolError {
  return { rpc: -http, http, reason };
}

const PROTOCOL_ERRORS: Record<string, ProtocolError> = {
  parse_error: { rpc: -32700, http: 400, reason: "PARSE_ERROR" },
  invalid_request: { rpc: -32600, http: 400, reason: "INVALID_REQUEST" },
  method_not_found: { rpc: -32601, http: 404, reason: "METHOD_NOT_FOUND" },
  invalid_params: INVALID_PARAMS,
  skill_unknown: INVALID_PARAMS,
  skill_input_invalid: INVALID_PARAMS,
  address_not_allowed: INVALID_PARAMS,
  limit_exceeded: INVALID_PARAMS,
  task_not_found: { rpc: -32001, http: 404, reason: "TASK_NOT_FOUND" },
  task_not_cancelable: { rpc: -32002, http: 400, reason: "TASK_NOT_CANCELABLE" },
  unsupported_operation: UNSUPPORTED,
  task_ended: UNSUPPORTED,
  not_waiting: UNSUPPORTED,
  question_closed: UNSUPPORTED,
  version_not_supported: { rpc: -32009, http: 400, reason: "VERSION_NOT_SUPPORTED" },
  unauthenticated: ours(401, "UNAUTHENTICATED"),
  forbidden: ours(403, "PERMISSION_DENIED"),
  request_too_large: ours(413, "REQUEST_TOO_LARGE"),
  rate_limited: ours(429, "RESOURCE_EXHAUSTED"),
  queue_full: ours(429, "RESOURCE_EXHAUSTED"),
  store_unavailable: ours(503, "UNAVAILABLE"),
  unavailable: ours(503, "UNAVAILABLE"),
};

export function protocolErrorOf(error: TeamError): ProtocolError {
  return PROTOCOL_ERRORS[error.code] ?? INTERNAL;
}

export type RpcError = { code: number; message: string; data?: unknown };

export function rpcErrorOf(error: TeamError): RpcError {
  const { rpc, reason } = protocolErrorOf(error);
  const metadata = { code: error.code, hint: error.hint };
  const detail = { "@type": "type.googleapis.com/google.rpc.ErrorInfo", reason, domain: "a2a-protocol.org", metadata };
  return { code: rpc, message: error.message, data: [detail] };
}

/** A peer's JSON-RPC error, with our code if the peer is one of ours. */
export function fromRpcError(peer: string, { code, message, data }: RpcError): TeamError {
  const detail: unknown = Array.isArray(data) ? data[0] : undefined;
  const said = isObject(detail) && isObject(detail.metadata) ? detail.metadata : {};
  const standard = Object.keys(PROTOCOL_ERRORS).find((name) => PROTOCOL_ERRORS[name]?.rpc === code);
  return new TeamError(String(said.code ?? standard ?? "peer_error"), `${peer} refused the request: ${message}`, {
    hint: typeof said.hint === "string" ? said.hint : undefined,
    transient: code === -429 || code === -503,
  });
}
