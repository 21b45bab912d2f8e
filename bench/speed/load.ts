/** Requests to a subject. Every answer is checked. */

import { randomUUID } from "node:crypto";
import { Client, type Dispatcher } from "undici";

type Headers = Record<string, string>;

export function connection(port: number): Client {
  return new Client(`http://127.0.0.1:${port}`, { bodyTimeout: 0 });
}

function options(method: string, params: object, headers: Headers): Dispatcher.RequestOptions {
  return {
    path: "/",
    method: "POST",
    headers: { "content-type": "application/json", "a2a-version": "1.0", ...headers },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
  };
}

function message(text: string): object {
  return { message: { messageId: randomUUID(), role: "ROLE_USER", parts: [{ text }] } };
}

/** A response's text, through undici's lowest interface, since the load shares its machine with the subject. */
export function fetchText(client: Client, request: Dispatcher.RequestOptions): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    client.dispatch(request, {
      onRequestStart() {},
      onResponseData: (_controller, chunk) => void chunks.push(chunk),
      onResponseError: (_controller, error) => reject(error),
      onResponseEnd: () => resolve(Buffer.concat(chunks).toString()),
    });
  });
}

export async function call(client: Client, method: string, params: object, headers: Headers = {}): Promise<any> {
  const { result, error } = JSON.parse(await fetchText(client, options(method, params, headers)));
  if (!result) throw new Error(JSON.stringify(error));
  return result;
}

/** One blocking send. Resolves with the task's id. */
export async function echo(client: Client, headers: Headers = {}): Promise<string> {
  const text = `hello ${Math.random()}`;
  const { task } = await call(client, "SendMessage", message(text), headers);
  const isRight = task.status.state === "TASK_STATE_COMPLETED" && task.artifacts[0].parts[0].text === text;
  if (!isRight) throw new Error(`Wrong answer: ${JSON.stringify(task)}`);
  return task.id;
}

/** Sends until the time or the count is up. Resolves with tasks a second. */
export async function flood(
  port: number,
  {
    connections = 32,
    ms = Infinity,
    tasks = Infinity,
    headers = {} as Headers,
    ask = echo as (client: Client, headers: Headers) => Promise<unknown>,
  },
): Promise<number> {
  const began = performance.now();
  let sent = 0;
  await Promise.all(
    Array.from({ length: connections }, async () => {
      const client = connection(port);
      for (; sent < tasks && performance.now() - began < ms; ) {
        sent += 1;
        await ask(client, headers);
      }
      await client.close();
    }),
  );
  return (sent * 1000) / (performance.now() - began);
}

/** The events of one streamed send, as they arrive. */
export async function* stream(client: Client, text: string): AsyncGenerator<any> {
  const { body } = await client.request(options("SendStreamingMessage", message(text), {}));
  let pending = "";
  for await (const chunk of body.setEncoding("utf8")) {
    const lines = (pending + chunk).split("\n");
    pending = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data:")) yield JSON.parse(line.slice(5)).result;
  }
}

/** Streams so many chunks, and checks that each arrived once. */
export async function streamChunks(port: number, count: number): Promise<void> {
  const client = connection(port);
  let text = "";
  for await (const event of stream(client, `chunks ${count}`))
    text += event.artifactUpdate?.artifact.parts[0].text ?? "";
  await client.close();
  if (text !== "token ".repeat(count)) throw new Error(`Wrong stream of ${text.length} characters`);
}
