/** Faults that show only on a busy team, on several machines, or when a process or the store goes away. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { sleep } from "../../src/core/waiting.ts";
import type { Agent } from "../../src/index.ts";
import { Presence } from "../../src/runtime/presence.ts";
import { openStore } from "../../src/store/open.ts";
import { SqliteStore } from "../../src/store/sqlite/sqlite-store.ts";
import { running as launch } from "../support/cli.ts";
import { sql } from "../support/services.ts";
import { folder, freePorts, rpc, team, teamFile } from "../support/teams.ts";
import { noPostgres, servers, submit, uniqueName } from "./backends.ts";

vi.mock("node:fs", { spy: true });

const running = servers();
const forward: Agent = (task) => task.call("back", task.input);
const stateOf = (url: string, id: string) => async () => (await rpc(url, "GetTask", { id })).result?.status.state;

// Followers notice an outage within three seconds. The shorter one ends while a failed write waits to try again.
test.skipIf(noPostgres).for([3400, 5000])(
  "a call outlasts its edge's retries while the store is away %i ms",
  async (ms) => {
    let began = 0;
    let open = false;
    let crashed: Promise<void> | undefined;
    const back: Agent = async (task) => {
      began += 1;
      crashed ??= running.postgres.crash();
      while (!open) await sleep(20, task.signal);
    };
    const front = { code: forward, calls: [{ agent: "back", retries: 1 }] };
    const { url } = await team({ front, back }, { name: uniqueName(), store: running.postgres.url });
    const id = await submit(url(), "go");
    await expect.poll(() => began).toBe(1);
    await crashed;
    await sleep(ms);
    await running.postgres.start();
    open = true;
    await expect.poll(stateOf(url(), id)).toMatch(/COMPLETED|FAILED/);
    expect([await stateOf(url(), id)(), began]).toEqual(["TASK_STATE_COMPLETED", 1]);
  },
);

test.skipIf(noPostgres)("a task that only waits for its peer is not blamed when its process dies", async () => {
  const [name, port, store] = [uniqueName(), await freePorts(), running.postgres.url];
  const agents = { front: { run: "./hop.mjs", calls: ["back"] }, back: { run: "./hop.mjs" } };
  const dir = folder({
    "hop.mjs": `export default (task) => task.peers[0] ? task.call("back", "go") : new Promise(() => {});`,
    "team.yaml": teamFile(agents, { name, port, store }),
  });
  const [front] = await Promise.all([launch(dir, ["serve", "front"]), launch(dir, ["serve", "back"])]);
  await submit(`http://127.0.0.1:${port + 1}`, "go");
  const rows = (agent: string) => () => sql(store, `SELECT state, crashes FROM "a2a:${name}:${agent}".tasks`);
  await expect.poll(rows("back")).toHaveLength(1);
  front.child.kill("SIGKILL");
  await front.finished;
  // As if a host's time limit had ended it three times before. A fifth death would fail the task.
  await sql(store, `UPDATE "a2a:${name}:front".tasks SET crashes = 3`);
  await launch(dir, ["serve", "front"]);
  await expect.poll(rows("front")).toEqual([{ state: "working", crashes: 0 }]);
});

test("canceling a parked task reaches its child though every slot is taken", async () => {
  const seen: string[] = [];
  const hold: Agent = async (task) => {
    seen.push(task.input.text);
    await sleep(600_000, task.signal).catch(() => seen.push(`${task.input.text} stopped`));
  };
  const code: Agent = (task) => (task.input.text === "child" ? forward(task) : hold(task));
  const front = { code, calls: ["back"], concurrency: 1, park_after: "100ms" };
  const { url } = await team({ front, back: hold });
  const id = await submit(url(), "child");
  await submit(url(), "blocker");
  await expect.poll(() => seen.toSorted()).toEqual(["blocker", "child"]);
  await expect.poll(async () => (await fetch(`${url()}/metrics`)).text()).toContain('state="active"} 1');
  await rpc(url(), "CancelTask", { id });
  await expect.poll(() => seen).toContain("child stopped");
});

test("a process with a long history to prune keeps its heartbeat", async () => {
  vi.spyOn(SqliteStore.prototype, "prune").mockImplementation(() => sleep(10).then(() => 500));
  const beats = vi.spyOn(SqliteStore.prototype, "putHolder");
  onTestFinished(() => void vi.restoreAllMocks());
  await team({ solo: async () => "" }, { keep: { count: 1 }, lease: "500ms" });
  await expect.poll(() => beats.mock.calls.length).toBeGreaterThan(3);
});

test.runIf(process.platform === "linux")("a process on another machine of the same name is not dead", async () => {
  const store = await openStore({ team: "test", name: "solo", stateDir: join(folder(), "state") });
  onTestFinished(() => store.close());
  vi.mocked(readFileSync).mockReturnValueOnce("the boot of another machine");
  const twin = new Presence(store, 60_000);
  vi.mocked(readFileSync).mockReset();
  await twin.beat();
  const [holder] = await store.holders();
  await store.deleteHolder(twin.id);
  // No process here has this id.
  await store.putHolder({ ...holder!, pid: 2 ** 22 + 1 });
  expect(await new Presence(store, 60_000).live()).toContain(twin.id);
});
