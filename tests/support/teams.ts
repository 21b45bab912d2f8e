import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import type { Agent, AgentDefinition } from "../../src/index.ts";
import { type TestTeam, type TestTeamOptions, testTeam } from "../../src/testing.ts";

/** A temporary folder with these files, removed when the test ends. An object is written as YAML. */
export function folder(files: Record<string, string | Uint8Array | object> = {}): string {
  const dir = mkdtempSync(join(tmpdir(), "a2a-test-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(
      join(dir, name),
      typeof content === "string" || content instanceof Uint8Array ? content : stringify(content),
    );
  }
  return dir;
}

export function teamFile(agents: Record<string, object>, settings: object = {}): object {
  return { version: 1, name: "test", ...settings, agents };
}

type Member = Agent | ({ code?: Agent | AgentDefinition } & Record<string, unknown>);

/** An in-process team that stops when the test ends. A member is a function, or settings with an optional `code`. */
export async function team(
  members: Record<string, Member>,
  settings: object = {},
  options: TestTeamOptions & { files?: Parameters<typeof folder>[0] } = {},
): Promise<TestTeam> {
  const agents: Record<string, object> = {};
  const functions: Record<string, Agent | AgentDefinition> = {};
  for (const [name, member] of Object.entries(members)) {
    const { code, ...rest } = typeof member === "function" ? { code: member } : member;
    agents[name] = code ? { run: "./unused.js", ...rest } : rest;
    if (code) functions[name] = code;
  }
  const dir = folder({ ...options.files, "team.yaml": teamFile(agents, settings) });
  const running = await testTeam(join(dir, "team.yaml"), functions, options);
  onTestFinished(() => running.stop());
  return running;
}

async function isFree(port: number): Promise<boolean> {
  const server = createServer().listen(port, "127.0.0.1");
  const free = await once(server, "listening").then(
    () => true,
    () => false,
  );
  if (free) await once(server.close(), "close");
  return free;
}

/** The first of `count` free ports in a row, below the range that the system hands out. */
export async function freePorts(count = 8): Promise<number> {
  for (;;) {
    const first = 10_000 + Math.floor(Math.random() * 22_000);
    const ports = Array.from({ length: count }, (_, index) => first + index);
    if ((await Promise.all(ports.map(isFree))).every(Boolean)) return first;
  }
}

/** One JSON-RPC request, with its HTTP status. */
export async function rpc(
  url: string,
  method: string,
  params: unknown,
  headers: Record<string, string> = {},
): Promise<any> {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", "a2a-version": "1.0", ...headers },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
  });
  return { status: response.status, ...((await response.json()) as object) };
}

export function userMessage(text: string, rest: object = {}): object {
  return { messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [{ text }], ...rest };
}

/** What `a2a-team retry` sends. */
export async function retry({ url }: TestTeam, run: string, text = "go") {
  const { result, error } = await rpc(url(), "SendMessage", {
    message: userMessage(text, { metadata: { "urn:a2a-team:v1": { retryOf: run } } }),
  });
  const task = result?.task;
  return {
    run: task?.id,
    text: task?.artifacts?.[0]?.parts[0].text,
    refusal: error?.message,
    ...task?.metadata["urn:a2a-team:v1"],
  };
}
