import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { type Agent, TeamError } from "../src/index.ts";
import { modelServer } from "./support/model-server.ts";
import { folder, rpc, team, userMessage } from "./support/teams.ts";

const forward: Agent = (task) => task.call(task.peers[0]!.name, task.input);

/** Names a step after the request, as the built-in roles do, and another after an error that quotes it. */
const stepping: Agent = async (task) => {
  await task.step(`search ${task.input.text}`, async () => null);
  await task.step("fail", () => Promise.reject(new TeamError(task.input.text, "No."))).catch(() => {});
  return forward(task);
};

async function tracedTeam(tracing: object = {}) {
  const spans: any[] = [];
  const collector = createServer(async (request, response) => {
    const { resourceSpans }: any = await json(request);
    if (request.url === "/v1/traces") spans.push(...resourceSpans[0].scopeSpans[0].spans);
    response.end("{}");
  }).listen(0, "127.0.0.1");
  await once(collector, "listening");
  onTestFinished(() => void collector.close().closeAllConnections());
  const url = `http://127.0.0.1:${(collector.address() as AddressInfo).port}`;
  const { model } = await modelServer(() => "a private answer");
  const members = {
    a: { code: stepping, calls: ["b"] },
    b: { code: forward, calls: ["c"] },
    c: { code: forward, calls: ["d"] },
    d: { role: "assistant" },
  };
  return { spans, ...(await team(members, { model, tracing: { url, ...tracing } })) };
}

test("a three-hop run is one connected trace, with no text in it", async () => {
  const { spans, ask, stop } = await tracedTeam();
  const { run } = await ask("a private question");
  await stop();
  expect(new Set(spans.map((span) => span.traceId))).toEqual(new Set([run.replaceAll("-", "")]));
  const pathTo = (span: any): string[] =>
    span.parentSpanId ? [...pathTo(spans.find(({ spanId }) => spanId === span.parentSpanId)), span.name] : [span.name];
  expect(new Set(spans.map((span) => pathTo(span)[0]))).toEqual(new Set(["invoke_agent a"]));
  const chat = spans.find((span) => span.name === "chat scripted");
  expect(pathTo(chat).join(" > ")).toBe(
    "invoke_agent a > call b > invoke_agent b > call c > invoke_agent c > call d > invoke_agent d > chat scripted",
  );
  expect(chat.attributes).toContainEqual({ key: "gen_ai.usage.output_tokens", value: { intValue: 3 } });
  expect(spans.filter((span) => span.name.startsWith("queue"))).toHaveLength(4);
  expect(spans.filter((span) => span.name === "step")).toHaveLength(3);
  expect(JSON.stringify(spans)).not.toContain("private");
});

test("a run joins its caller's trace, and carries text when the file asks", async () => {
  const { spans, url, stop } = await tracedTeam({ content: true, headers: { "x-team": "collector-login" } });
  const [traceId, parentSpanId] = ["1".repeat(32), "2".repeat(16)];
  await rpc(
    url(),
    "SendMessage",
    { message: userMessage("a private question, collector-login") },
    { traceparent: `00-${traceId}-${parentSpanId}-01` },
  );
  await stop();
  expect(new Set(spans.map((span) => span.traceId))).toEqual(new Set([traceId]));
  expect(spans.find((span) => span.name === "invoke_agent a")).toMatchObject({ parentSpanId });
  expect(JSON.stringify(spans)).toContain("a private answer");
  expect(spans.map((span) => span.name)).toContain('step "search a private question, [secret]"');
  expect(JSON.stringify(spans)).not.toContain("collector-login");
});

test("/metrics counts tasks and model calls, for the holder of its token alone", async () => {
  const { model } = await modelServer(() => "one two");
  const { ask, url } = await team({ solo: { role: "assistant" } }, { model, metrics: { token: "metrics-token" } });
  await ask("hi");
  expect((await fetch(`${url()}/metrics`)).status).toBe(401);
  const text = await (await fetch(`${url()}/metrics`, { headers: { authorization: "Bearer metrics-token" } })).text();
  expect(text).toContain('a2a_team_tasks_total{agent="solo",state="completed"} 1\n');
  expect(text).toContain('a2a_team_task_duration_seconds_bucket{agent="solo",le="+Inf"} 1\n');
  expect(text).toContain('a2a_team_model_tokens_total{agent="solo",model="openai/scripted",type="output"} 2\n');
});

test("a worker's log line is JSON with the id of the run", async () => {
  const stateDir = folder();
  const worker: Agent = () => Promise.reject(new Error("boom"));
  const { ask } = await team({ lead: { code: forward, calls: ["worker"] }, worker }, {}, { stateDir });
  const { run } = await ask("go");
  const line = JSON.parse(readFileSync(join(stateDir, "agents/worker/agent.log"), "utf8"));
  expect(line).toMatchObject({ level: "error", agent: "worker", run, error: expect.stringContaining("boom") });
});
