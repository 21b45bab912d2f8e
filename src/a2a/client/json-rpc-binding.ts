import { TeamError } from "../../core/errors.ts";
import { isObject } from "../../core/json.ts";
import { fromRpcError } from "../protocol-errors.ts";
import { httpFailure, isBusy, protocolViolation, quoted } from "./failures.ts";
import type { Binding } from "./http-transport.ts";
import type { Operation, Target } from "./transport.ts";

interface Options extends Target {
  /** The operation as the peer's version says it. */
  translate?(operation: Operation): { method: string; params: object };
}

let lastId = 0;

export function jsonRpcBinding({ peer, url, headers, translate = (operation) => operation }: Options): Binding {
  return (operation) => {
    lastId += 1;
    const id = lastId;
    return {
      url,
      method: "POST",
      headers: { ...headers, "content-type": "application/json" },
      body: JSON.stringify({ jsonrpc: "2.0", id, ...translate(operation) }),
      unwrap(json, status) {
        if (!isObject(json)) return undefined;
        if (isObject(json.error) && typeof json.error.code === "number") {
          throw refusal(peer, status, json.error.code, json.error.message, json.error.data);
        }
        if (!isObject(json.result)) return undefined;
        if (String(json.id ?? id) !== String(id))
          throw protocolViolation(peer, "answered under the id of another request");
        return json.result;
      },
    };
  };
}

/** A peer's error. Where its code says nothing that we know, the HTTP status may. */
export function refusal(peer: string, status: number, code: number, message: unknown, data: unknown): TeamError {
  const error = fromRpcError(peer, { code, message: quoted(message ?? "it gave no reason"), data: [data].flat() });
  const isVague = status === 401 || status === 403 || status === 429 || error.code === "peer_error";
  const general = status >= 400 && status !== 500 && isVague && code !== -status ? httpFailure(peer, status) : error;
  return new TeamError<string>(quoted(general.code), error.message, {
    hint: error.hint ? quoted(error.hint) : general.hint,
    transient: error.transient || (isBusy(status) && error.code !== "quota_exceeded"),
  });
}
