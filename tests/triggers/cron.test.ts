import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { type Agent, defineAgent, embedTeam, type Task } from "../../src/index.ts";
import { Database } from "../../src/store/sqlite/database.ts";
import { MIGRATIONS } from "../../src/store/sqlite/migrations.ts";
import { noPostgres, servers, uniqueName } from "../scale/backends.ts";
import { folder, rpc, team, teamFile } from "../support/teams.ts";

const DAY_MS = 86_400_000;
const backends = servers();

function recorder() {
  const tasks: Task[] = [];
  const code: Agent = async (task) => {
    await task.step("record", async () => void tasks.push(task));
    return "done";
  };
  return { tasks, code, times: () => tasks.map((task) => Date.parse(task.trigger!.time!)) };
}

function sql(stateDir: string, statement: string): void {
  const db = new Database(join(stateDir, "agents/solo/tasks.db"), MIGRATIONS);
  db.run(statement);
  db.close();
}

/** A daily line whose time is hours away, so that the machine's own clock never reaches it. */
const daily = () => `0 ${(new Date().getUTCHours() + 12) % 24} * * *`;
const wasDownFor = (stateDir: string, days: number) =>
  sql(stateDir, `UPDATE records SET value = '${Date.now() - days * DAY_MS}' WHERE space = 'trigger-starts'`);

test("two weeks give two weekly runs, which are the client's and say what started them", async () => {
  const { tasks, code } = recorder();
  const clients = { bob: { token: "token-of-bob" }, alice: { token: "token-of-alice", groups: ["staff"] } };
  const request = { as: "alice", text: "Write the report", data: { project_key: "north-wing" } };
  const triggers = { weekly: { cron: "0 9 * * MON", timezone: "Asia/Seoul", ...request } };
  const running = await team({ lead: code }, { clients, triggers });
  await running.advance("14d");

  expect(tasks.map(({ trigger }) => new Date(trigger!.time!).toUTCString())).toEqual(
    Array(2).fill(expect.stringMatching(/^Mon.* 00:00:00/)),
  );
  expect(tasks[0]).toMatchObject({
    person: "alice",
    groups: ["staff"],
    input: { text: request.text, data: request.data },
  });
  const list = async (name: string) =>
    (await rpc(running.url(), "ListTasks", {}, { authorization: `Bearer token-of-${name}` })).result.tasks;
  expect(await list("bob")).toEqual([]);
  expect((await list("alice"))[0].metadata["urn:a2a-team:v1"].title).toBe("[weekly] Write the report");
  expect((await running.timeline(tasks[0]!.id))[0]).toMatchObject({ kind: "trigger", data: tasks[0]!.trigger });
});

test("a client cannot say that a trigger started its run", async () => {
  const running = await team({ solo: async (task) => String(task.trigger) });
  const metadata = { "urn:a2a-team:v1": { trigger: { name: "weekly" } } };
  const message = { messageId: "1", role: "ROLE_USER", parts: [{ text: "go" }], metadata };
  expect((await rpc(running.url(), "SendMessage", { message })).result.task.artifacts[0].parts[0].text).toBe(
    "undefined",
  );
});

test("downtime gives one run, for the last time, and an edited or restored trigger gives none", async () => {
  const { code, times } = recorder();
  const stateDir = folder();
  const cron = daily();
  async function upAndDown(triggers: object): Promise<void> {
    const running = await team({ solo: code }, { triggers }, { stateDir });
    await running.advance("1s");
    await running.stop();
  }
  await upAndDown({ job: { cron } });
  wasDownFor(stateDir, 5);
  await upAndDown({ job: { cron, text: "edited" } });
  wasDownFor(stateDir, 5);
  await upAndDown({});
  await upAndDown({ job: { cron, text: "edited" } });
  expect(times()).toEqual([]);

  wasDownFor(stateDir, 5);
  await upAndDown({ job: { cron, text: "edited" } });
  expect(times()).toHaveLength(1);
  expect(Date.now() - times()[0]!).toBeLessThan(DAY_MS);

  // A process died before it noted the time; and then `keep` has removed the run.
  sql(stateDir, "DELETE FROM records WHERE space = 'trigger-ticks'");
  await upAndDown({ job: { cron, text: "edited" } });
  sql(stateDir, "DELETE FROM tasks");
  await upAndDown({ job: { cron, text: "edited" } });
  expect(times()).toHaveLength(1);
});

test("times that meet a full queue each get their run later", async () => {
  const started: string[] = [];
  let open = (): void => {};
  const gate = new Promise<void>((resolve) => {
    open = resolve;
  });
  const code: Agent = (task) => task.step("work", () => gate.then(() => void started.push(task.trigger!.time!)));
  const triggers = { beat: { cron: "* * * * * *" } };
  const running = await team({ solo: { code, concurrency: 1, max_queued: 1 } }, { triggers });
  await delay(4200);
  expect((await rpc(running.url(), "ListTasks", {})).result.totalSize).toBe(2);
  open();
  await expect.poll(() => started.length).toBeGreaterThanOrEqual(5);
  const seconds = started.map((time) => (Date.parse(time) - Date.parse(started[0]!)) / 1000);
  expect(seconds).toEqual(seconds.map((_, index) => index));
});

test.for(["SQLite", "Postgres"])("three replicas on %s make one run of each time", async (kind, { skip }) => {
  skip(kind === "Postgres" && noPostgres);
  const { code, times } = recorder();
  const stateDir = folder();
  const store = kind === "Postgres" ? backends.postgres.url : undefined;
  const settings = { name: uniqueName(), store, keep: { age: "1ms" }, triggers: { beat: { cron: "* * * * * *" } } };
  for (let replica = 0; replica < 3; replica += 1) await team({ solo: code }, settings, { stateDir });
  const before = times().length;
  await expect.poll(() => times().length).toBeGreaterThanOrEqual(before + 3);
  expect(times()).toEqual([...new Set(times())]);
});

test("an embedded team has stored a missed time's run by the time it answers", async () => {
  const { code } = recorder();
  const file = teamFile({ solo: { run: "./solo.js" } }, { triggers: { beat: { cron: "* * * * * *" } } });
  const dir = folder({ "team.yaml": file });
  const embedded = embedTeam(join(dir, "team.yaml"), { agents: { solo: code } });
  onTestFinished(() => embedded.stop());
  const request = () => embedded.handler()(new Request("http://localhost/.well-known/agent-card.json"));
  await request();
  const frozenAt = Date.now();
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);
  await request();
  const db = new Database(join(dir, ".a2a-team/agents/solo/tasks.db"), MIGRATIONS);
  expect(db.all(`SELECT id FROM tasks WHERE created_at > ${frozenAt}`)).not.toEqual([]);
  db.close();
});

test("data that the agent would refuse at every tick keeps the team from starting", async () => {
  const code = defineAgent({ input: z.object({ days: z.number() }), run: async () => "done" });
  await expect(team({ solo: { code } }, { triggers: { job: { cron: daily(), data: { days: "7" } } } })).rejects.toThrow(
    /team\.yaml:4:3: triggers\.job: The input is not valid: .*days.*Give it `data` that fits the input of solo/,
  );
});
