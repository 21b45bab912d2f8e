/** Each door's throughput beside A2A's, whole and streamed, and what a door costs before and at its first request. */

import { randomUUID } from "node:crypto";
import type { Client } from "undici";
import { interleaved, ratio, report } from "./figures.ts";
import { connection, fetchText, flood } from "./load.ts";
import { ours } from "./subjects.ts";

const ROUNDS = 5;
const TASKS = 4000;

interface Way {
  path: string;
  headers?: Record<string, string>;
  body(text: string): object;
  /** What an answer has only if its run completed. */
  done: string;
}

const a2a = (method: string): Way => ({
  path: "/",
  headers: { "a2a-version": "1.0" },
  body: (text) => ({
    jsonrpc: "2.0",
    id: 1,
    method,
    params: { message: { messageId: randomUUID(), role: "ROLE_USER", parts: [{ text }] } },
  }),
  done: "TASK_STATE_COMPLETED",
});

const openai = (stream: boolean): Way => ({
  path: "/v1/chat/completions",
  body: (content) => ({ model: "echo", stream, messages: [{ role: "user", content }] }),
  done: '"finish_reason":"stop"',
});

const _meta = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};

const WAYS = {
  A2A: a2a("SendMessage"),
  MCP: {
    path: "/mcp",
    headers: { "mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call", "mcp-name": "ask" },
    body: (text) => ({
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name: "ask", arguments: { text }, _meta },
    }),
    done: '"state":"completed"',
  },
  OpenAI: openai(false),
  "A2A, streamed": a2a("SendStreamingMessage"),
  "OpenAI, streamed": openai(true),
  "useChat, streamed": {
    path: "/chat",
    body: (text) => ({
      id: randomUUID(),
      messages: [{ id: randomUUID(), role: "user", parts: [{ type: "text", text }] }],
    }),
    done: '"finishReason":"stop"',
  },
} satisfies Record<string, Way>;

async function askBy({ path, headers, body, done }: Way, client: Client): Promise<void> {
  const text = `hello ${Math.random()}`;
  const request = { path, method: "POST", headers: { "content-type": "application/json", ...headers } };
  const answer = await fetchText(client, { ...request, body: JSON.stringify(body(text)) });
  if (!answer.includes(`"${text}"`) || !answer.includes(done)) throw new Error(`Wrong answer: ${answer}`);
}

/** A door loads at its first request, so that is where its cost shows. */
async function firstRequests(): Promise<void> {
  const times: Record<string, number[]> = {
    "start, no door used": [],
    A2A: [],
    MCP: [],
    OpenAI: [],
    "useChat, streamed": [],
  };
  for (let round = 0; round < ROUNDS; round += 1) {
    const team = await ours();
    const client = connection(team.port);
    for (const [name, values] of Object.entries(times)) {
      const began = performance.now();
      const way = (WAYS as Record<string, Way>)[name];
      if (way) await askBy(way, client);
      values.push(way ? performance.now() - began : team.startMs);
    }
    await client.close();
    await team.stop();
  }
  for (const [name, values] of Object.entries(times))
    report(name in WAYS ? `first request: ${name}` : name, values, "ms");
}

export async function doors(): Promise<void> {
  const team = await ours();
  const cpu = new Map(Object.keys(WAYS).map((name) => [name, [] as number[]]));
  const send = (way: Way): Promise<number> => flood(team.port, { tasks: TASKS, ask: (client) => askBy(way, client) });
  const measures = Object.entries(WAYS).map(([name, way]) => {
    const measure = async (): Promise<number> => {
      const before = team.cpuMs();
      const rate = await send(way);
      cpu.get(name)?.push(((team.cpuMs() - before) * 1000) / TASKS);
      return rate;
    };
    return [name, measure] as const;
  });
  for (const way of Object.values(WAYS)) await send(way);
  const rate = await interleaved(ROUNDS, "tasks/s", Object.fromEntries(measures));
  await team.stop();
  for (const name of Object.keys(WAYS).filter((way) => !way.startsWith("A2A"))) {
    const like = name.endsWith("streamed") ? "A2A, streamed" : "A2A";
    ratio(`${name}, of ${like}`, (rate[name] ?? 0) / (rate[like] ?? 0), "0.8");
  }
  for (const [name, values] of cpu) report(`CPU for a task: ${name}`, values, "µs");
  await firstRequests();
}
