import { describe, expect, test } from "vitest";
import type { Agent } from "../../src/index.ts";
import { folder, rpc, team, userMessage } from "../support/teams.ts";
import { noPostgres, noRedis, servers, uniqueName } from "./backends.ts";

const running = servers();
const clients = { alice: { token: "alice-token" }, bob: { token: "bob-token" } };
const headers = { authorization: "Bearer metrics-token" };

function send(url: string, who: string, text: string, data: object = {}) {
  const message = userMessage(text, { metadata: { "urn:a2a-team:v1": data } });
  const params = { message, configuration: { returnImmediately: true } };
  return rpc(url, "SendMessage", params, { authorization: `Bearer ${who}-token` });
}

/** An agent whose tasks hold their slots until they are let go, one at a time. */
function holding() {
  const started: string[] = [];
  const releases: (() => void)[] = [];
  const code: Agent = async (task) => {
    started.push(task.input.text);
    await new Promise<void>((resolve) => releases.push(resolve));
  };
  return { code, started, freeOne: () => releases.shift()?.() };
}

const BACKENDS = {
  "SQLite, in process": [false, () => ({})],
  "SQLite and Redis": [noRedis, () => ({ queue: running.redis.url })],
  "Postgres for both": [noPostgres, () => ({ store: running.postgres.url, queue: running.postgres.url })],
} as const;

for (const [name, [absent, backend]] of Object.entries(BACKENDS)) {
  describe.skipIf(absent)(`on ${name}`, () => {
    const settings = () => ({ name: uniqueName(), clients, metrics: { token: "metrics-token" }, ...backend() });

    test("while one client floods with urgent tasks, another's starts at the next free slot", async () => {
      const { code, started, freeOne } = holding();
      const { url } = await team({ solo: { code, concurrency: 2 } }, settings());
      await Promise.all(Array.from({ length: 256 }, () => send(url(), "alice", "flood", { priority: "high" })));
      await expect.poll(() => started).toHaveLength(2);
      await send(url(), "bob", "mine", { priority: "low" });
      freeOne();
      await expect.poll(() => started).toEqual(["flood", "flood", "mine"]);
    });

    test("the same holds one hop down, where both come from one agent", async () => {
      const { code, started, freeOne } = holding();
      const lead = { code: ((task) => task.call("worker", task.input)) as Agent, calls: ["worker"] };
      const { url } = await team({ lead, worker: { code, concurrency: 1 } }, settings());
      for (let n = 0; n < 20; n += 1) await send(url(), "alice", "flood");
      await expect.poll(() => started).toHaveLength(1);
      await send(url(), "bob", "mine");
      const waiting = async () =>
        (await (await fetch(`${url("worker")}/metrics`, { headers })).text()).match(/waiting"} (\d+)/)?.[1];
      await expect.poll(waiting).toBe("20");
      freeOne();
      await expect.poll(() => started).toEqual(["flood", "mine"]);
    });

    test("delayed tasks fill only their sender's room, also after a restart", async () => {
      const [members, shared, stateDir] = [{ solo: { code: async () => "ok", max_queued: 5 } }, settings(), folder()];
      const first = await team(members, shared, { stateDir });
      for (let n = 0; n < 5; n += 1) await send(first.url(), "alice", "later", { delayMs: 86_400_000 });
      await first.stop();
      const { url, ask } = await team(members, shared, { stateDir });
      expect((await send(url(), "alice", "more")).status).toBe(429);
      expect((await ask("now", { as: "bob" })).text).toBe("ok");
    });
  });
}
