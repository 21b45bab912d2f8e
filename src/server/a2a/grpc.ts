import { once } from "node:events";
import { createServer, type Server as NetServer, type Socket } from "node:net";
import { createServer as createTlsServer } from "node:tls";
import { Server, ServerCredentials, type ServerDuplexStream } from "@grpc/grpc-js";
import type { Endpoint } from "../../a2a/handler.ts";
import { OPERATIONS } from "../../a2a/operations.ts";
import { withFiles } from "../../a2a/outgoing-json.ts";
import { GRPC_METHODS, type GrpcMethod, grpcStatusOf } from "../../a2a/protobuf.ts";
import { unsupportedVersion, versionOf } from "../../a2a/version.ts";
import type { RequestCredentials } from "../../access/clients.ts";
import { unauthenticated } from "../../access/refusal.ts";
import { isFromOwnAccount } from "../../access/socket-owner.ts";
import { serverTls } from "../../access/tls.ts";
import { MAX_BODY_BYTES } from "../http/body.ts";
import { publicError } from "../http/context.ts";
import { checkShape } from "../http/parse-json.ts";
import type { AgentServices } from "../services.ts";
import { HEARTBEAT_MS } from "./event-stream.ts";

type Call = ServerDuplexStream<Buffer, Buffer>;

/** The open connections by their far end, which is all that the library tells of a call's. Two may share one. */
type Connections = Map<string, Set<Socket>>;

function track(connections: Connections, socket: Socket): void {
  const peer = `${socket.remoteAddress}:${socket.remotePort}`;
  const sockets = connections.get(peer) ?? new Set();
  connections.set(peer, sockets.add(socket));
  socket.once("close", () => {
    sockets.delete(socket);
    if (sockets.size === 0) connections.delete(peer);
  });
}

function credentialsOf(call: Call, connections: Connections): RequestCredentials {
  const sockets = [...(connections.get(call.getPeer().replace(/[[\]]/g, "")) ?? [])];
  return {
    // The library shows a certificate only if it has verified it.
    commonName: () => [call.getAuthContext().sslPeerCertificate?.subject?.CN].find((name) => typeof name === "string"),
    header: (name) => (name === "host" ? call.getHost() : call.metadata.get(name)[0]?.toString()),
    isOwnAccount: async () => sockets.length > 0 && (await Promise.all(sockets.map(isFromOwnAccount))).every(Boolean),
    response: {
      get destroyed() {
        return call.destroyed;
      },
      once: (event, listener) => call.once(event, listener),
      destroy: () => call.emit("error", grpcStatusOf(unauthenticated())),
    },
  };
}

async function answer(
  call: Call,
  credentials: RequestCredentials,
  method: GrpcMethod,
  { gate, runtime }: AgentServices,
  endpoint: Endpoint,
): Promise<void> {
  const gone = new AbortController();
  const { signal } = gone;
  call.once("cancelled", () => gone.abort());
  const caller = await gate.admit(credentials);
  const version = versionOf(credentials.header("a2a-version")) ?? "1.0";
  if (version !== "1.0") throw unsupportedVersion(version, "1.0");
  const params = method.decode((await call.iterator({ destroyOnReturn: false }).next()).value);
  checkShape(JSON.stringify(params));
  const outcome = await OPERATIONS[method.operation](endpoint, params, {
    caller,
    traceparent: credentials.header("traceparent"),
    onDisconnect: (listener) => (signal.aborted ? listener() : signal.addEventListener("abort", listener)),
  });
  for await (const batch of "updates" in outcome ? outcome.updates : [[outcome.result]]) {
    for (const json of batch) {
      if (!call.write(method.encode(await withFiles(json, runtime.log.files)))) await once(call, "drain", { signal });
    }
  }
  call.end();
}

function grpcServer(services: AgentServices, endpoint: Endpoint, connections: Connections): Server {
  const server = new Server({
    "grpc.max_receive_message_length": MAX_BODY_BYTES,
    "grpc.keepalive_time_ms": HEARTBEAT_MS,
  });
  const bytes = (given: Buffer): Buffer => given;
  for (const method of GRPC_METHODS) {
    const handle = (call: Call): void => {
      answer(call, credentialsOf(call, connections), method, services, endpoint).catch((error: unknown) => {
        if (!call.cancelled) call.emit("error", grpcStatusOf(publicError(error, services.logger)));
      });
    };
    // All kinds of call look alike on the wire, and only this kind lets the gate refuse before the body is read.
    server.register(method.path, handle, bytes, bytes, "bidi");
  }
  return server;
}

export interface GrpcService {
  /** It has no port yet. */
  server: NetServer;
  /** Tells the clients to connect anew, and resolves once their calls have ended. */
  leave(): Promise<unknown>;
}

/** The port is ours and not the library's, whose own TLS cannot take a client's certificate without demanding one. */
export function grpcService(services: AgentServices, endpoint: Endpoint): GrpcService {
  const { dir, settings } = services.slice;
  const connections: Connections = new Map();
  const server = grpcServer(services, endpoint, connections);
  const injector = server.createConnectionInjector(ServerCredentials.createInsecure());
  const accept = (socket: Socket): void => {
    track(connections, socket);
    injector.injectConnection(socket.setNoDelay());
  };
  const tls = serverTls(dir, settings);
  const listener = tls
    ? createTlsServer({ ...tls, ALPNProtocols: ["h2"], requestCert: !!tls.ca, rejectUnauthorized: false }, accept)
    : createServer(accept);
  services.onStop(() => {
    listener.close();
    server.forceShutdown();
  });
  return { server: listener, leave: () => new Promise((resolve) => server.tryShutdown(resolve)) };
}
