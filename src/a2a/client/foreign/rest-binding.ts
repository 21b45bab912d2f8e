import { isObject } from "../../../core/json.ts";
import { writeSendParams } from "../../legacy/params.ts";
import type { Binding } from "../http-transport.ts";
import { refusal } from "../json-rpc-binding.ts";
import type { Operation, Target } from "../transport.ts";

const RPC_CODES = new Map<unknown, number>([
  ["TASK_NOT_FOUND", -32001],
  ["TASK_NOT_CANCELABLE", -32002],
  ["UNSUPPORTED_OPERATION", -32004],
  ["VERSION_NOT_SUPPORTED", -32009],
  ["INVALID_PARAMS", -32602],
]);

function pathOf({ method, params }: Operation, legacy = false): string {
  if (method === "GetExtendedAgentCard") return legacy ? "card" : "extendedAgentCard";
  if ("message" in params) return method === "SendMessage" ? "message:send" : "message:stream";
  const action = method === "GetTask" ? "" : method === "CancelTask" ? ":cancel" : ":subscribe";
  return `tasks/${encodeURIComponent(params.id ?? "")}${action}`;
}

export function restBinding({ peer, url: base, headers, legacy, tenant }: Target): Binding {
  const prefix = legacy ? "/v1" : tenant ? `/${encodeURIComponent(tenant)}` : "";
  return (operation) => {
    const { method, params } = operation;
    const url = new URL(base);
    url.pathname = `${base.pathname.replace(/\/+$/, "")}${prefix}/${pathOf(operation, legacy)}`;
    const reads = method.startsWith("Get") || (legacy && method === "SubscribeToTask");
    const body = !("message" in params) ? {} : legacy ? writeSendParams(params, "0.3-rest") : params;
    return {
      url,
      method: reads ? "GET" : "POST",
      headers: reads ? { ...headers } : { ...headers, "content-type": "application/json" },
      body: reads ? undefined : JSON.stringify(body),
      unwrap(json, status) {
        if (!isObject(json)) return undefined;
        // 0.3 has no envelope for errors, and a stream's error comes under HTTP 200.
        const error = isObject(json.error) ? json.error : json;
        if (typeof error.message !== "string") return status < 300 ? json : undefined;
        const details = Array.isArray(error.details) ? error.details.filter(isObject) : [];
        const stated = Number(error.code) < 0 ? Number(error.code) : undefined;
        const implied = status === 404 && "id" in params ? -32001 : status === 409 ? -32002 : 0;
        const code = RPC_CODES.get(details.find(({ reason }) => reason)?.reason) ?? stated ?? implied;
        throw refusal(peer, status === 400 ? 200 : status, code, error.message, details);
      },
    };
  };
}
