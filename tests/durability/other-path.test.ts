import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Agent, defineTool, type StepOptions, type Task, TeamError } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing.ts";
import { cli } from "../support/cli.ts";
import { folder, retry, team, teamFile } from "../support/teams.ts";

/** Takes one entry for each idempotency key, as a payment provider does. */
function ledger() {
  const entries = new Map<string, string>();
  const post = (task: Task, name: string, entry: string, options?: StepOptions) =>
    task.step(
      name,
      async ({ idempotencyKey }) => {
        if (!entries.has(idempotencyKey)) entries.set(idempotencyKey, entry);
        return entries.get(idempotencyKey);
      },
      options,
    );
  return { post, entries: () => [...entries.values()] };
}

function failsOnce() {
  let tries = 0;
  return async () => {
    if (++tries === 1) throw new TeamError("busy", "Not now.", { transient: true });
  };
}

describe("a loop that takes up an item that it had skipped", () => {
  async function charging(keyed: boolean) {
    const { post, entries } = ledger();
    const check = failsOnce();
    const code: Agent = async (task) => {
      let failure: unknown;
      for (const item of ["A", "B"]) {
        try {
          await task.step(`check ${item}`, async () => item === "A" && check());
          await post(task, "charge", item, keyed ? { key: item } : {});
        } catch (error) {
          failure = error;
        }
      }
      if (failure) throw failure;
      return "done";
    };
    const running = await team({ solo: { code, retries: 1 } });
    return { running, entries, result: await running.ask("go") };
  }

  test("charges each once when its steps have keys", async () => {
    const { result, entries } = await charging(true);
    expect([result.text, entries()]).toEqual(["done", ["B", "A"]]);
  });

  test("is stopped before it charges one twice when they have none, in a retry too", async () => {
    const { running, result, entries } = await charging(false);
    const error = { code: "replay_diverged", message: expect.stringContaining('step "charge"') };
    expect(result.error).toMatchObject(error);
    expect((await retry(running, result.run)).error).toMatchObject(error);
    expect(entries()).toEqual(["B"]);
  });
});

describe("a charge that was refunded", () => {
  async function ordering(options: StepOptions) {
    const { post, entries } = ledger();
    const stock = failsOnce();
    const code: Agent = async (task) => {
      await post(task, "charge", "+10");
      try {
        await task.step("stock", stock);
      } catch (error) {
        await post(task, "refund", "-10", options);
        throw error;
      }
      return "paid";
    };
    const running = await team({ solo: { code, retries: 1 } });
    return { running, entries, result: await running.ask("go") };
  }

  test("is made anew, under a new key, if the refund says what it undoes", async () => {
    const { result, entries } = await ordering({ undoes: "charge" });
    expect([result.text, result.warnings, entries()]).toEqual(["paid", [], ["+10", "-10", "+10"]]);
  });

  test("otherwise counts as made only once the person says that it stands", async () => {
    const { running, result, entries } = await ordering({});
    expect(result.question?.text).toMatch(/^Does the step "charge" still stand\?.*step "refund"/);
    expect((await running.ask("no", { continue: result.run })).error?.code).toBe("effect_undone");
    const again = await retry(running, result.run);
    expect(again.question.text).toBe(result.question?.text);
    expect((await running.ask("yes", { continue: again.run })).text).toBe("paid");
    expect(entries()).toEqual(["+10", "-10"]);
  });

  test("is not suspected behind a step that says it undoes nothing", async () => {
    expect((await ordering({ undoes: false })).result.text).toBe("paid");
  });

  test("is not suspected behind a `finally`", async () => {
    const { post, entries } = ledger();
    const stock = failsOnce();
    const code: Agent = async (task) => {
      await post(task, "charge", "+10");
      await task.step("stock", stock).finally(() => post(task, "log", "tried"));
      return "paid";
    };
    const { text } = await (await team({ solo: { code, retries: 1 } })).ask("go");
    expect([text, entries()]).toEqual(["paid", ["+10", "tried"]]);
  });

  test("is suspected too when the failure was thrown outside any step", async () => {
    const { post } = ledger();
    const stock = failsOnce();
    const code: Agent = async (task) => {
      await post(task, "charge", "+10");
      await stock().catch((error) => post(task, "refund", "-10").then(() => Promise.reject(error)));
    };
    const { question } = await (await team({ solo: { code, retries: 1 } })).ask("go");
    expect(question?.text).toMatch(/^Does the step "charge" still stand/);
  });

  test.for([
    ["yes", ["+10", "-10", "+10"]],
    ["no", ["+10", "-10"]],
  ] as const)(
    "is asked about before it is reused when the refund's reply was lost (%s)",
    async ([answer, expected]) => {
      const { post, entries } = ledger();
      const stock = failsOnce();
      const refunds: string[] = [];
      const code: Agent = async (task) => {
        await post(task, "charge", "+10");
        await task.step("stock", stock).catch(async (error) => {
          const lost = () => refunds.push("-10") && Promise.reject(new TypeError("fetch failed"));
          await task.step("refund", lost, { undoes: "charge" }).catch(() => {});
          throw error;
        });
        return "paid";
      };
      const running = await team({ solo: { code, retries: 1 } });
      const { run, question } = await running.ask("go");
      expect(question?.text).toMatch(/^Repeat step "charge"\? An earlier try began to take it back/);
      expect((await running.ask(answer, { continue: run })).text).toBe("paid");
      expect(entries().toSpliced(1, 0, ...refunds)).toEqual(expected);
    },
  );

  test("is refunded even if the refund names no step that ran", async () => {
    const { result, entries } = await ordering({ undoes: "pay" });
    expect([result.warnings, result.state, entries()]).toEqual([
      [expect.stringContaining('undoes "pay"')],
      "input-required",
      ["+10", "-10"],
    ]);
  });
});

describe("a retry after a prompt edit", () => {
  async function edited(act: (task: Task, words: string) => Promise<unknown>, others = {}) {
    let prompt = "first";
    const desk: Agent = async (task) => {
      await act(task, (await task.generate(prompt)).text);
      if (prompt === "first") throw new Error("a bug");
      return "done";
    };
    const agents = { desk: { code: desk, calls: Object.keys(others) }, ...others };
    const running = await team(agents, {}, { model: scriptedModel(["Pay it.", "Please pay."]) });
    const { run } = await running.ask("go");
    prompt = "second";
    return { running, retried: await retry(running, run) };
  }

  test("asks before a peer that had an effect is called in other words", async () => {
    const { post, entries } = ledger();
    const till: Agent = (task) => post(task, "charge", "10").then(String);
    const { running, retried } = await edited((task, words) => task.call("till", words), { till });
    expect(retried.question.text).toMatch(/Repeat call "till"\? .* other input/);
    expect(entries()).toEqual(["10"]);
    expect([(await running.ask("yes", { continue: retried.run })).text, entries()]).toEqual(["done", ["10", "10"]]);
  });

  test("does not ask about a peer that only read", async () => {
    const shelf: Agent = (task) => task.step("look", async () => "found");
    expect((await edited((task, words) => task.call("shelf", words), { shelf })).retried.text).toBe("done");
  });

  test("goes on with a finished mail when the person says no to a second", async () => {
    let sent = 0;
    const { running, retried } = await edited((task) => task.step("mail", async () => ++sent, { idempotent: false }));
    expect(retried.question.text).toContain("An earlier try finished it");
    expect([(await running.ask("no", { continue: retried.run })).text, sent]).toEqual(["done", 1]);
  });

  test("asks before a tool is run under a new call id", async () => {
    let [prompt, issued] = ["first", 0];
    const input = { type: "object" };
    const coupon = defineTool({
      name: "coupon",
      description: "Issues one.",
      input,
      idempotent: false,
      run: () => ++issued,
    });
    const solo: Agent = async (task) => {
      await task.generate({ text: prompt, tools: [coupon] });
      throw new Error("a bug");
    };
    const calling = (id: string) => ({ toolCalls: [{ id, name: "coupon", input: {} }] });
    const running = await team({ solo }, {}, { model: scriptedModel([calling("a"), "Done.", calling("b")]) });
    const { run } = await running.ask("go");
    prompt = "second";
    expect((await retry(running, run)).question.text).toMatch(/^Repeat step "coupon"\?/);
    expect(issued).toBe(1);
  });
});

test("a retry asks before it repeats the effect of a peer that no longer has the task", async () => {
  const dir = folder({
    "desk.mjs": 'export default (task) => task.call("till", "go");',
    "till.mjs": `import { appendFileSync } from "node:fs";
      export default async (task) => {
        await task.step("pay", async ({ idempotencyKey }) => appendFileSync("payments", idempotencyKey + "\\n"));
        throw new Error("a bug");
      };`,
    "team.yaml": teamFile({ desk: { run: "./desk.mjs", calls: ["till"] }, till: { run: "./till.mjs" } }),
  });
  const { run } = (await cli(dir, ["ask", "go", "--json"])).json;
  rmSync(join(dir, ".a2a-team/agents/till"), { recursive: true });
  expect((await cli(dir, ["retry", run, "--json"])).json.question.text).toContain("removed the record");
  expect(readFileSync(join(dir, "payments"), "utf8").trim().split("\n")).toHaveLength(1);
});

test("a graph has its files after a pause, and its listed step waits for approval", async () => {
  const dir = folder({
    "a.txt": "계약서",
    "graph.ts": `import { Annotation, StateGraph } from "@langchain/langgraph";
      import { taskOf } from "a2a-team/langgraph";
      export default new StateGraph(Annotation.Root({ files: Annotation, output: Annotation }))
        .addNode("pay", async ({ files: [file] }, config) => {
          await taskOf(config).step("pay", async () => true);
          return { output: [file.bytes, await file.read()].map((bytes) => new TextDecoder().decode(bytes)).join() };
        }).addEdge("__start__", "pay").compile();`,
    "team.yaml": teamFile({ solo: { run: "./graph.ts", approve: ["pay"] } }),
  });
  const { run, question } = (await cli(dir, ["ask", "go", "--file", "a.txt", "--json"])).json;
  expect(question.text).toBe("pay");
  expect((await cli(dir, ["ask", "yes", "--continue", run, "--json"])).json.text).toBe("계약서,계약서");
});
