import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import type { Agent } from "../../src/index.ts";
import { Database } from "../../src/store/sqlite/database.ts";
import { MIGRATIONS } from "../../src/store/sqlite/migrations.ts";
import { folder, rpc, team, userMessage } from "../support/teams.ts";

/** Runs `before` until it asks, restarts the team with `after`, and answers. */
async function acrossRestart(before: Agent, after: Agent = before) {
  const stateDir = folder();
  const first = await team({ solo: before }, {}, { stateDir });
  const { run } = await first.ask("go");
  await first.stop();
  const second = await team({ solo: after }, {}, { stateDir });
  return { ...(await second.ask("answer", { continue: run })), timeline: await second.timeline(run) };
}

const storeOf = (stateDir: string, agent = "solo") =>
  new Database(join(stateDir, "agents", agent, "tasks.db"), MIGRATIONS);

describe("replay", () => {
  test("a recorded error is thrown again without running its step, and progress is not repeated", async () => {
    let runs = 0;
    const result = await acrossRestart(async (task) => {
      task.progress("starting");
      const error = await task
        .step("flaky", async () => {
          runs += 1;
          throw Object.assign(new Error("no such file"), { code: "ENOENT" });
        })
        .catch((thrown) => thrown);
      await task.ask("Go on?");
      return `${error.code} ${error.message}`;
    });
    expect([result.text, runs]).toEqual(["ENOENT no such file", 1]);
    expect(result.timeline.filter((entry) => entry.type === "progress")).toHaveLength(1);
  });

  test("changed code fails with replay_diverged before it spends anything", async () => {
    let spent = false;
    const result = await acrossRestart(
      async (task) => `${await task.step("old", async () => 1)} ${(await task.ask("Go on?")).text}`,
      async (task) => {
        await task.step("new", async () => {
          spent = true;
          return 2;
        });
      },
    );
    expect(result.error).toMatchObject({
      code: "replay_diverged",
      message: expect.stringMatching(/step "old".*step "new"/),
    });
    expect(spent).toBe(false);
  });

  const stepThenAsk: Agent = async (task) =>
    `${await task.step("old", async () => 1)} ${(await task.ask("Go on?")).text}`;

  test.for<[string, Agent, RegExp]>([
    ["leaves a step out", async (task) => (await task.ask("Go on?")).text, /step "old".*went on to ask "Go on\?"/],
    ["returns early", async () => "done", /step "old".*never asked/],
  ])("code that %s is named too", async ([, after, message]) => {
    expect((await acrossRestart(stepThenAsk, after)).error).toMatchObject({
      code: "replay_diverged",
      message: expect.stringMatching(message),
      hint: expect.stringContaining("a2a-team retry RUN"),
    });
  });

  test.for<[string, () => Promise<unknown>]>([
    ["a timer", () => sleep(3000)],
    ["a subprocess", () => promisify(execFile)(process.execPath, ["-e", "setTimeout(() => {}, 3000)"])],
  ])(
    "a replay that is slow on %s is waited for, though its other branch has something new to do",
    async ([, slowly]) => {
      const agent =
        (resumed: boolean): Agent =>
        async (task) => {
          const [first, second] = await Promise.all([
            (resumed ? slowly() : Promise.resolve()).then(() => task.step("first", async () => "a")),
            (resumed ? Promise.resolve() : new Promise(() => {})).then(() => task.step("second", async () => "b")),
            task.ask("Go on?"),
          ]);
          return first + second;
        };
      expect((await acrossRestart(agent(false), agent(true))).text).toBe("ab");
    },
  );

  test("a replay that waits on something shared, which it cannot be seen to, is waited for too", async () => {
    let ready: Promise<unknown> = Promise.resolve();
    const solo: Agent = async (task) => {
      const first = ready.then(() => task.step("first", async () => "a"));
      const answer = await sleep(50).then(() => task.ask("Go on?"));
      return (await first) + answer.text;
    };
    const stateDir = folder();
    const before = await team({ solo }, {}, { stateDir });
    const { run } = await before.ask("go");
    await before.stop();
    ready = sleep(4000);
    expect((await (await team({ solo }, {}, { stateDir })).ask("b", { continue: run })).text).toBe("ab");
  });

  test("a key stands for input that differs between replays", async () => {
    const result = await acrossRestart(
      async (task) => (await task.ask(`It is ${Math.random()}. Go on?`, { key: "go" })).text,
    );
    expect(result.text).toBe("answer");
  });

  test("journalled operations do not nest inside a step", async () => {
    const { ask } = await team({ solo: (task) => task.step("outer", () => task.step("inner", async () => "x")) });
    expect((await ask("go")).error?.code).toBe("nested_operation");
  });
});

describe("waiting", () => {
  test("a parked attempt throws nothing, and cannot write", async () => {
    const seen: string[] = [];
    const tasks: Parameters<Agent>[0][] = [];
    const stateDir = folder();
    const solo: Agent = async (task) => {
      tasks.push(task);
      try {
        task.write((await task.ask("Name?")).text);
      } catch {
        seen.push("caught");
      } finally {
        seen.push("finally");
      }
    };
    const { ask } = await team({ solo }, {}, { stateDir });
    const { run } = await ask("go");
    const db = storeOf(stateDir);
    await expect.poll(() => db.get("SELECT holder, due_at FROM tasks")).toEqual({ holder: null, due_at: null });
    db.close();
    tasks[0]?.write("from the dropped attempt");
    expect((await ask("Kim", { continue: run })).text).toBe("Kim");
    expect([seen, tasks.length]).toEqual([["finally"], 2]);
  });

  test("a long wait for a peer is parked, and the peer wakes it", async () => {
    let attempts = 0;
    let childRuns = 0;
    const stateDir = folder();
    const lead: Agent = (task) => {
      attempts += 1;
      return task.call("slow", "x");
    };
    const { ask } = await team(
      {
        lead: { code: lead, calls: ["slow"], park_after: "100ms" },
        async slow() {
          childRuns += 1;
          const db = storeOf(stateDir, "lead");
          while (db.get<any>("SELECT holder FROM tasks").holder) await sleep(20);
          db.close();
          return "done";
        },
      },
      {},
      { stateDir },
    );
    expect([(await ask("go")).text, childRuns, attempts]).toEqual(["done", 1, 2]);
  });

  test("a task that waits gives up its slot, and takes it back before it goes on", async () => {
    let active = 0;
    let most = 0;
    const busy = async () => {
      most = Math.max(most, ++active);
      await sleep(10);
      return active--;
    };
    const countdown: Agent = async (task) => {
      await task.step("before", busy);
      if (task.input.text !== "0") await task.call("solo", String(Number(task.input.text) - 1));
      await task.step("after", busy);
      return "done";
    };
    const { ask } = await team({ solo: { code: countdown, calls: ["solo"], concurrency: 1 } });
    const results = await Promise.all([ask("2"), ask("2"), ask("2")]);
    expect([results.map(({ text }) => text), most]).toEqual([["done", "done", "done"], 1]);
  });
});

describe("the store", () => {
  test("one message id makes one task, however often and however closely it is sent", async () => {
    let runs = 0;
    const { url } = await team({ solo: async () => `run ${++runs}` });
    const message = userMessage("go");
    const replies = await Promise.all(Array.from({ length: 8 }, () => rpc(url(), "SendMessage", { message })));
    expect([new Set(replies.map(({ result }) => result.task.id)).size, runs]).toEqual([1, 1]);
  });

  test("a damaged record is named and skipped, and the agent lives on", async () => {
    const stateDir = folder();
    const solo: Agent = async (task) => (task.input.text === "wait" ? (await task.ask("Go on?")).text : "fine");
    const first = await team({ solo }, {}, { stateDir });
    const [ended, waiting] = [await first.ask("quick"), await first.ask("wait")];
    await first.stop();
    const db = storeOf(stateDir);
    db.run("UPDATE commits SET events = substr(events, 1, 20) WHERE events LIKE '%task_submitted%'");
    db.close();

    const { ask, url } = await team({ solo }, {}, { stateDir });
    const { result } = await rpc(url(), "GetTask", { id: ended.run });
    expect(result.artifacts[0].parts).toEqual([{ text: "fine" }]);
    expect(JSON.stringify(result.metadata)).toContain(`of task ${ended.run} is damaged`);
    await expect
      .poll(async () => {
        await rpc(url(), "SendMessage", { message: userMessage("yes", { taskId: waiting.run }) });
        return JSON.stringify((await rpc(url(), "GetTask", { id: waiting.run })).result.metadata);
      })
      .toContain("record_damaged");
    expect((await ask("quick")).text).toBe("fine");
    expect(readFileSync(join(stateDir, "agents/solo/agent.log"), "utf8")).toContain(ended.run);
  });

  test("a store written by a newer version is refused untouched", async () => {
    const stateDir = folder();
    const db = storeOf(stateDir);
    db.exec("PRAGMA user_version = 999");
    db.close();
    const bytes = () => readFileSync(join(stateDir, "agents/solo/tasks.db"));
    const before = bytes();
    await expect(team({ solo: async () => "" }, {}, { stateDir })).rejects.toMatchObject({ code: "store_too_new" });
    expect(bytes().equals(before)).toBe(true);
  });

  test.for([
    [{ count: 2 }, ["wait", "new", "earlier turn"]],
    [{ age: "1ms" }, ["wait", "earlier turn"]],
  ] as const)("keep: %j removes old runs, and never unfinished work or its conversation", async ([keep, kept]) => {
    const stateDir = folder();
    const solo: Agent = async (task) => (task.input.text === "wait" ? (await task.ask("Go on?")).text : "fine");
    const first = await team({ solo }, {}, { stateDir });
    const { run } = await first.ask("earlier turn");
    for (const text of ["old", "older", "new"]) await first.ask(text);
    await first.ask("wait", { continue: run });
    await first.stop();
    const { url } = await team({ solo }, { keep }, { stateDir });
    const titles = async () =>
      (await rpc(url(), "ListTasks", {})).result.tasks.map((task: any) => task.history[0].parts[0].text);
    await expect.poll(titles).toEqual(kept);
  });
});
