/** Our error codes as A2A says them, and back. */

import { TeamError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";

interface ProtocolError {
  rpc: number;
  http: number;
  /** The name of the gRPC status, which REST gives too. */
  status: GrpcStatus;
  /** The `reason` of the google.rpc.ErrorInfo detail. */
  reason: string;
}

/** The HTTP status that goes with each gRPC status. */
const HTTP_STATUSES = {
  INVALID_ARGUMENT: 400,
  FAILED_PRECONDITION: 400,
  UNAUTHENTICATED: 401,
  PERMISSION_DENIED: 403,
  NOT_FOUND: 404,
  RESOURCE_EXHAUSTED: 429,
  INTERNAL: 500,
  UNAVAILABLE: 503,
} as const;

type GrpcStatus = keyof typeof HTTP_STATUSES;

function standard(rpc: number, status: GrpcStatus, reason: string): ProtocolError {
  return { rpc, http: HTTP_STATUSES[status], status, reason };
}

/** Our own JSON-RPC codes are negated HTTP statuses, which lie outside the range that JSON-RPC reserves. */
function ours(status: GrpcStatus, http: number = HTTP_STATUSES[status], reason: string = status): ProtocolError {
  return { rpc: -http, http, status, reason };
}

const INVALID_PARAMS = standard(-32602, "INVALID_ARGUMENT", "INVALID_PARAMS");
const UNSUPPORTED = standard(-32004, "FAILED_PRECONDITION", "UNSUPPORTED_OPERATION");
const NOT_FOUND = standard(-32001, "NOT_FOUND", "TASK_NOT_FOUND");
const INTERNAL = standard(-32603, "INTERNAL", "INTERNAL_ERROR");

const PROTOCOL_ERRORS: Record<string, ProtocolError> = {
  parse_error: standard(-32700, "INVALID_ARGUMENT", "PARSE_ERROR"),
  invalid_request: standard(-32600, "INVALID_ARGUMENT", "INVALID_REQUEST"),
  method_not_found: standard(-32601, "NOT_FOUND", "METHOD_NOT_FOUND"),
  invalid_params: INVALID_PARAMS,
  skill_unknown: INVALID_PARAMS,
  skill_input_invalid: INVALID_PARAMS,
  address_not_allowed: INVALID_PARAMS,
  limit_exceeded: INVALID_PARAMS,
  event_invalid: INVALID_PARAMS,
  event_name_invalid: INVALID_PARAMS,
  task_not_found: NOT_FOUND,
  webhook_not_found: NOT_FOUND,
  task_not_cancelable: standard(-32002, "FAILED_PRECONDITION", "TASK_NOT_CANCELABLE"),
  unsupported_operation: UNSUPPORTED,
  task_ended: UNSUPPORTED,
  not_waiting: UNSUPPORTED,
  question_closed: UNSUPPORTED,
  already_retried: UNSUPPORTED,
  content_type_not_supported: standard(-32005, "INVALID_ARGUMENT", "CONTENT_TYPE_NOT_SUPPORTED"),
  version_not_supported: standard(-32009, "FAILED_PRECONDITION", "VERSION_NOT_SUPPORTED"),
  unauthenticated: ours("UNAUTHENTICATED"),
  forbidden: ours("PERMISSION_DENIED"),
  own_approval: ours("PERMISSION_DENIED"),
  approval_not_found: ours("NOT_FOUND"),
  run_not_found: ours("NOT_FOUND"),
  approval_closed: ours("FAILED_PRECONDITION", 409),
  request_too_large: ours("RESOURCE_EXHAUSTED", 413, "REQUEST_TOO_LARGE"),
  rate_limited: ours("RESOURCE_EXHAUSTED"),
  queue_full: ours("RESOURCE_EXHAUSTED"),
  quota_exceeded: ours("RESOURCE_EXHAUSTED"),
  events_full: ours("RESOURCE_EXHAUSTED"),
  store_unavailable: ours("UNAVAILABLE"),
  unavailable: ours("UNAVAILABLE"),
};

export function protocolErrorOf(error: TeamError): ProtocolError {
  return PROTOCOL_ERRORS[error.code] ?? INTERNAL;
}

export type RpcError = { code: number; message: string; data?: unknown };

/** Before 1.0, clients take `data` for an object. */
export function rpcErrorOf(error: TeamError, old = false): RpcError {
  const { rpc, reason } = protocolErrorOf(error);
  const metadata = { code: error.code, hint: error.hint };
  const detail = { "@type": "type.googleapis.com/google.rpc.ErrorInfo", reason, domain: "a2a-protocol.org", metadata };
  return { code: rpc, message: error.message, data: old ? detail : [detail] };
}

/** A google.rpc.Status, as the REST binding of 1.0 has it. */
export function restErrorOf(error: TeamError): object {
  const { http, status } = protocolErrorOf(error);
  return { error: { code: http, status, message: error.message, details: rpcErrorOf(error).data } };
}

/** A peer's JSON-RPC error, with our code if the peer is one of ours. */
export function fromRpcError(peer: string, { code, message, data }: RpcError): TeamError {
  const detail: unknown = Array.isArray(data) ? data[0] : undefined;
  const said = isObject(detail) && isObject(detail.metadata) ? detail.metadata : {};
  const known = Object.keys(PROTOCOL_ERRORS).find((name) => PROTOCOL_ERRORS[name]?.rpc === code);
  return new TeamError<string>(String(said.code ?? known ?? "peer_error"), `${peer} refused the request: ${message}`, {
    hint: typeof said.hint === "string" ? said.hint : undefined,
    transient: (code === -429 && said.code !== "quota_exceeded") || code === -503,
  });
}
