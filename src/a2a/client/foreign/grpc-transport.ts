/** Only loaded for a peer that is reached over gRPC, whose packages are optional. */

import { checkServerIdentity, createSecureContext } from "node:tls";
import { AgentCard, Artifact, Message, SendMessageRequest, StreamResponse, Task, TaskState } from "@a2a-js/sdk";
import { GrpcTransportFactory } from "@a2a-js/sdk/client/grpc";
import { LegacyGrpcTransport } from "@a2a-js/sdk/compat/v0_3/client/grpc";
import { type ChannelCredentials, type Client, credentials, status } from "@grpc/grpc-js";
import { isObject } from "../../../core/json.ts";
import { bareHost, bracketedHost } from "../../../core/urls/hosts.ts";
import { IdleTimeout, tooLarge } from "../failures.ts";
import { type OriginAccess, serverNameOf, type TlsOptions } from "../http.ts";
import { refusal } from "../json-rpc-binding.ts";
import type { Exchange, Operation, Target, Transport } from "../transport.ts";

interface Options extends Target {
  maxBytes: number;
  accessTo(url: URL, exchange: Exchange): Promise<OriginAccess>;
}

type SdkTransport = Awaited<ReturnType<GrpcTransportFactory["create"]>>;
type CallOptions = { signal: AbortSignal; serviceParameters: Record<string, string> };

const UNDER_WAY: unknown[] = [TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING];

/** Each gRPC status as an HTTP status and a JSON-RPC code, for an error that gives no A2A reason. */
const STATUSES = new Map<unknown, [number, number]>([
  [status.NOT_FOUND, [200, -32001]],
  [status.INVALID_ARGUMENT, [200, -32602]],
  [status.FAILED_PRECONDITION, [200, -32004]],
  [status.UNIMPLEMENTED, [200, -32601]],
  [status.UNAUTHENTICATED, [401, 0]],
  [status.PERMISSION_DENIED, [403, 0]],
  [status.RESOURCE_EXHAUSTED, [429, 0]],
]);

export function grpcTransport(options: Options): Transport<unknown> {
  const { peer, url, maxBytes, tenant = "" } = options;
  return async (operation, exchange, onResult) => {
    const access = await options.accessTo(url, exchange);
    const { sdk, client } = await open(options, access);
    const silent = new AbortController();
    const timer = setTimeout(() => exchange.mayIdle || silent.abort(), exchange.silenceMs);
    const { traceparent } = exchange;
    const serviceParameters = { ...access.credentials, ...options.headers, ...(traceparent && { traceparent }) };
    const signal = AbortSignal.any([exchange.signal, silent.signal]);
    let bytes = 0;
    try {
      for await (const result of results(sdk, operation, tenant, { signal, serviceParameters })) {
        timer.refresh();
        bytes += JSON.stringify(result).length;
        if (bytes > maxBytes) throw tooLarge(peer, maxBytes);
        if (onResult(result)) return;
      }
    } catch (error) {
      throw silent.signal.aborted ? new IdleTimeout(exchange.silenceMs) : failureOf(error, options);
    } finally {
      clearTimeout(timer);
      client.close();
    }
  };
}

/** Channels to one address share their connection, so one for each request costs little and leaves nothing open. */
async function open(
  { url, legacy, maxBytes }: Options,
  { tls, address }: OriginAccess,
): Promise<{ sdk: SdkTransport; client: Client }> {
  const secure = url.protocol === "https:";
  const host = address === undefined ? url.hostname : bracketedHost(address);
  const endpoint = `${host}:${url.port || (secure ? 443 : 80)}`;
  const sdk = legacy
    ? new LegacyGrpcTransport({ endpoint })
    : await new GrpcTransportFactory().create(endpoint, undefined as never);
  // The SDK takes no channel options, and gRPC's own limit of 4 MB would refuse an ordinary file.
  const inside = sdk as unknown as { grpcClient: Client };
  inside.grpcClient.close();
  inside.grpcClient = new (inside.grpcClient.constructor as typeof Client)(
    endpoint,
    secure ? secureCredentials(url, tls) : credentials.createInsecure(),
    {
      "grpc.max_receive_message_length": maxBytes,
      "grpc.default_authority": url.host,
      // gRPC always sends a server name, and Node refuses an IP address as one.
      ...(secure && { "grpc.ssl_target_name_override": serverNameOf(url) || "unnamed.invalid" }),
    },
  );
  return { sdk, client: inside.grpcClient };
}

/** The certificate must name the URL's own host, whatever server name was sent. */
function secureCredentials(url: URL, tls: TlsOptions | undefined): ChannelCredentials {
  return credentials.createFromSecureContext(createSecureContext(tls), {
    checkServerIdentity: (_sent, certificate) => checkServerIdentity(bareHost(url.hostname), certificate),
  });
}

async function* results(
  sdk: SdkTransport,
  { method, params }: Operation,
  tenant: string,
  options: CallOptions,
): AsyncGenerator<unknown> {
  let events: AsyncIterable<StreamResponse> | [] = [];
  if (method === "GetExtendedAgentCard") yield AgentCard.toJSON(await sdk.getExtendedAgentCard({ tenant }, options));
  else if (!("message" in params)) {
    const request = { ...params, tenant, metadata: undefined };
    if (method === "SubscribeToTask") events = sdk.resubscribeTask(request, options);
    else if (method === "GetTask") yield Task.toJSON(await sdk.getTask(request, options));
    else yield Task.toJSON(await sdk.cancelTask(request, options));
  } else {
    // A protobuf Struct has no way to say `undefined`, which JSON leaves out.
    const request = SendMessageRequest.fromJSON(JSON.parse(JSON.stringify({ ...params, tenant })));
    if (method === "SendStreamingMessage") events = sdk.sendMessageStream(request, options);
    else {
      const result = await sdk.sendMessage(request, options);
      yield "messageId" in result ? Message.toJSON(result) : Task.toJSON(result);
    }
  }
  for await (const event of events) {
    const { payload } = event;
    if (sdk instanceof LegacyGrpcTransport && payload) {
      // The SDK's 0.3 client loses `append`, so the artifacts are taken whole from the task once the work stops.
      if (payload.$case === "artifactUpdate") continue;
      if (payload.$case === "statusUpdate" && !UNDER_WAY.includes(payload.value.status?.state)) {
        const { artifacts } = await sdk.getTask({ id: payload.value.taskId, tenant }, options);
        for (const artifact of artifacts) yield { artifactUpdate: { artifact: Artifact.toJSON(artifact) } };
      }
    }
    yield StreamResponse.toJSON(event);
  }
}

function failureOf(error: unknown, { peer, maxBytes }: Options): unknown {
  if (!isObject(error) || !("status" in error)) return error;
  const said = String(error.message);
  if (/larger than max/.test(said)) return tooLarge(peer, maxBytes);
  if (error.status === status.UNAVAILABLE || error.status === status.CANCELLED) {
    const otherwise = /certificate/i.test(said) ? "CERT_REJECTED" : "gRPC UNAVAILABLE";
    const code = /\bE(CONNREFUSED|NOTFOUND|HOSTUNREACH)\b/.exec(said)?.[0] ?? otherwise;
    return Object.assign(new Error(code), { code });
  }
  const [http, code] = STATUSES.get(error.status) ?? [200, 0];
  return refusal(peer, http, code, error.message, [{ metadata: error.metadata }]);
}
