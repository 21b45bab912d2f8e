import { expect, test } from "vitest";
import { type Agent, TeamError } from "../src/index.ts";
import { scriptedModel } from "../src/testing.ts";
import { team } from "./support/teams.ts";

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
