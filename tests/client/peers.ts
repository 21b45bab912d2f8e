import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";
import { connect } from "../../src/a2a/client/connect.ts";
import type { ConnectionSettings } from "../../src/a2a/client/connection.ts";
import { type RunResult, resultOf } from "../../src/core/task/result.ts";
import { request } from "../../src/team/client/client.ts";

export interface Heard {
  verb: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: any;
  /** The JSON-RPC method. */
  method: string;
  at: number;
  response: ServerResponse;
  json(body: unknown, status?: number, headers?: object): void;
  result(result: unknown): void;
  error(code: number, message: string): void;
  /** Sends events, and leaves the stream open. */
  events(...results: unknown[]): ServerResponse;
}

export interface Server {
  url: string;
  heard: Heard[];
}

export async function server(handle: (heard: Heard, self: Server) => unknown, host = "127.0.0.1"): Promise<Server> {
  const self: Server = { url: "", heard: [] };
  const http = createServer(async (incoming, response) => {
    let text = "";
    for await (const chunk of incoming.setEncoding("utf8")) text += chunk;
    const body = text ? JSON.parse(text) : undefined;
    const heard: Heard = {
      ...{ verb: incoming.method ?? "", path: incoming.url ?? "", headers: incoming.headers, body, response },
      method: body?.method ?? "",
      at: performance.now(),
      json: (json, status = 200, headers = {}) =>
        void response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(json)),
      result: (result) => heard.json({ jsonrpc: "2.0", id: body.id, result }),
      error: (code, message) => heard.json({ jsonrpc: "2.0", id: body.id, error: { code, message } }),
      events(...results) {
        if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
        for (const result of results)
          response.write(`data: ${JSON.stringify({ jsonrpc: "2.0", id: body.id, result })}\n\n`);
        return response;
      },
    };
    self.heard.push(heard);
    await handle(heard, self);
  });
  onTestFinished(() => http.close().closeAllConnections());
  await once(http.listen(0, host), "listening");
  self.url = `http://${host}:${(http.address() as AddressInfo).port}`;
  return self;
}

export function card(url: string, capabilities: object = { streaming: true }): object {
  const supportedInterfaces = [{ url, protocolBinding: "JSONRPC", protocolVersion: "1.0" }];
  return { name: "peer", description: "A peer", supportedInterfaces, capabilities, skills: [] };
}

/** A 1.0 JSON-RPC agent that does what `handle` says. `calls` leaves out the requests for its card. */
export async function peer(
  handle: (heard: Heard, count: number) => unknown,
  capabilities?: object,
): Promise<{ url: string; calls: Heard[] }> {
  const calls: Heard[] = [];
  const { url } = await server((heard, self) =>
    heard.verb === "GET" ? heard.json(card(self.url, capabilities)) : handle(heard, calls.push(heard)),
  );
  return { url, calls };
}

export function said(text: string, rest: object = {}): object {
  return { messageId: crypto.randomUUID(), role: "ROLE_AGENT", parts: [{ text }], ...rest };
}

export function task(state: string, text?: string, rest: object = {}): object {
  const artifacts = text === undefined ? undefined : [{ artifactId: "a", parts: [{ text }] }];
  return { id: "t", contextId: "c", status: { state: `TASK_STATE_${state}` }, artifacts, ...rest };
}

export function status(state: string, message?: object, taskId = "t"): object {
  return { statusUpdate: { taskId, contextId: "c", status: { state: `TASK_STATE_${state}`, message } } };
}

export function chunk(text: string, append?: boolean): object {
  return { artifactUpdate: { taskId: "t", contextId: "c", artifact: { artifactId: "a", parts: [{ text }] }, append } };
}

export function connection(url: string, settings: Partial<ConnectionSettings> = {}): ReturnType<typeof connect> {
  return connect({ name: "partner", url, member: false, headers: async () => ({}), ...settings });
}

export async function ask(url: string, settings: Partial<ConnectionSettings> = {}): Promise<RunResult> {
  return resultOf(await request(connection(url, settings), { content: { text: "hello" } }));
}
