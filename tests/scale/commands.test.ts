import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openStore } from "../../src/store/open.ts";
import { loadTeam } from "../../src/team/load.ts";
import { cli, running as launch } from "../support/cli.ts";
import { folder, freePorts, teamFile } from "../support/teams.ts";
import { noPostgres, servers, uniqueName } from "./backends.ts";

const running = servers();

const HOP = `
import { appendFileSync, existsSync } from "node:fs";
export default async (task) => {
  const [next] = task.peers;
  await task.step("pay", async () => appendFileSync("steps", next ? "front " : "back ") ?? null);
  if (next) return task.call(next.name, task.input);
  if (task.input.text === "ask") return "Hello, " + (await task.ask("Who?")).text;
  await task.step("send", async () => existsSync("fixed") || Promise.reject(new Error("down")));
  return task.input.text + " " + task.input.files?.map((file) => file.name);
};`;

async function twoHops(): Promise<string> {
  const agents = { front: { run: "./hop.mjs", calls: ["back"] }, back: { run: "./hop.mjs" } };
  return folder({ "hop.mjs": HOP, "team.yaml": teamFile(agents, { port: await freePorts(), store: "${STORE:-}" }) });
}

async function onlyTask(dir: string, name: string) {
  const store = await openStore({ team: "test", name, stateDir: join(dir, ".a2a-team") });
  const [count] = await store.counts();
  return (await store.list({ owner: count!.owner, limit: 1 }).finally(() => store.close()))[0];
}

test("`retry` starts a new run with the same input, which reuses the finished steps of every hop", async () => {
  const dir = await twoHops();
  const failed = (await cli(dir, ["ask", "보내기", "--file", "hop.mjs", "--json"])).json;
  expect(failed.state).toBe("failed");
  writeFileSync(join(dir, "fixed"), "");
  const retried = (await cli(dir, ["retry", failed.run, "--json"])).json;
  expect(retried).toMatchObject({ state: "completed", text: "보내기 hop.mjs", conversation: failed.conversation });
  expect(retried.run).not.toBe(failed.run);
  expect(readFileSync(join(dir, "steps"), "utf8")).toBe("front back ");
  expect(await cli(dir, ["retry", retried.run])).toMatchObject({ code: 2, stderr: expect.stringMatching(/completed/) });
});

test("`ask --priority` reaches every hop, and `--delay` holds the run back", async () => {
  const dir = await twoHops();
  writeFileSync(join(dir, "fixed"), "");
  expect((await cli(dir, ["ask", "go", "--priority", "low", "--delay", "700ms"])).code).toBe(0);
  const [front, back] = await Promise.all(["front", "back"].map((name) => onlyTask(dir, name)));
  expect([front!.priority, back!.priority]).toEqual([2, 2]);
  expect(back!.createdAt - front!.createdAt).toBeGreaterThanOrEqual(700);
});

test.skipIf(noPostgres)("`store copy` moves a stopped team's history, and a waiting run goes on from it", async () => {
  const dir = await twoHops();
  const env = { STORE: running.postgres.url };
  const up = await launch(dir, ["up", "--single-process"]);
  const { run } = (await cli(dir, ["ask", "ask", "--json"])).json;
  expect((await cli(dir, ["store", "copy"], env)).stderr).toContain("still running");
  up.child.kill("SIGINT");
  await up.finished;

  expect((await cli(dir, ["store", "copy"], env)).stdout).toMatch(/front +1 +0 +1\nback +1 +0/);
  expect((await cli(dir, ["store", "copy"], env)).stdout).toMatch(/front +0 +1 +0/);
  const events = await cli(dir, ["show", run, "--events"], env);
  expect(events.stdout).toContain("Who?");
  expect(events.stdout).toBe((await cli(dir, ["show", run, "--events"])).stdout);
  expect((await cli(dir, ["ask", "지수", "--continue", run, "--json"], env)).json.text).toBe("Hello, 지수");
  expect(readFileSync(join(dir, "steps"), "utf8")).toBe("front back ");
});

test.skipIf(noPostgres)("`store copy` takes the files that people had kept along", async () => {
  const file = teamFile({ docs: { role: "docs" } }, { name: uniqueName(), store: "${STORE:-}" });
  const dir = folder({ "team.yaml": file, "deal.txt": "The merger closes in May." });
  const env = { STORE: running.postgres.url };
  await cli(dir, ["ask", "Index this", "--file", "deal.txt"]);
  expect((await cli(dir, ["store", "copy"], env)).code).toBe(0);
  expect((await cli(dir, ["ask", "When does the merger close?"], env)).stdout).toContain("in May");
});

function load(settings: object, agent: object = {}) {
  const dir = folder({ "team.yaml": teamFile({ solo: { role: "assistant", ...agent } }, settings) });
  return loadTeam(join(dir, "team.yaml"));
}

test.for<[object, object, RegExp]>([
  [{ store: "mysql://db/x" }, {}, /team.yaml:3:8.*postgres:\/\//],
  [{ store: "redis://cache" }, {}, /Expected sqlite/],
  [{ store: "postgres://me:se#cret@db:port/x" }, {}, /write # as %23/],
  [{ queue: "localhost:6379" }, {}, /redis:\/\/host/],
  [{ lease: 0 }, {}, /at least 500ms/],
  [{}, { replicas: 0 }, /replicas/],
  [{}, { rate: { count: 1, per: 0 } }, /more than 0/],
])("%j %j is refused with its remedy", async ([settings, agent, message]) => {
  await expect(load(settings, agent)).rejects.toThrow(message);
});

test("the built-in store and queue may be named, and an address may be typed loosely", async () => {
  const named = (await load({ store: "SQLite", queue: "in-process" })).settings;
  expect([named.store, named.queue]).toEqual([undefined, undefined]);
  expect((await load({ queue: " Redis://cache:6379/2 " })).settings.queue).toBe("redis://cache:6379/2");
});
