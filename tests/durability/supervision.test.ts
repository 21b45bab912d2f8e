import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, onTestFinished, test } from "vitest";
import { sleep } from "../../src/core/waiting.ts";
import { cli, running } from "../support/cli.ts";
import { folder, freePorts, rpc, teamFile, userMessage } from "../support/teams.ts";

/** With this lease, a process is killed after 11 s of silence. */
const lease = "1s";

const SPINS_ONCE = `
  import { existsSync, writeFileSync } from "node:fs";
  export default async (task) => {
    const mark = new URL("spun", import.meta.url);
    if (task.input.text === "spin" && !existsSync(mark)) for (writeFileSync(mark, ""); ; );
    return String(process.pid);
  };`;

async function teamOf(code: string, agents: Record<string, object>) {
  const port = await freePorts();
  const members = Object.entries(agents).map(([name, more]) => [name, { run: "./agent.mjs", expose: true, ...more }]);
  const dir = folder({ "agent.mjs": code, "team.yaml": teamFile(Object.fromEntries(members), { port, lease }) });
  return {
    dir,
    url: (index: number) => `http://127.0.0.1:${port + index}`,
    status: async (): Promise<any[]> => (await cli(dir, ["status", "--json"])).json,
    log: (name: string) => readFileSync(join(dir, ".a2a-team/agents", name, "agent.log"), "utf8"),
  };
}

function freeze(pid: number): void {
  process.kill(pid, "SIGSTOP");
  onTestFinished(() => {
    try {
      process.kill(pid, "SIGKILL");
    } catch {
      // It has been killed already.
    }
  });
}

test("`up` replaces a process that spins or is frozen, and spares one that waits for a lock", async () => {
  const agents = { spinning: {}, frozen: {}, replicated: { replicas: 2 }, locked: {} };
  const { dir, url, status, log } = await teamOf(SPINS_ONCE, agents);
  await running(dir, ["up"]);
  const shown = async (): Promise<any> => (await fetch(`${url(0)}/api/status`)).json();
  const before = await status();
  const lock = new DatabaseSync(join(dir, ".a2a-team/agents/locked/tasks.db"), { timeout: 10_000 });
  onTestFinished(() => lock.close());
  lock.exec("BEGIN IMMEDIATE");
  freeze(before[1].pid);
  freeze(before[2].pid);
  // The replicas take turns, so the frozen one is offered one of these.
  const offered = Promise.allSettled([1, 2, 3, 4].map(() => fetch(`${url(3)}/health`)));
  const configuration = { returnImmediately: true };
  const sent = rpc(url(1), "SendMessage", { message: userMessage("spin"), configuration }).catch(() => {});
  expect((await shown())[1]).toMatchObject({ health: "unresponsive", restarts: 0 });

  const replaced = { health: "up", restarts: 1, lastRestart: { reason: "unresponsive" } };
  // Each `status` is a process, so the silence is waited out on the logs.
  for (const name of ["spinning", "frozen"]) await expect.poll(() => log(name)).toContain("started again");
  await expect.poll(status).toMatchObject([{ ...replaced, queue: { completed: 1 } }, replaced, replaced, {}]);
  await sent;
  expect((await offered).map(({ status }) => status).sort()).toEqual([
    "fulfilled",
    "fulfilled",
    "fulfilled",
    "rejected",
  ]);
  expect((await shown())[1]).toMatchObject({ health: "up", restarts: 1, restartReason: "unresponsive" });
  expect(log("frozen")).toContain("has not answered for 11 s, so it is killed and started again");
  expect((await cli(dir, ["status"])).stderr).toMatch(/frozen was last restarted at .*had stopped answering/);

  lock.exec("ROLLBACK");
  await expect.poll(async () => (await status())[3]).toMatchObject({ health: "up", pid: before[3].pid, restarts: 0 });
});

test("neither a slow start nor a suspended supervisor costs a healthy process its life", async () => {
  const [slow, plain] = await Promise.all([
    teamOf(`Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 13_000);${SPINS_ONCE}`, { solo: {} }),
    teamOf(SPINS_ONCE, { solo: {} }),
  ]);
  const starting = running(slow.dir, ["up"]);
  const { child } = await running(plain.dir, ["up"]);
  const [{ pid }] = await plain.status();
  // As a laptop's lid does it, but that the supervisor wakes first.
  for (const one of [pid, child.pid!]) freeze(one);
  await sleep(13_000);
  child.kill("SIGCONT");
  await sleep(1500);
  process.kill(pid, "SIGCONT");
  await expect.poll(plain.status).toMatchObject([{ health: "up", pid, restarts: 0 }]);
  await starting;
  await expect.poll(slow.status).toMatchObject([{ health: "up", restarts: 0 }]);
});

const STRAY = `
  let thrown = 0;
  const circle = {};
  circle.self = circle;
  const throwLater = (error) => setTimeout(() => { thrown += 1; throw error; }, 20);
  const until = async (count) => { while (thrown < count) await new Promise((go) => setTimeout(go, 10)); return null; };
  export default async (task) => {
    if (task.input.text === "stray") return void throwLater(new Error("stray " + task.env.DB_PASS)) ?? "done";
    if (task.input.text === "alone") for (const error of [circle, 1n, null, undefined, new Error("stray")]) throwLater(error);
    if (task.input.text === "awaited") await new Promise(() => throwLater(new Error("before resolve")));
    await task.step("long", () => until(5));
    return "survived";
  };`;

test.for(["up", "up --single-process", "serve solo"])(
  "under `%s`, exceptions from the timers of finished tasks are logged and fail no other task",
  async (command) => {
    const { dir, log } = await teamOf(STRAY, { solo: { env: ["DB_PASS"] } });
    const env = { DB_PASS: "hunter2" };
    const { output } = await running(dir, command.split(" "), env);
    const long = cli(dir, ["ask", "long", "--json"], env);
    await Promise.all([1, 2, 3, 4, 5].map(() => cli(dir, ["ask", "stray"], env)));
    expect((await long).json).toMatchObject({ state: "completed", text: "survived" });
    await expect.poll(() => output.stderr.match(/Error: stray \[secret\]/g)).toHaveLength(5);
    if (!command.includes("--single-process")) expect(log("solo")).not.toContain("started again");
  },
);

test("under `ask`, the process outlives whatever is thrown from a timer", async () => {
  const { dir, log } = await teamOf(STRAY, { solo: {} });
  expect((await cli(dir, ["ask", "alone", "--json"])).json).toMatchObject({ state: "completed", text: "survived" });
  expect(log("solo").match(/nothing could catch it/g)).toHaveLength(5);
});

test("a task that awaits a timer of its own fails when that throws", async () => {
  const { dir, log } = await teamOf(STRAY, { solo: {} });
  const { run, error } = (await cli(dir, ["ask", "awaited", "--json"])).json;
  expect(error.code).toBe("agent_error");
  expect(log("solo")).toMatch(new RegExp(`${run}.*before resolve`));
});
