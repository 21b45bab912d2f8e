import { loadOptional } from "../../../core/modules/installation.ts";
import { EXTENSION, type StreamResponse } from "../../../core/task/wire.ts";
import { OLD_METHODS, writeSendParams } from "../../legacy/params.ts";
import { httpTransport } from "../http-transport.ts";
import { jsonRpcBinding } from "../json-rpc-binding.ts";
import type { Operation, Transport } from "../transport.ts";
import type { OriginPolicy } from "./origin-policy.ts";
import { readReply } from "./replies.ts";
import { restBinding } from "./rest-binding.ts";
import type { Route } from "./routes.ts";

const MAX_ANSWER_BYTES = 64_000_000;

interface PeerContext {
  peer: string;
  origins: OriginPolicy;
  extended: boolean;
}

function rpcCall({ version, tenant }: Route, { method, params }: Operation): { method: string; params: object } {
  if (version === "1.0") return { method, params: { ...params, tenant } };
  const written = "message" in params ? writeSendParams(params, version) : params;
  return { method: OLD_METHODS[version][method] ?? method, params: written };
}

/** Gives results as the peer wrote them. */
export function rawTransport(route: Route, { peer, origins, extended }: PeerContext): Transport<unknown> {
  const { url, binding, version, tenant } = route;
  const legacy = version !== "1.0";
  const headers = {
    ...(version !== "0.1" && { "a2a-version": version }),
    ...(extended && { [legacy ? "x-a2a-extensions" : "a2a-extensions"]: EXTENSION }),
  };
  const options = { peer, url, headers, legacy, tenant, maxBytes: MAX_ANSWER_BYTES };
  if (binding === "GRPC") {
    return async (...request) => {
      const load = () => import("./grpc-transport.ts");
      const { grpcTransport } = await loadOptional(
        `Calling ${peer} over gRPC`,
        "@grpc/grpc-js @bufbuild/protobuf",
        load,
      );
      return grpcTransport({ ...options, accessTo: origins.accessTo.bind(origins) })(...request);
    };
  }
  const bound =
    binding === "JSONRPC"
      ? jsonRpcBinding({ ...options, translate: (operation) => rpcCall(route, operation) })
      : restBinding(options);
  return httpTransport(bound, { ...options, send: origins.send.bind(origins) });
}

/** 0.1 has no message ids, and one made from the content would make two questions in the same words one. */
function withoutMessageId(update: StreamResponse): StreamResponse {
  const status =
    "task" in update ? update.task.status : "statusUpdate" in update ? update.statusUpdate.status : undefined;
  if (status?.message) status.message.messageId = "";
  return update;
}

/** Speaks 1.0 to its user, and the route's version and binding to the peer. */
export function transportFor(route: Route, context: PeerContext): Transport {
  const { binding, version } = route;
  const transport = rawTransport(route, context);
  // The SDK's gRPC client gives 1.0 objects for either version.
  const shape = binding === "GRPC" ? "1.0" : binding === "HTTP+JSON" && version === "0.3" ? "0.3-rest" : version;
  return (operation, exchange, onUpdate) =>
    transport(operation, exchange, (json) => {
      const update = readReply(context.peer, json, shape, context.extended);
      return onUpdate(version === "0.1" ? withoutMessageId(update) : update);
    });
}
