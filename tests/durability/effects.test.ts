import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { type Agent, TeamError } from "../../src/index.ts";
import { scriptedModel, type TestTeam } from "../../src/testing.ts";
import { type Heard, peer, said } from "../client/peers.ts";
import { cli } from "../support/cli.ts";
import { folder, retry, rpc, team, teamFile, userMessage } from "../support/teams.ts";

const never = new Promise<never>(() => {});
const busy = () => new TeamError("busy", "Not now.", { transient: true });

const PAY = `import { appendFileSync, readFileSync } from "node:fs";
export const pay = (task) => task.step("pay", async ({ idempotencyKey }) => {
  appendFileSync("payments", idempotencyKey + "\\n");
  if (readFileSync("payments", "utf8").trim().split("\\n").length === 1) await new Promise(() => {});
  return "paid";
});`;

const PAYERS = {
  "a step": `${PAY}\nexport default pay;`,
  "a graph's step": `${PAY}
    import { Annotation, StateGraph } from "@langchain/langgraph";
    import { taskOf } from "a2a-team/langgraph";
    export default new StateGraph(Annotation.Root({ input: Annotation, output: Annotation }))
      .addNode("pay", async (_, config) => ({ output: await pay(taskOf(config)) })).addEdge("__start__", "pay").compile();`,
};

describe("retry", () => {
  test.for(Object.entries(PAYERS))(
    "keeps the key of %s that the time limit cut, one hop down, and only once",
    async ([, code]) => {
      const agents = {
        desk: { run: "./desk.mjs", calls: ["till"] },
        till: { run: "./till.ts", limits: { time: "6s" } },
      };
      const dir = folder({
        "desk.mjs": 'export default (task) => task.call("till", task.input);',
        "till.ts": code,
        "team.yaml": teamFile(agents),
      });
      const failed = (await cli(dir, ["ask", "go", "--json"])).json;
      expect(failed.error.code).toBe("budget_exceeded");
      const retried = (await cli(dir, ["retry", failed.run, "--json"])).json;
      expect(retried.text).toBe("paid");
      const again = await cli(dir, ["retry", failed.run]);
      expect(again).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(`run ${retried.run}, which ended as completed`),
      });
      const keys = readFileSync(join(dir, "payments"), "utf8").trim().split("\n");
      expect([keys.length, new Set(keys).size]).toEqual([2, 1]);
    },
  );

  test("goes on from the last of a chain, and of several at once only one starts", async () => {
    const ran: string[] = [];
    const solo: Agent = async (task) => {
      for (const name of ["one", "two"]) {
        await task.step(name, async () => {
          if (!ran.includes(name) && ran.push(name)) throw new Error("not yet");
          return ran.push(name);
        });
      }
      return "done";
    };
    const running = await team({ solo });
    const { run } = await running.ask("go");
    expect((await retry(running, run)).error.code).toBe("agent_error");
    const together = await Promise.all([1, 2, 3].map(() => retry(running, run)));
    expect(together.map(({ text, refusal }) => text ?? /has been retried/.test(refusal)).sort()).toEqual([
      "done",
      true,
      true,
    ]);
    expect(ran).toEqual(["one", "one", "two", "two"]);
  });

  test("after a prompt edit runs the step that the model now asks for, and keeps those before it", async () => {
    const ran: string[] = [];
    let prompt = "Which order?";
    const solo: Agent = async (task) => {
      await task.step("reserve", async () => ran.push("reserve"));
      const order = (await task.generate(prompt)).text;
      const record = await task.step("find_order", async () => `record of ${order}`);
      if (order === "A-1") throw new TeamError("wrong", "That is the wrong order.");
      return record;
    };
    const running = await team({ solo }, {}, { model: scriptedModel(["A-1", "B-2"]) });
    const { run } = await running.ask("go");
    prompt = "Which order is the latest?";
    expect(await retry(running, run)).toMatchObject({
      text: "record of B-2",
      warnings: [expect.stringContaining("find_order")],
    });
    expect(ran).toEqual(["reserve"]);
  });

  test("asks for an approval again, and does not then repeat what it had allowed", async () => {
    let [paid, broken] = [0, true];
    const solo: Agent = async (task) => {
      if (await task.approve("pay")) await task.step("pay", async () => ++paid);
      if (broken) throw new Error("a bug");
      return "done";
    };
    const running = await team({ solo });
    const { run } = await running.ask("yes", { continue: (await running.ask("go")).run });
    broken = false;
    const retried = await retry(running, run);
    expect(retried.question.text).toBe("pay");
    expect([(await running.ask("yes", { continue: retried.run })).text, paid]).toEqual(["done", 1]);
  });
});

describe("retries", () => {
  test("agree with a finally", async () => {
    const ran: string[] = [];
    const code: Agent = async (task) => {
      try {
        return await task.step("work", async () => (ran.push("work") === 1 ? Promise.reject(busy()) : "done"));
      } finally {
        await task.step("tidy", async () => ran.push("tidy"));
      }
    };
    const { ask } = await team({ solo: { code, retries: 1 } });
    expect([(await ask("go")).text, ran]).toEqual(["done", ["work", "tidy", "work"]]);
  });

  test("run again a step whose error the agent calls passing", async () => {
    let runs = 0;
    const code: Agent = (task) =>
      task
        .step("fetch", async () => (++runs === 1 ? Promise.reject(new Error("reset")) : "done"))
        .catch(() => Promise.reject(busy()));
    const { ask } = await team({ solo: { code, retries: 1 } });
    expect((await ask("go")).text).toBe("done");
  });

  test("agree with an orchestrator's fallback, and a callee repeats no finished step", async () => {
    let [asked, paid] = [0, 0];
    const { ask } = await team({
      lead: { role: "orchestrator", calls: ["first", "second"], fallback: ["first", "second"], retries: 1 },
      async first(task) {
        await task.step("pay", async () => ++paid);
        return ++asked === 1 ? Promise.reject(busy()) : "found";
      },
      second: () => Promise.reject(busy()),
    });
    expect([(await ask("What is the quorum?")).text, paid]).toEqual(["found", 1]);
  });
});

describe("an MCP call that is cut off", () => {
  const bank = { command: process.execPath, args: [fileURLToPath(new URL("bank-server.mjs", import.meta.url))] };
  const callOf = (name: string) => ({ toolCalls: [{ name, input: {} }] });

  async function cutOff(tool: string) {
    const [stateDir, log] = [folder(), join(folder(), "calls")];
    const clerk = { role: "assistant", mcp: { bank: { ...bank, args: [...bank.args, log] } }, approve: ["*"] };
    const calls = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n").length : 0);
    const first = await team({ clerk }, {}, { stateDir, model: scriptedModel([callOf(tool)]) });
    const { run } = await first.ask("Pay it");
    await rpc(first.url(), "SendMessage", {
      message: userMessage("yes", { taskId: run }),
      configuration: { returnImmediately: true },
    });
    await expect.poll(calls).toBe(1);
    await first.stop();
    const second = await team(
      { clerk },
      {},
      { stateDir, model: scriptedModel([({ messages }) => messages!.at(-1)!.text]) },
    );
    const state = async () => (await rpc(second.url(), "GetTask", { id: run })).result.status;
    return { run, calls, state, ask: second.ask };
  }

  test.for([
    ["no", 1, /unknown/],
    ["yes", 2, /done/],
  ] as const)("is left to the person, who says %s", async ([answer, times, told]) => {
    const { run, calls, state, ask } = await cutOff("pay");
    await expect.poll(async () => JSON.stringify(await state())).toMatch(/INPUT_REQUIRED.*outcome is unknown/);
    expect((await ask(answer, { continue: run })).text).toMatch(told);
    expect(calls()).toBe(times);
  });

  test("is made again unasked if its server calls it idempotent", async () => {
    const { calls, state } = await cutOff("set_limit");
    await expect.poll(async () => (await state()).state).toBe("TASK_STATE_COMPLETED");
    expect(calls()).toBe(2);
  });

  test("by its timeout is not repeated by the model unasked", async () => {
    const log = join(folder(), "calls");
    const clerk = { role: "assistant", mcp: { bank: { ...bank, args: [...bank.args, log], timeout: "2s" } } };
    const { ask } = await team({ clerk }, {}, { model: scriptedModel([callOf("pay"), callOf("pay")]) });
    expect((await ask("Pay it")).question?.text).toMatch(/pay again\?.*unknown/);
    expect(readFileSync(log, "utf8")).toBe("pay\n");
  });
});

describe("another vendor's agent", () => {
  const lead = { code: ((task) => task.call("vendor", "job")) as Agent, calls: ["vendor"] };
  const failingOnce = (fail: (heard: Heard) => unknown) =>
    peer((heard, count) => (count === 1 ? fail(heard) : heard.result({ message: said("done") })));

  test.for<[string, (heard: Heard) => unknown]>([
    ["504", (heard) => heard.json({}, 504)],
    ["502", (heard) => heard.json({}, 502)],
    ["500", (heard) => heard.json({}, 500)],
    ["Envoy's 503", (heard) => heard.json({}, 503, { server: "istio-envoy" })],
    ["a broken connection", (heard) => heard.response.destroy()],
    ["a stream that ends empty", (heard) => heard.events().end()],
    ["a timeout", () => never],
  ])("is not sent its job again after %s", async ([, fail]) => {
    const { url, calls } = await failingOnce(fail);
    const { ask } = await team({ lead: { ...lead, calls: [{ agent: "vendor", timeout: "2s" }] }, vendor: { url } });
    expect((await ask("go")).error).toMatchObject({
      uncertain: true,
      hint: expect.stringContaining("not known whether"),
    });
    expect(calls).toHaveLength(1);
  });

  test.for([
    [429, {}],
    [503, {}],
    [504, { drops_repeats: true }],
  ] as const)("is sent it again after %i, with %j", async ([status, settings]) => {
    const { url, calls } = await failingOnce((heard) => heard.json({}, status));
    const { ask } = await team({ lead, vendor: { url, ...settings } });
    expect((await ask("go")).text).toBe("done");
    expect(calls.map(({ body }) => body.params.message.messageId)).toEqual(
      Array(2).fill(calls[0]!.body.params.message.messageId),
    );
  });

  const WAYS: Record<string, (url: string, heard: Heard[]) => Promise<[TestTeam, string]>> = {
    async "`retries`"(url) {
      const running = await team({ lead: { ...lead, retries: 1 }, vendor: { url } });
      return [running, (await running.ask("go")).run];
    },
    async "`retry`"(url) {
      const running = await team({ lead, vendor: { url } });
      return [running, (await retry(running, (await running.ask("go")).run)).run];
    },
    async "the agent's own loop"(url) {
      const code: Agent = (task) => task.call("vendor", "job").catch(() => task.call("vendor", "job"));
      const running = await team({ lead: { ...lead, code }, vendor: { url } });
      return [running, (await running.ask("go")).run];
    },
    async "a resume"(url, heard) {
      const stateDir = folder();
      const first = await team({ lead, vendor: { url } }, {}, { stateDir });
      const sent = await rpc(first.url(), "SendMessage", {
        message: userMessage("go"),
        configuration: { returnImmediately: true },
      });
      await expect.poll(() => heard).toHaveLength(1);
      await first.stop();
      return [await team({ lead, vendor: { url } }, {}, { stateDir }), sent.result.task.id];
    },
  };

  test.for(Object.entries(WAYS))("gets it again through %s only once the person says so", async ([way, begin]) => {
    const { url, calls } = await failingOnce((heard) => way === "a resume" || heard.json({}, 504));
    const [running, run] = await begin(url, calls);
    const status = async () => JSON.stringify((await rpc(running.url(), "GetTask", { id: run })).result.status);
    await expect.poll(status).toMatch(/INPUT_REQUIRED.*outcome is unknown/);
    expect(calls).toHaveLength(1);
    expect([(await running.ask("yes", { continue: run })).text, calls.length]).toEqual(["done", 2]);
  });
});
