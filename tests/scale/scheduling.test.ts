/** What a team file promises about order, time and retries, on every queue. */

import { describe, expect, test } from "vitest";
import { sleep } from "../../src/core/waiting.ts";
import { type Agent, TeamError } from "../../src/index.ts";
import { rpc, team } from "../support/teams.ts";
import { skipAllIf } from "../support/tools.ts";
import { noPostgres, noRedis, servers, submit, uniqueName } from "./backends.ts";

const running = servers();

describe.for(["in-process", "postgres", "redis"])("with the %s queue", (kind) => {
  skipAllIf((kind !== "in-process" && noPostgres) || (kind === "redis" && noRedis));
  const settings = () => ({
    name: uniqueName(),
    ...(kind !== "in-process" && { store: running.postgres.url, queue: running[kind as "redis" | "postgres"].url }),
  });

  test("children inherit their run's priority, and wait for a place", async () => {
    const order: string[] = [];
    let open = false;
    const back: Agent = async (task) => {
      order.push(task.input.text);
      while (!open) await sleep(20, task.signal);
    };
    const front = { code: ((task) => task.call("back", task.input)) as Agent, calls: ["back"] };
    const { url } = await team({ front, back: { code: back, concurrency: 1 } }, settings());
    await submit(url(), "first");
    await expect.poll(() => order).toEqual(["first"]);
    const waiting = async () => /waiting"\} (\d+)/.exec(await (await fetch(`${url("back")}/metrics`)).text())?.[1];
    for (const [index, priority] of ["low", "medium", "high"].entries()) {
      await submit(url(), priority, { priority });
      await expect.poll(waiting).toBe(String(index + 1));
    }
    // A task is stored a moment before it is queued.
    await sleep(500);
    expect(order).toEqual(["first"]);
    open = true;
    await expect.poll(() => order).toEqual(["first", "high", "medium", "low"]);
  });

  test("a delayed run starts no sooner than asked, and never if it is canceled", async () => {
    const starts = new Map<string, number>();
    const { url } = await team({ solo: async (task) => void starts.set(task.input.text, Date.now()) }, settings());
    const id = await submit(url(), "canceled", { delayMs: 60_000 });
    expect((await rpc(url(), "CancelTask", { id })).result.status.state).toBe("TASK_STATE_CANCELED");
    const askedAt = Date.now();
    await submit(url(), "later", { delayMs: 500 });
    await expect.poll(() => [...starts.keys()]).toEqual(["later"]);
    expect(starts.get("later")! - askedAt).toBeGreaterThanOrEqual(500);
  });

  test("a rate holds tasks back", async () => {
    const code: Agent = async () => String(Date.now());
    // A window can be dated from the worker's first poll, before anything is asked.
    const begun = Date.now();
    const { ask } = await team({ solo: { code, rate: { count: 2, per: "400ms" } } }, settings());
    const results = await Promise.all(Array.from({ length: 5 }, () => ask("go")));
    expect(Math.max(...results.map(({ text }) => Number(text))) - begun).toBeGreaterThanOrEqual(790);
  });

  test("only a passing failure is tried again, later each time, and finished steps are kept", async () => {
    const tries: Record<string, number[]> = { twice: [], always: [], permanent: [] };
    let paid = 0;
    const code: Agent = async (task) => {
      const { text } = task.input;
      await task.step("pay", async () => ++paid);
      return task.step("send", async () => {
        if (tries[text]!.push(Date.now()) === 3 && text === "twice") return "sent";
        throw new TeamError("mail_down", "The mail server is down.", { transient: text !== "permanent" });
      });
    };
    const { ask } = await team({ solo: { code, retries: 2 } }, settings());
    const results = await Promise.all(Object.keys(tries).map((text) => ask(text)));
    expect(results.map(({ text, error }) => error?.code ?? text)).toEqual(["sent", "mail_down", "mail_down"]);
    expect([paid, ...Object.values(tries).map((times) => times.length)]).toEqual([3, 3, 3, 1]);
    const [first, second, third] = tries.twice as [number, number, number];
    expect(second - first).toBeGreaterThanOrEqual(750);
    expect(third - second).toBeGreaterThanOrEqual(1500);
  });
});
