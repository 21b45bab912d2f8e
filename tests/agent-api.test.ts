import { expect, test } from "vitest";
import { type Agent, TeamError } from "../src/index.ts";
import { scriptedModel, testTeam } from "../src/testing.ts";
import { folder, rpc, team, teamFile, userMessage } from "./support/teams.ts";

const forwardTo =
  (peer: string): Agent =>
  (task) =>
    task.call(peer, task.input);

test("text, data and files cross a hop both ways", async () => {
  const { ask, files } = await team({
    lead: { code: forwardTo("worker"), calls: ["worker"] },
    worker: async ({ input }) => ({
      ...input,
      text: `${input.text}!`,
      basis: "web",
      sources: [{ url: "https://example.com" }],
    }),
  });
  const file = { name: "한글.bin", mediaType: "application/x-test", bytes: Buffer.from([0, 255, 7, 1]) };
  const result = await ask({ text: "hi", data: { n: 1 }, files: [file] });
  expect(result).toMatchObject({
    state: "completed",
    text: "hi!",
    data: { n: 1 },
    basis: "web",
    sources: [{ url: "https://example.com" }],
    files: [{ name: "한글.bin", mediaType: "application/x-test", size: 4 }],
    agents: ["lead", "worker"],
    review: "none",
    usage: { modelCalls: 0, costUsd: 0, complete: true },
    error: null,
  });
  expect(await files(result.run)).toEqual([file]);
});

test("a question travels up two hops, and its answer comes back down", async () => {
  const { ask } = await team({
    lead: { code: forwardTo("middle"), calls: ["middle"] },
    middle: { code: forwardTo("leaf"), calls: ["leaf"] },
    leaf: async (task) => `${(await task.ask("Name?")).text} ${await task.approve("greet", { loudly: true })}`,
  });
  const first = await ask("go");
  expect(first).toMatchObject({ state: "input-required", question: { kind: "input", text: "Name?" } });
  const second = await ask("Kim", { continue: first.run });
  expect(second.question).toMatchObject({ kind: "approval", text: "greet", details: { loudly: true } });
  expect(await ask("yes", { continue: first.run })).toMatchObject({ run: first.run, text: "Kim true" });
});

test("calls to one peer continue one conversation there", async () => {
  const { ask } = await team({
    lead: { code: forwardTo("worker"), calls: ["worker"] },
    worker: async ({ history, input }) => [...history.map((turn) => turn.input.text), input.text].join(","),
  });
  const first = await ask("a");
  expect((await ask("b", { continue: first.run })).text).toBe("a,b");
  expect((await ask("c")).text).toBe("c");
});

test("a model call two hops down is totalled at the root", async () => {
  const { ask } = await team(
    {
      lead: { code: forwardTo("middle"), calls: ["middle"] },
      middle: { code: forwardTo("leaf"), calls: ["leaf"] },
      leaf: { role: "assistant" },
    },
    {},
    { model: scriptedModel(["Hello there"]) },
  );
  expect(await ask("hi")).toMatchObject({
    text: "Hello there",
    basis: "model",
    models: ["scripted"],
    usage: { modelCalls: 1, outputTokens: 3, complete: true },
  });
});

test("a TeamError keeps its code across hops, and any other exception keeps its text to itself", async () => {
  const { ask } = await team({
    lead: { code: forwardTo("worker"), calls: ["worker"] },
    async worker(task) {
      if (task.input.text === "known") throw new TeamError("out_of_stock", "None left.", { hint: "Order more." });
      if (task.input.text === "decline") task.reject("Not my job.");
      throw new Error("password hunter2");
    },
  });
  expect((await ask("known")).error).toEqual({ code: "out_of_stock", message: "None left.", hint: "Order more." });
  expect(await ask("decline")).toMatchObject({ state: "rejected", error: { message: "Not my job." } });
  const crashed = await ask("other");
  expect(crashed).toMatchObject({ state: "failed", error: { code: "agent_error" } });
  expect(JSON.stringify(crashed)).not.toContain("hunter2");
});

test("an agent cannot call outside its list", async () => {
  const { ask } = await team({ manager: forwardTo("critic"), critic: async () => "reached" });
  expect((await ask("hello")).error?.code).toBe("peer_not_allowed");
});

test("the loser of a race is canceled when the task ends", async () => {
  let canceled = false;
  let begin = () => {};
  const begun = new Promise<void>((resolve) => {
    begin = resolve;
  });
  const { ask } = await team({
    lead: { code: (task) => Promise.race([task.call("slow", "x"), task.call("fast", "x")]), calls: ["slow", "fast"] },
    fast: () => begun.then(() => "fast"),
    slow: (task) =>
      new Promise(() => {
        task.signal.addEventListener("abort", () => {
          canceled = true;
        });
        begin();
      }),
  });
  expect(await ask("go")).toMatchObject({ text: "fast", usage: { complete: true } });
  await expect.poll(() => canceled).toBe(true);
});

test("a skill's data is validated both ways, and bad input starts no task", async () => {
  const number = { type: "object", properties: { n: { type: "number" } }, required: ["n"] };
  const code: Agent = async ({ input }) => ({ text: "", data: input.text === "bad" ? { n: "two" } : { n: 2 } });
  const { ask, url } = await team({ solo: { code, skills: [{ id: "double", input: number, output: number }] } });
  await expect(ask({ text: "", data: { n: "one" } }, { skill: "double" })).rejects.toMatchObject({
    code: "skill_input_invalid",
  });
  await expect(ask("x", { skill: "triple" })).rejects.toMatchObject({ code: "skill_unknown" });
  expect((await rpc(url(), "ListTasks", {})).result.totalSize).toBe(0);
  expect((await ask({ text: "", data: { n: 1 } }, { skill: "double" })).data).toEqual({ n: 2 });
  expect((await ask({ text: "bad", data: { n: 1 } }, { skill: "double" })).error?.code).toBe("skill_output_invalid");
});

test("a list pages through tasks of every state, the latest first", async () => {
  const { ask, url } = await team({
    solo: async (task) => (Number(task.input.text) % 2 ? task.reject("odd") : "even"),
  });
  const runs = [];
  for (let number = 0; number < 5; number += 1) runs.unshift((await ask(String(number))).run);
  const first = (await rpc(url(), "ListTasks", { pageSize: 3 })).result;
  const second = (await rpc(url(), "ListTasks", { pageSize: 3, pageToken: first.nextPageToken })).result;
  expect([...first.tasks, ...second.tasks].map((task) => task.id)).toEqual(runs);
  expect([first.totalSize, second.nextPageToken]).toEqual([5, ""]);
  expect((await rpc(url(), "ListTasks", { status: "TASK_STATE_REJECTED" })).result.totalSize).toBe(2);
});

test("a returned text replaces the streamed one, and a reply that is not one is an error", async () => {
  const { ask } = await team({
    async solo(task) {
      task.write("draft");
      return { keep: undefined, replace: "final", wrong: 42 }[task.input.text] as string;
    },
  });
  expect((await ask("keep")).text).toBe("draft");
  expect((await ask("replace")).text).toBe("final");
  expect((await ask("wrong")).error?.code).toBe("reply_invalid");
});

test("a test team fails when a scripted reply goes unused", async () => {
  const dir = folder({ "team.yaml": teamFile({ solo: { role: "assistant" } }) });
  const { stop } = await testTeam(`${dir}/team.yaml`, {}, { model: scriptedModel(["never asked for"]) });
  await expect(stop()).rejects.toThrow("unused");
});

test("follow-ups that are sent while an answer is under way wait for it, in their order", async () => {
  let finish = () => {};
  const finished = new Promise<void>((resolve) => {
    finish = resolve;
  });
  const running = await team({
    async solo(task) {
      if (task.input.text === "one") await finished;
      if (task.input.text === "ask") await task.ask("Which?");
      return task.history.map(({ input }) => input.text).join();
    },
  });
  const send = async (text: string, contextId: string, returnImmediately = true) =>
    (
      await rpc(running.url(), "SendMessage", {
        message: userMessage(text, { contextId }),
        configuration: { returnImmediately },
      })
    ).result.task;
  const [, two, three] = [await send("one", "c"), await send("two", "c"), await send("three", "c")];
  await send("ask", "other", false);
  expect((await send("next", "other", false)).status.state).toBe("TASK_STATE_COMPLETED");
  expect((await running.result(two.id)).state).toBe("submitted");
  finish();
  await expect.poll(async () => (await running.result(three.id)).text).toBe("one,two");
});
