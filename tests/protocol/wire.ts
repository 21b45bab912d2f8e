import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { createParser } from "eventsource-parser";
import { onTestFinished } from "vitest";
import type { Agent } from "../../src/index.ts";

export const EXTENSION = "urn:a2a-team:v1";

/** Does what the request's text says, and echoes anything else with its data and files. */
export const obliging: Agent = async (task) => {
  const { text, data, files } = task.input;
  if (text === "ask") return `You said ${(await task.ask("Which city?")).text}`;
  if (text === "hang") return new Promise(() => {});
  if (text === "reject") return task.reject("Not for me.");
  if (text === "direct") return { text: "Directly", direct: true };
  if (text === "history") return task.history.map((turn) => turn.input.text).join();
  if (text === "stream") {
    task.artifact("notes", { text: "A note" });
    task.write("one ");
    await task.step("pause", async () => null);
    return task.write("two");
  }
  return { text: `Echo: ${text}`, data, files };
};

export function post(
  url: string,
  body: unknown,
  headers: Record<string, string> = {},
  signal?: AbortSignal,
): Promise<Response> {
  return fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify(body),
    signal,
  });
}

export function call(method: string, params: unknown): object {
  return { jsonrpc: "2.0", id: 1, method, params };
}

/** A JSON-RPC request with no version header, as clients before 1.0 send it. */
export async function oldRpc(url: string, method: string, params: unknown, headers = {}): Promise<any> {
  return (await post(url, call(method, params), headers)).json();
}

/** The events of a stream, without their JSON-RPC envelopes. */
export async function* eventsOf(response: Response): AsyncGenerator<any> {
  const events: any[] = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(JSON.parse(data)) });
  for await (const text of response.body!.pipeThrough(new TextDecoderStream())) {
    parser.feed(text);
    for (const event of events.splice(0)) yield event.result ?? event;
  }
}

export async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const list: T[] = [];
  for await (const item of items) list.push(item);
  return list;
}

export interface Receiver {
  url: string;
  /** Every request, with the status that it got. */
  requests: { path: string; headers: IncomingHttpHeaders; body: any; status: number }[];
  status(body: any): number | Promise<number>;
  /** The bodies that got a 2xx. */
  taken(): any[];
}

export async function receiver(status: Receiver["status"] = () => 200): Promise<Receiver> {
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    const status = await hook.status(body);
    hook.requests.push({ path: request.url!, headers: request.headers, body, status });
    response.writeHead(status, { location: "/elsewhere" }).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const hook: Receiver = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/hook`,
    requests: [],
    status,
    taken: () => hook.requests.filter((request) => request.status < 300).map(({ body }) => body),
  };
  return hook;
}

/** A promise, and the function that settles it. */
export function latch(): [Promise<void>, () => void] {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return [opened, open];
}
