import { request as httpRequest, type IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { bareHost } from "../../core/urls/hosts.ts";
import { IdleTimeout, tooLarge } from "./failures.ts";
import { ProvingAgent } from "./proving-agent.ts";
import type { Exchange } from "./transport.ts";

export interface TlsOptions {
  ca?: string | undefined;
  cert?: string | undefined;
  key?: string | undefined;
  rejectUnauthorized?: boolean;
}

export interface HttpRequest {
  url: URL;
  method: "GET" | "POST" | "DELETE";
  headers: Record<string, string>;
  body?: string | undefined;
}

/** How one origin is reached. */
export interface OriginAccess {
  credentials: Record<string, string>;
  tls: TlsOptions | undefined;
  /** The very address that was checked, so that a second look-up cannot give another. */
  address?: string;
  /** Without TLS, nothing is sent until the port's holder has proved that it has one of these public keys. */
  portKeys?: readonly string[] | undefined;
}

export type Sender = (request: HttpRequest, exchange: Exchange) => Promise<IncomingMessage>;

const plain = new ProvingAgent({ keepAlive: true });
const plainOnce = new ProvingAgent();

interface SendOptions extends Omit<HttpRequest, "url" | "body">, Partial<Omit<OriginAccess, "credentials">> {
  body?: string | Uint8Array | undefined;
  signal: AbortSignal;
  /** Ends the request when no byte moves for so long. */
  silence?: Pick<Exchange, "silenceMs" | "mayIdle">;
}

/** The name that TLS sends to the server, which is none for an IP address. */
export function serverNameOf(url: URL): string {
  return isIP(bareHost(url.hostname)) ? "" : url.hostname;
}

/** One request on a kept-alive connection. `fetch` takes several times as long, which every hop would pay. */
export async function send(target: string | URL, options: SendOptions): Promise<IncomingMessage> {
  const { method, body, signal, tls, address, portKeys, silence } = options;
  const url = typeof target === "string" ? new URL(target) : target;
  const https = url.protocol === "https:" ? await import("node:https") : undefined;
  const headers = address ? { ...options.headers, host: url.host } : options.headers;
  const pinned = address && { hostname: address, servername: serverNameOf(url) };
  const agent = https?.globalAgent ?? plain;
  // A kept connection that the peer has just closed fails like one that broke after the message had arrived.
  const pool = silence?.mayIdle ? !https && plainOnce : agent;
  const challenge = portKeys && { keys: portKeys, signal };
  const settings = {
    method,
    headers,
    agent: pool,
    timeout: silence?.silenceMs,
    ...(https ? tls : { challenge }),
    ...pinned,
  };
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    let response: IncomingMessage | undefined;
    const request = (https?.request ?? httpRequest)(url, settings, (received) => {
      response = received;
      resolve(received);
    });
    // Node's own `signal` would put an error on a socket whose answer has just ended, where nothing listens for it.
    const onAbort = (): unknown =>
      response ? response.destroy() : request.destroy(new Error("it was aborted", { cause: signal.reason }));
    signal.addEventListener("abort", onAbort, { once: true });
    request.once("close", () => signal.removeEventListener("abort", onAbort));
    request.on("error", reject).end(body);
    if (!silence) return;
    const onSilence = (): void => {
      if (silence.mayIdle) return;
      (response ?? request).destroy(new IdleTimeout(silence.silenceMs));
      // Idle connections may lead to the same frozen process.
      for (const idle of Object.values(agent.freeSockets).flat()) idle?.destroy();
    };
    // The request's own event comes only once, and a request that is allowed to idle may fall silent again later.
    request.once("socket", (socket) => {
      socket.on("timeout", onSilence);
      request.once("close", () => socket.off("timeout", onSilence));
    });
  });
}

export function sendToPeer(
  { url, method, headers: own, body }: HttpRequest,
  exchange: Exchange,
  { credentials, ...access }: OriginAccess,
): Promise<IncomingMessage> {
  const { signal, traceparent } = exchange;
  const headers = { ...credentials, ...own, ...(traceparent && { traceparent }) };
  return send(url, { method, headers, body, signal, ...access, silence: exchange });
}

/** For an answer from one of our own processes, whose size needs no bound. */
export async function readText(response: IncomingMessage): Promise<string> {
  let text = "";
  for await (const chunk of response.setEncoding("utf8")) text += chunk;
  return text;
}

/** The body as it arrives. Leaving early closes the connection. */
export async function readChunks(
  response: IncomingMessage,
  { peer, maxBytes }: { peer: string; maxBytes: number },
  /** Returns true to stop reading. */
  onChunk: (text: string) => boolean,
): Promise<void> {
  const decoder = new TextDecoder();
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw tooLarge(peer, maxBytes);
    // A response that has fully arrived is read to its end, which keeps its connection for the next call.
    if (onChunk(decoder.decode(chunk, { stream: true })) && !response.complete) return;
  }
}

/** Undefined if the body is not JSON. */
export async function readJson(response: IncomingMessage, bound: Parameters<typeof readChunks>[1]): Promise<unknown> {
  let text = "";
  await readChunks(response, bound, (chunk) => {
    text += chunk;
    return false;
  });
  return parseJson(text);
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
