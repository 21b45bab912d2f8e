import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { sleep } from "../../src/core/waiting.ts";
import { type Agent, type EmbedOptions, embedTeam } from "../../src/index.ts";
import { sql } from "../support/services.ts";
import { folder, team, teamFile, userMessage } from "../support/teams.ts";
import { noPostgres, servers, uniqueName } from "./backends.ts";

const running = servers();
const ORIGIN = "https://shop.example";
const AGENTS = {
  front: { run: "./front.ts", calls: ["back"], public_url: `${ORIGIN}/api/agent` },
  back: { run: "./back.ts" },
};
const front: Agent = (task) => task.call("back", task.input);

function embedded(dir: string, options: EmbedOptions) {
  const team = embedTeam(join(dir, "team.yaml"), options);
  onTestFinished(() => team.stop());
  const handler = team.handler({ path: "/api/agent/", identify: ({ headers }) => headers.get("x-user") ?? undefined });
  const get = (path: string) => handler(new Request(ORIGIN + path));
  const call = async (method: string, params: object, given: object = { "x-user": "alice" }): Promise<any> => {
    const headers = { "content-type": "application/json", "a2a-version": "1.0", ...given };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    const response = await handler(new Request(`${ORIGIN}/api/agent`, { method: "POST", headers, body }));
    return { status: response.status, ...((await response.json()) as object) };
  };
  return { team, get, call };
}

test("a handler serves an agent to the people whom the program names, and to clients", async () => {
  const token = crypto.randomUUID();
  const dir = folder({ "team.yaml": teamFile(AGENTS, { clients: { partner: { token } } }) });
  const globals = [Request, Response];
  const { get, call } = embedded(dir, { agents: { front, back: async (task) => `Hello, ${task.input.text}` } });
  const { task } = (await call("SendMessage", { message: userMessage("민수") })).result;
  expect(task.artifacts[0].parts[0].text).toBe("Hello, 민수");
  expect((await call("GetTask", { id: task.id }, { "x-user": "bob" })).error.code).toBe(-32001);
  expect((await call("GetTask", { id: task.id }, {})).status).toBe(401);
  await call("SendMessage", { message: userMessage("mine") }, { "x-user": "partner" });
  expect((await call("ListTasks", {}, { authorization: `Bearer ${token}` })).result.totalSize).toBe(0);
  const card: any = await (await get("/api/agent/.well-known/agent-card.json")).json();
  expect(card.supportedInterfaces[0].url).toContain(`${ORIGIN}/api/agent`);
  expect((await get("/api/agents")).status).toBe(404);
  expect([Request, Response]).toEqual(globals);
});

test("an embedded team gives agents their variables, and leaves the program's process as it was", async () => {
  const agents = { front: { run: "./front.ts", env: ["ORDERS_REGION"], plain: ["ORDERS_REGION"] } };
  const dir = folder({ "team.yaml": teamFile(agents), ".env": "ORDERS_REGION=eu-west-1" });
  const state = () => [
    { ...process.env },
    ...["uncaughtException", "unhandledRejection"].map((name) => process.listenerCount(name)),
  ];
  const before = state();
  const { call } = embedded(dir, { agents: { front: async (task) => `${task.env.ORDERS_REGION}` } });
  const { task } = (await call("SendMessage", { message: userMessage("where") })).result;
  expect(task.artifacts[0].parts[0].text).toBe("eu-west-1");
  expect(state()).toEqual(before);
});

test("test teams set their agents' variables, and restore them in whatever order they stop", async () => {
  vi.stubEnv("STAGE", "own");
  const solo = { code: async () => `${process.env.STAGE} ${process.env.ZONE}`, env: ["STAGE", "ZONE"] };
  const first = await team({ solo }, {}, { env: { STAGE: "one", ZONE: "a" } });
  const second = await team({ solo }, {}, { env: { STAGE: "two", ZONE: "b" } });
  await first.stop();
  expect((await second.ask("go")).text).toBe("two b");
  await second.stop();
  expect([process.env.STAGE, process.env.ZONE]).toEqual(["own", undefined]);
});

test("a name from `identify` that could be taken for another person's is refused", async () => {
  const team = embedTeam(join(folder({ "team.yaml": teamFile(AGENTS) }), "team.yaml"), {
    agents: { front, back: front },
  });
  onTestFinished(() => team.stop());
  const statusAs = async (name: any) =>
    (await team.handler({ identify: () => name })(new Request(`${ORIGIN}/rest/tasks`))).status;
  expect(await Promise.all(["kim\ufffd", "kim😀", 7].map(statusAs))).toEqual([200, 200, 200]);
  expect(await Promise.all(["kim\ud800", "kim\udc00", { id: 7 }].map(statusAs))).toEqual([401, 401, 401]);
});

test.skipIf(noPostgres)("work that was cut off resumes in the next instance, and neither uses the disk", async () => {
  vi.stubEnv("A2A_TEAM_SECRET", crypto.randomUUID());
  onTestFinished(() => void vi.unstubAllEnvs());
  const file = { "team.yaml": teamFile(AGENTS, { name: uniqueName(), store: running.postgres.url, lease: "2s" }) };
  const dirs = [folder(file), folder(file)];
  const done: string[] = [];
  const back =
    (instance: string): Agent =>
    async (task) => {
      await task.step("pay", async () => done.push(`paid in ${instance}`));
      done.push(`began in ${instance}`);
      await sleep(instance === "first" ? 600_000 : 2000, task.signal);
      return `finished in ${instance}`;
    };
  const first = embedded(dirs[0]!, { agents: { front, back: back("first") } });
  const params = { message: userMessage("go"), configuration: { returnImmediately: true } };
  const { id } = (await first.call("SendMessage", params)).result.task;
  await expect.poll(() => done).toContain("began in first");
  await first.team.stop();

  const kept: Promise<void>[] = [];
  const second = embedded(dirs[1]!, { agents: { front, back: back("second") }, waitUntil: (work) => kept.push(work) });
  await second.get("/api/agent/health");
  await Promise.all(kept);
  expect((await second.call("GetTask", { id })).result.artifacts[0].parts[0].text).toBe("finished in second");
  expect(done).toEqual(["paid in first", "began in first", "began in second"]);
  expect(dirs.flatMap((dir) => readdirSync(dir))).toEqual(["team.yaml", "team.yaml"]);
});

test.skipIf(noPostgres)("one request to an instance that was suspended takes up a dead instance's work", async () => {
  const [name, store] = [uniqueName(), running.postgres.url];
  const dir = folder({ "team.yaml": teamFile(AGENTS, { name, store, lease: "5s" }) });
  const kept: Promise<void>[] = [];
  const { get, call } = embedded(dir, {
    agents: { front: async () => "done", back: front },
    waitUntil: (work) => kept.push(work),
  });
  const message = userMessage("go", { metadata: { "urn:a2a-team:v1": { delayMs: 30_000 } } });
  const { id } = (await call("SendMessage", { message, configuration: { returnImmediately: true } })).result.task;
  const schema = `"a2a:${name}:front"`;
  await sql(store, `INSERT INTO ${schema}.holders VALUES ('dead', 'elsewhere', 1, $1)`, [Date.now() + 30_000]);
  await sql(store, `UPDATE ${schema}.tasks SET holder = 'dead'`);
  // To a process, a suspension is a jump of its clock.
  const now = Date.now;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + 60_000);
  onTestFinished(() => clock.mockRestore());

  await get("/api/agent/health");
  await kept.at(-1);
  expect(await sql(store, `SELECT id, state FROM ${schema}.tasks`)).toEqual([{ id, state: "completed" }]);
});

test.skipIf(noPostgres)("a team whose store is away answers 503, and starts once it is back", async () => {
  const dir = folder({ "team.yaml": teamFile(AGENTS, { name: uniqueName(), store: running.postgres.url }) });
  const { get } = embedded(dir, { agents: { front, back: async () => "" } });
  await running.postgres.crash();
  const refused = await get("/api/agent/health");
  await running.postgres.start();
  expect([refused.status, await refused.text()]).toEqual([503, expect.not.stringContaining("127.0.0.1")]);
  expect((await get("/api/agent/health")).status).toBe(200);
});
