import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { userMessage } from "../support/teams.ts";

/** A server of the test's own on loopback. */
export async function serve(listener: http.RequestListener, tls?: https.ServerOptions): Promise<string> {
  const server = tls ? https.createServer(tls, listener) : http.createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http${tls ? "s" : ""}://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export function envelope(method: string, params: unknown): string {
  return JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
}

/** Unlike fetch, this can set Host and present a certificate. The default body sends "hello". */
export async function post(
  url: string,
  options: https.RequestOptions = {},
  body = envelope("SendMessage", { message: userMessage("hello") }),
) {
  const headers = { "content-type": "application/json", "a2a-version": "1.0", ...options.headers };
  const request = (url.startsWith("https") ? https : http).request(url, {
    method: "POST",
    agent: false,
    ...options,
    headers,
  });
  const [response] = await once(request.end(body), "response");
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

export function bearer(token: string) {
  return { authorization: `Bearer ${token}` };
}
