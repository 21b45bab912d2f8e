import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { type Agent, TeamError } from "../src/index.ts";
import { cli } from "./support/cli.ts";
import { localServer } from "./support/local-server.ts";
import { modelServer } from "./support/model-server.ts";
import { folder, rpc, team, teamFile, userMessage } from "./support/teams.ts";

const forward: Agent = (task) => task.call(task.peers[0]!.name, task.input);

/** Names a step after the request, as the built-in roles do, and another after an error that quotes it. */
const stepping: Agent = async (task) => {
  await task.step(`search ${task.input.text}`, async () => null);
  await task.step("fail", () => Promise.reject(new TeamError(task.input.text, "No."))).catch(() => {});
  return forward(task);
};

/** Its collector takes only JSON. */
async function tracedTeam(tracing: object = {}, env: Record<string, string> = {}) {
  const spans: any[] = [];
  const collector = createServer(async (request, response) => {
    if (request.headers["content-type"] !== "application/json") return void response.writeHead(415).end();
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
  return { spans, ...(await team(members, { model, tracing: { url, ...tracing } }, { env })) };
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

test("OTEL_* variables alone send protobuf from an agent's process, which is tried again after a 503", async () => {
  const posts: { path: string; type: string | null; key: string | null; body: Buffer }[] = [];
  const url = await localServer(async (request) => {
    const [type = null, key = null] = ["content-type", "x-key"].map((name) => request.headers.get(name));
    posts.push({ path: new URL(request.url).pathname, type, key, body: Buffer.from(await request.arrayBuffer()) });
    return new Response(null, posts.length === 1 ? { status: 503, headers: { "retry-after": "0" } } : {});
  });
  const dir = folder({
    "own.mjs": "export default () => (process.env.OTEL_EXPORTER_OTLP_HEADERS ?? 'unseen') + ' the collector-key';",
    "team.yaml": teamFile({ own: { run: "own.mjs" } }),
    ".env": "OTEL_EXPORTER_OTLP_HEADERS=x-key=the%20collector-key\nOTEL_RESOURCE_ATTRIBUTES=site=seoul",
  });
  const { run, text } = (await cli(dir, ["ask", "hi", "--json"], { OTEL_EXPORTER_OTLP_ENDPOINT: url })).json;
  expect(text).toBe("unseen [secret]");
  const sent = { path: "/v1/traces", type: "application/x-protobuf", key: "the collector-key" };
  expect(posts).toMatchObject([sent, sent]);
  for (const part of [Buffer.from(run.replaceAll("-", ""), "hex"), "invoke_agent own", "seoul"])
    expect(posts[1]!.body.includes(part)).toBe(true);
});

test("a sampler keeps a run's trace whole or not at all", async () => {
  const env = { OTEL_TRACES_SAMPLER: "parentbased_traceidratio", OTEL_TRACES_SAMPLER_ARG: "0.5" };
  const { spans, ask, stop } = await tracedTeam({}, env);
  await Promise.all(Array.from({ length: 24 }, () => ask("hi")));
  await stop();
  const traces = new Set(spans.map((span) => span.traceId));
  expect(traces.size).toBeGreaterThan(0);
  expect(traces.size).toBeLessThan(24);
  expect(spans.filter((span) => span.name.startsWith("invoke_agent"))).toHaveLength(traces.size * 4);
});

test("headers that the variables give for another collector stay out, and OTEL_SDK_DISABLED sends nothing", async () => {
  const keys: unknown[] = [];
  const url = await localServer((request) => Response.json(keys.push(request.headers.get("x-key"))));
  const other = {
    OTEL_EXPORTER_OTLP_ENDPOINT: await localServer(() => new Response()),
    OTEL_EXPORTER_OTLP_HEADERS: "x-key=other",
  };
  for (const env of [other, { OTEL_SDK_DISABLED: "true" }]) {
    const { ask, stop } = await team({ solo: async () => "done" }, { tracing: { url } }, { env });
    await ask("hi");
    await stop();
  }
  expect(keys).toEqual([null]);
});

test("/metrics gives the totals of all of an agent's processes, also once one has gone", async () => {
  const stateDir = folder();
  const start = () => team({ solo: async () => "done" }, { lease: "2s" }, { stateDir });
  const [one, other] = [await start(), await start()];
  for (const { ask } of [one, other, other]) await ask("hi");
  const scrape = async () => (await fetch(`${one.url()}/metrics`)).text();
  await expect.poll(scrape).toContain('a2a_team_tasks_total{agent="solo",state="completed"} 3\n');
  expect(await scrape()).toContain('a2a_team_processes{agent="solo"} 2\n');
  await other.ask("hi");
  await other.stop();
  const text = await scrape();
  expect(text).toContain('a2a_team_task_duration_seconds_count{agent="solo"} 4\n');
  expect(text).toContain('a2a_team_processes{agent="solo"} 1\n');
  expect(text).toMatch(/resident_memory_bytes\{agent="solo"\} \d{8,}/);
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
