import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { sleep } from "../../src/core/waiting.ts";
import { openQueue } from "../../src/queue/open.ts";
import type { Job, QueueSettings } from "../../src/queue/queue.ts";
import { openStore } from "../../src/store/open.ts";
import { skipAllIf } from "../support/tools.ts";
import { noPostgres, noRedis, servers, uniqueName } from "./backends.ts";

const running = servers();
const shared = ["redis", "postgres"] as const;
const absent = { "in-process": false, redis: noRedis, postgres: noPostgres };

/** A shared queue is named after a store's file. */
const stateDir = mkdtempSync(join(tmpdir(), "queue-"));
await (await openStore({ team: "any", name: "일꾼", stateDir })).close();
afterAll(() => rmSync(stateDir, { recursive: true }));

/** Each team's tasks: the job of one that waits, or null once it has been claimed. */
const stores = new Map<string, Map<string, Job | null>>();

/** A queue whose jobs named "hold..." keep their place until `release`. */
async function worker(address: string | undefined, settings: Partial<QueueSettings> = {}, team = uniqueName()) {
  const queue = await openQueue({ team, name: "일꾼", stateDir, queue: address, concurrency: 1, ...settings });
  const started: string[] = [];
  const times: number[] = [];
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const stored = stores.get(team) ?? new Map<string, Job | null>();
  stores.set(team, stored);
  await queue.start({
    async run({ taskId }) {
      if (!stored.get(taskId)) return false;
      stored.set(taskId, null);
      started.push(taskId);
      times.push(Date.now());
      if (taskId.startsWith("hold")) await released;
      return true;
    },
    waiting: async () => [...stored.values()].flatMap((job) => (job && job.dueAt <= Date.now() ? job : [])),
  });
  onTestFinished(() => queue.close());
  function add(taskId: string, rest: Partial<Job> = {}) {
    const job = { taskId, person: "alice", priority: 1, dueAt: 1, lease: 0, ...rest };
    if (stored.get(taskId) !== null) stored.set(taskId, job);
    return queue.add(job);
  }
  return { queue, add, started, times, release };
}

describe.for(["in-process" as const, ...shared])("a queue on %s", (kind) => {
  skipAllIf(absent[kind]);
  const address = () => (kind === "in-process" ? undefined : running[kind].url);

  test("runs the most urgent first, equals in order, and a repeated job once", async () => {
    const { add, started, release } = await worker(address());
    await add("hold");
    await expect.poll(() => started).toEqual(["hold"]);
    const jobs = { low: 2, first: 1, second: 1, high: 0 };
    for (const [name, priority] of [...Object.entries(jobs), ...Object.entries(jobs)]) await add(name, { priority });
    await add("last", { priority: 2 });
    release();
    await expect.poll(() => started).toEqual(["hold", "high", "first", "second", "low", "last"]);
  });

  test("lets persons take turns, whatever their priorities", async () => {
    const { add, started, release } = await worker(address());
    await add("hold");
    await expect.poll(() => started).toEqual(["hold"]);
    for (const name of ["a1", "a2", "a3"]) await add(name, { priority: 0 });
    for (const name of ["b1", "b2"]) await add(name, { person: "bob", priority: 2 });
    release();
    await expect.poll(() => started).toEqual(["hold", "b1", "a1", "b2", "a2", "a3"]);
  });

  test("gives the rate's next start to whoever's turn it is", async () => {
    const { add, started } = await worker(address(), { concurrency: 9, rate: { count: 1, perMs: 400 } });
    for (const name of ["a1", "a2", "a3", "a4"]) await add(name);
    await expect.poll(() => started).toContain("a1");
    await add("b1", { person: "bob" });
    const before = started.length;
    await expect.poll(() => started[before]).toBe("b1");
  });

  test("runs no more than its concurrency at once", async () => {
    const { add, started, release } = await worker(address(), { concurrency: 3 });
    for (let n = 0; n < 5; n += 1) await add(`hold${n}`);
    await expect.poll(() => started.length).toBe(3);
    await sleep(150);
    expect(started).toHaveLength(3);
    release();
    await expect.poll(() => started.length).toBe(5);
  });

  test("starts nothing before it is due, unless it becomes due sooner", async () => {
    const { add, started, times } = await worker(address());
    const dueAt = Date.now() + 300;
    await add("next-year", { dueAt: dueAt + 365 * 86_400_000 });
    await add("moved", { dueAt: dueAt + 3_600_000 });
    await add("moved", { dueAt });
    await expect.poll(() => started).toEqual(["moved"]);
    expect(times[0]).toBeGreaterThanOrEqual(dueAt);
  });

  test("starts no more than its rate's count in one window", async () => {
    const { add, started } = await worker(address(), { concurrency: 9, rate: { count: 2, perMs: 3_600_000 } });
    for (let n = 0; n < 5; n += 1) await add(`job${n}`);
    await expect.poll(() => started.length).toBe(2);
    await sleep(150);
    expect(started).toHaveLength(2);
  });

  test("starts what its rate held back in the later windows", async () => {
    // BullMQ dates a window from the poll that got its first job, and a worker polls as soon as it exists.
    const begun = Date.now();
    const { add, times } = await worker(address(), { concurrency: 9, rate: { count: 2, perMs: 300 } });
    for (let n = 0; n < 5; n += 1) await add(`job${n}`);
    await expect.poll(() => times.length).toBe(5);
    expect(times[4]! - begun).toBeGreaterThanOrEqual(590);
  });

  test("closes while a job runs, and then starts no other", async () => {
    const { queue, add, started, release } = await worker(address());
    await add("hold");
    await add("never");
    await expect.poll(() => started).toEqual(["hold"]);
    await queue.close();
    release();
    await sleep(150);
    expect(started).toEqual(["hold"]);
  });
});

describe.for(shared)("a queue shared through %s", (kind) => {
  skipAllIf(absent[kind]);
  test("gives each job to one process, and none to another team", async () => {
    const { url } = running[kind];
    const team = uniqueName();
    const [one, other, stranger] = await Promise.all([worker(url, {}, team), worker(url, {}, team), worker(url)]);
    for (const name of ["hold1", "hold2"]) await one.add(name);
    await expect.poll(() => [...one.started, ...other.started].sort()).toEqual(["hold1", "hold2"]);
    expect([one.started.length, stranger.started.length]).toEqual([1, 0]);
  });

  test("works again after its server has crashed", async () => {
    const { add, started } = await worker(running[kind].url);
    await running[kind].crash();
    await add("offered-again");
    await running[kind].start();
    await expect.poll(() => add("offered-again").then(() => started)).toContain("offered-again");
  });
});
