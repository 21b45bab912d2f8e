import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { type Agent, type Task, TeamError } from "../../src/index.ts";
import { Database } from "../../src/store/sqlite/database.ts";
import { MIGRATIONS } from "../../src/store/sqlite/migrations.ts";
import { scriptedModel } from "../../src/testing.ts";
import { cli } from "../support/cli.ts";
import { folder, freePorts, retry, rpc, team, teamFile } from "../support/teams.ts";

const DAY_MS = 86_400_000;
const relay = (to: string) => ({ code: (task: Task) => task.call(to, task.input), calls: [to] });

function rowOf(stateDir: string, agent: string) {
  const db = new Database(join(stateDir, "agents", agent, "tasks.db"), MIGRATIONS);
  const row = db.get<{ holder: string | null; due_at: number | null }>("SELECT holder, due_at FROM tasks");
  db.close();
  return { ...row };
}

describe("sleep", () => {
  test("ends at its time and no sooner, two hops down, and uses none of limits.time", async () => {
    const attempts: string[] = [];
    const top = { ...relay("middle"), code: (task: Task) => attempts.push("top") && task.call("middle", "go") };
    const sleeper: Agent = async (task) => task.sleep("3d").then(() => "awake");
    const stateDir = folder();
    const running = await team({ top, middle: relay("sleeper"), sleeper }, { limits: { time: "1h" } }, { stateDir });
    const began = Date.now();
    const { run, state, waiting } = await running.ask("go");
    expect([state, waiting?.kind]).toEqual(["working", "sleep"]);
    expect(Date.parse(waiting!.until!)).toBeGreaterThanOrEqual(began + 3 * DAY_MS);

    await running.advance("1m");
    const parked = attempts.length;
    await running.advance("71h");
    expect(attempts).toHaveLength(parked);
    expect((await running.result(run)).waiting).toEqual(waiting);
    expect([rowOf(stateDir, "top"), rowOf(stateDir, "middle")]).toEqual(Array(2).fill({ holder: null, due_at: null }));
    await running.advance("1h");
    expect(await running.result(run)).toMatchObject({ state: "completed", text: "awake", waiting: null });
  });

  test("sets off no replay when three hops leave memory at the same moment", async () => {
    let attempts = 0;
    const counted = (to: string) => ({ ...relay(to), code: (task: Task) => ++attempts && task.call(to, "go") });
    const running = await team({ top: counted("middle"), middle: counted("end"), end: (task) => task.sleep("3d") });
    await Promise.all(Array.from({ length: 12 }, () => running.ask("go")));
    await running.advance("1s");
    expect(attempts).toBe(24);
  });

  test("follows another within one move of the clock, and repeats no step", async () => {
    const days: number[] = [];
    const solo: Agent = async (task) => {
      for (let day = 1; day <= 5; day += 1)
        await task.sleep("1d").then(() => task.step("day", async () => days.push(day)));
    };
    const running = await team({ solo });
    await running.ask("go");
    await running.advance("84h");
    expect(days).toEqual([1, 2, 3]);
  });

  test("ends at the sum of the sleeps, whatever real time the work between them takes", async () => {
    const solo: Agent = async (task) => {
      await task.sleep("3d");
      await task.step("work", () => delay(300));
      await task.sleep("3d");
    };
    const running = await team({ solo });
    const { run } = await running.ask("go");
    await running.advance("6d");
    expect((await running.result(run)).state).toBe("completed");
  });

  test("that is short, or until a moment that has passed, is waited for", async () => {
    const solo: Agent = async (task) => {
      const began = await task.step("now", async () => Date.now());
      await task.sleep(new Date(0));
      await task.sleep("300ms");
      return String(Date.now() - began >= 300);
    };
    expect((await (await team({ solo })).ask("go")).text).toBe("true");
  });

  test("holds no slot, and a cancel ends it at every hop", async () => {
    const sleeper = {
      code: async (task: Task) => (task.input.text === "go" ? task.sleep("9d") : "hi"),
      concurrency: 1,
    };
    const stateDir = folder();
    const running = await team({ top: relay("sleeper"), sleeper }, {}, { stateDir });
    const { run } = await running.ask("go");
    await running.advance("1m");
    await rpc(running.url(), "CancelTask", { id: run });
    await expect.poll(() => rowOf(stateDir, "sleeper")).toEqual({ holder: null, due_at: null });
    expect(await running.result(run)).toMatchObject({ state: "canceled", waiting: null });
    expect((await running.ask("hello")).text).toBe("hi");
  });

  test("keeps its deadline in a retry", async () => {
    const running = await team({ solo: (task) => task.sleep("3d") });
    const { run, waiting } = await running.ask("go");
    await running.advance("2d");
    await rpc(running.url(), "CancelTask", { id: run });
    const again = retry(running, run);
    await expect
      .poll(async () => (await rpc(running.url(), "ListTasks", {})).result.tasks[0].metadata["urn:a2a-team:v1"].waiting)
      .toEqual(waiting);
    await running.advance("1d");
    expect((await again).error).toBeNull();
  });

  test.for(["3 days", 5000, "-1s", new Date("soon"), undefined])("refuses %s, and says what it takes", async (time) => {
    const { error } = await (await team({ solo: (task) => task.sleep(time as never) })).ask("go");
    expect(error).toMatchObject({ code: "duration_invalid", hint: expect.stringContaining("such as") });
  });

  test("makes `ask` return with exit code 3", async () => {
    const dir = folder({
      "team.yaml": teamFile({ solo: { run: "./solo.mjs" } }, { port: await freePorts() }),
      "solo.mjs": "export default async (task) => { await task.sleep('1500ms'); await task.sleep('2m'); }",
    });
    const { code, stdout } = await cli(dir, ["ask", "go"]);
    expect([code, stdout]).toEqual([3, expect.stringMatching(/Waiting: asleep, until \d{4}-/)]);
  });
});

describe("a timeout", () => {
  const asker: Agent = async (task) => {
    const name = await task.ask("Name?", { timeout: "1h" }).then(
      ({ text }) => text,
      (error) => (error instanceof TeamError ? error.code : "other"),
    );
    return `${name} ${await task.approve("pay", null, { timeout: "1d" })}`;
  };

  test("closes a question at every hop, and declines an approval", async () => {
    const running = await team({ top: relay("asker"), asker });
    const { run, question } = await running.ask("go");
    expect(question?.until).toMatch(/^\d{4}-/);
    await running.advance("1h");
    expect((await running.result(run)).question?.text).toBe("pay");
    await running.advance("1d");
    expect((await running.result(run)).text).toBe("no_answer false");
  });

  test("does not touch an answer that comes in time", async () => {
    const running = await team({ top: relay("asker"), asker });
    const { run } = await running.ask("go");
    await running.advance("59m");
    await running.ask("Kim", { continue: run });
    await running.advance("23h");
    expect((await running.ask("yes", { continue: run })).text).toBe("Kim true");
  });

  test("that passed while the team was down refuses a late yes", async () => {
    const solo: Agent = async (task) => String(await task.approve("pay", null, { timeout: "2s" }));
    const stateDir = folder();
    const before = await team({ solo }, {}, { stateDir });
    const { run, question } = await before.ask("go");
    await before.stop();
    await delay(Date.parse(question!.until!) - Date.now() + 5);
    const after = await team({ solo }, {}, { stateDir });
    const message = { messageId: "late", taskId: run, role: "ROLE_USER", parts: [{ text: "yes" }] };
    expect((await rpc(after.url(), "SendMessage", { message })).error).toBeDefined();
    await expect.poll(async () => (await after.result(run)).text).toBe("false");
  });
});

test.for(["asks", "sleeps"])("a branch that %s holds up no other branch's budget", async (how) => {
  let generated = false;
  const child: Agent = async (task) => {
    const waiting = how === "asks" ? task.ask("Go on?") : task.sleep("9d");
    await task.step("slow", () => delay(1500));
    await task.generate("Write");
    generated = true;
    await waiting;
  };
  const running = await team(
    { top: relay("middle"), middle: relay("child"), child },
    {},
    { model: scriptedModel(["text"]) },
  );
  const { run } = await running.ask("go");
  await expect.poll(() => generated).toBe(true);
  await expect.poll(async () => (await running.result(run)).usage.modelCalls).toBe(1);
});

test("only an agent that it calls can wake a task", async () => {
  const running = await team({ solo: (task) => task.sleep("1d") });
  const { run } = await running.ask("go");
  expect((await fetch(`${running.url()}/wake/${run}`, { method: "POST" })).status).toBe(401);
});

test("an edge's timeout ends a parked call to a child that works, and not one to a child that sleeps", async () => {
  const child: Agent = (task) =>
    task.input.text === "sleep"
      ? task.sleep("1d")
      : task.step("long", ({ signal }) => delay(600_000, undefined, { signal }));
  const top = { ...relay("child"), calls: [{ agent: "child", timeout: "3s", retries: 0 }], park_after: "200ms" };
  const running = await team({ top, child });
  const { run } = await running.ask("sleep");
  expect((await running.ask("work")).error?.code).toBe("peer_timeout");
  await running.advance("1d");
  expect((await running.result(run)).state).toBe("completed");
});

describe("a race", () => {
  test("withdraws its losers through their signal", async () => {
    const solo: Agent = async (task) => {
      const race = new AbortController();
      const { signal } = race;
      const losers = [task.ask("First?", { signal }), task.waitFor("paid", { signal }), task.sleep("9d", { signal })];
      await Promise.race([...losers, task.sleep("1d")]);
      race.abort();
      const codes = await Promise.all(losers.map((loser) => loser.catch(({ code }) => code)));
      return `${codes} ${(await task.ask("Second?")).text} ${await task.waitFor("paid")}`;
    };
    const running = await team({ solo });
    const { run } = await running.ask("go");
    await running.advance("1d");
    await running.emit("paid", 7);
    expect((await running.ask("Kim", { continue: run })).text).toBe("canceled,canceled,canceled Kim 7");
  });

  test("does not show a loser as what the run waits for", async () => {
    const running = await team({
      solo: (task) =>
        Promise.race([task.sleep("5d"), task.sleep("1ms")])
          .then(() => task.waitFor("paid"))
          .then(String),
    });
    expect((await running.ask("go")).waiting).toEqual({ kind: "event", name: "paid" });
  });

  test("that a child's question loses ends that call without a stray error", async () => {
    const middle: Agent = (task) => Promise.race([task.call("asker", "go"), task.sleep("3d").then(() => "gave up")]);
    const running = await team({
      top: relay("middle"),
      middle: { code: middle, calls: ["asker"] },
      asker: (task) => task.ask("Well?"),
    });
    for (let round = 0; round < 3; round += 1) {
      const { run } = await running.ask("go");
      await running.advance("4d");
      expect(await running.result(run)).toMatchObject({ text: "gave up", warnings: [] });
    }
  });
});

test("a run that failed over a timeout takes the late event in its retry", async () => {
  const solo: Agent = async (task) =>
    String((await task.waitFor("paid", { timeout: "1d" })) ?? task.reject("No payment."));
  const running = await team({ solo });
  const { run } = await running.ask("go");
  await running.advance("2d");
  await running.emit("paid", 7);
  expect((await retry(running, run)).text).toBe("7");
});
