import { symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { resultOf } from "../../src/core/task/result.ts";
import type { Agent } from "../../src/index.ts";
import { clientConnection, clientToken, request } from "../../src/team/client/client.ts";
import { loadTeam } from "../../src/team/load.ts";
import { readInside } from "../../src/team/runs/inside.ts";
import { readRun, readUpdates } from "../../src/team/runs/runs.ts";
import { testTeam } from "../../src/testing.ts";
import { cli } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { folder, rpc, teamFile, userMessage } from "../support/teams.ts";

const SECRET = "the-shop's-own-password";

async function start(code: Record<string, Agent>, settings: object = {}) {
  const server = await modelServer((_request, turn) => `reply ${turn}`);
  const names = Object.keys(code);
  const agents = names.map((name, at) => [
    name,
    { run: "./code.js", calls: names.slice(at + 1), env: ["SHOP_SECRET"] },
  ]);
  const dir = folder({
    "team.yaml": teamFile(Object.fromEntries(agents), { model: server.model, ...settings }),
    "code.js": "",
    ".env": `SHOP_SECRET="${SECRET}"`,
  });
  const file = await loadTeam(join(dir, "team.yaml"));
  const team = await testTeam(file.path, code, { stateDir: file.stateDir });
  onTestFinished(() => team.stop());
  const inside = async (run: string, as?: string) => readInside(file, await readRun(file, run), as);
  const retry = async (retryOf: string, from?: string, text = "go") => {
    const connection = clientConnection("entry", team.url(), true, clientToken(file));
    return resultOf(await request(connection, { content: { text }, data: { retryOf, from } }));
  };
  return { team, file, dir, server, inside, retry };
}

const lead: Agent = async (task) => {
  const plan = await task.generate({ system: "Plan in private.", text: task.input.text });
  const [work, check] = [await task.call("worker", "work"), await task.call("checker", "check")];
  return [plan, work, check].map(({ text }) => text).join(", ");
};
const worker: Agent = async (task) => {
  const draft = await task.generate(`Draft with ${task.env.SHOP_SECRET}`);
  return `${draft.text}, ${(await task.generate("Polish")).text}`;
};
const checker: Agent = async (task) => (await task.generate("Check")).text;

test("prompts are shown across hops, without secrets, and the system message to admins alone", async () => {
  const clients = {
    kim: { token: "kim's-token-which-is-long" },
    root: { token: "root's-token-which-is-long", admin: true },
  };
  const { team, file, dir, inside } = await start({ lead, worker, checker }, { clients });
  const { run } = await team.ask("go");
  const { calls } = await inside(run);
  expect(calls.map(({ step, agent, messages, reply }) => [step, agent, messages[0]?.text, reply?.text])).toEqual([
    ["1", "lead", "Plan in private.", "reply 1"],
    ["2.1", "worker", "Draft with [secret]", "reply 2"],
    ["2.2", "worker", "Polish", "reply 3"],
    ["3.1", "checker", "Check", "reply 4"],
  ]);
  expect(calls[0]).toMatchObject({ tokens: { outputTokens: 2 }, costUsd: expect.any(Number) });
  expect((await inside((await team.ask("go", { as: "root" })).run, "root")).calls[0]?.messages[0]?.text).toMatch(
    /^Plan/,
  );

  const own = await cli(dir, ["show", run, "--prompts", "--json", "--as", "kim"]);
  expect(own.json[0].messages.map(({ text }: any) => text)).toEqual(["[private]", "go"]);
  expect((await cli(dir, ["show", run, "--prompts", "--as", "root"])).stderr).toMatch(/run_not_found.*root has no run/);
  const served = await rpc(team.url(), "GetTask", { id: run }, { authorization: `Bearer ${clients.kim.token}` });
  expect(served.result.id).toBe(run);
  expect(JSON.stringify([served, await readUpdates(file, run)])).not.toContain("in private");
});

test("with `prompts: false` none is kept, and a run still resumes without paying twice", async () => {
  const asker: Agent = async (task) => `${(await task.generate("Think")).text} ${(await task.ask("Sure?")).text}`;
  const { team, inside, retry, server } = await start({ asker }, { prompts: false });
  const { run } = await team.ask("go");
  await team.ask("yes", { continue: run });
  expect((await inside(run)).calls).toEqual([]);
  const again = await retry(run, "2");
  expect((await team.ask("no", { continue: again.run })).text).toBe("reply 1 no");
  expect(server.requests).toHaveLength(1);
});

test("a reply that does not fit its schema is shown with the error", async () => {
  const strict: Agent = (task) => task.generate({ text: "Count", schema: { type: "object" } });
  const { team, inside } = await start({ strict });
  const { calls } = await inside((await team.ask("go")).run);
  expect(calls).toMatchObject([{ reply: { text: "reply 1" }, error: { code: "output_invalid" } }]);
});

test("a retry from an inner step reuses all before it, and leaves the first run as it was", async () => {
  const { team, dir, inside, retry } = await start({ lead, worker, checker });
  const first = await team.ask("go");
  const second = await retry(first.run, "2.2", "a request that is not the first run's");
  expect([second.text, second.usage.modelCalls]).toEqual(["reply 1, reply 2, reply 5, reply 6", 2]);
  const { steps } = await inside(second.run);
  expect(steps.filter(({ reused }) => reused).map(({ step }) => step)).toEqual(["1", "2.1"]);
  expect(await team.result(first.run)).toEqual(first);

  // Each retry takes its earlier steps from the run that it names.
  const third = await retry(first.run, "3");
  expect(third.text).toBe("reply 1, reply 2, reply 3, reply 7");
  expect((await retry(third.run, "2.2")).text).toBe("reply 1, reply 2, reply 8, reply 9");
  expect((await retry(first.run, "0")).usage.modelCalls).toBe(4);

  await expect(retry(first.run, "4")).rejects.toMatchObject({ code: "step_not_found" });
  const unknown = await cli(dir, ["retry", first.run, "--from", "2.3"]);
  expect([unknown.code, unknown.stderr]).toEqual([2, expect.stringContaining("1, 2, 2.1, 2.2, 3, 3.1")]);
});

test("a step that a cancel cut off is shown as such, and its repeat is asked about in the request's language", async () => {
  let begun = 0;
  const payer: Agent = async (task) => {
    await task.step("look", () => null);
    await task.step("pay", () => new Promise(() => (begun += 1)), { idempotent: false });
  };
  const { team, dir, retry } = await start({ payer });
  const sent = { message: userMessage("송금해 주세요"), configuration: { returnImmediately: true } };
  const { id } = (await rpc(team.url(), "SendMessage", sent)).result.task;
  await expect.poll(() => begun).toBe(1);
  await rpc(team.url(), "CancelTask", { id });
  expect((await cli(dir, ["show", id])).stdout).toMatch(/"look"\n.*"pay" \(cut off, and may have taken effect\)/);
  expect((await retry(id, undefined, "송금해 주세요")).question?.text).toContain("다시 실행할까요?");
});

test("after the step an approval is asked again, a key stays, and an effect with no key needs a yes", async () => {
  const keys: string[] = [];
  let mails = 0;
  const payer: Agent = async (task) => {
    if (!(await task.approve("pay"))) return "declined";
    await task.step("pay", ({ idempotencyKey }) => keys.push(idempotencyKey));
    return `mail ${await task.step("mail", () => ++mails, { idempotent: false })}`;
  };
  const { team, retry } = await start({ payer });
  const first = await team.ask("go");
  await team.ask("no", { continue: first.run });
  const second = await retry(first.run, "1");
  expect((await team.ask("yes", { continue: second.run })).text).toBe("mail 1");

  // The first run never got to the mail, but a retry of it knows what the second one did.
  for (const [run, from] of [
    [first.run, "1"],
    [second.run, "2"],
  ] as const) {
    const again = await retry(run, from);
    expect(again.question?.text).toBe("pay");
    expect((await team.ask("yes", { continue: again.run })).question?.text).toMatch(/^Repeat step "mail"\?/);
    expect((await team.ask("no", { continue: again.run })).text).toBe("mail 1");
  }
  expect([keys.length, new Set(keys).size, mails]).toEqual([3, 1, 1]);
});

test("from the step on, a retry takes today's side of a patch", async () => {
  let isChanged = false;
  const changing: Agent = async (task) => {
    await task.step("first", () => 1);
    const isNew = isChanged && task.patched("new");
    return task.step("second", () => (isNew ? "new" : "old"));
  };
  const { team, retry } = await start({ changing });
  const { run } = await team.ask("go");
  isChanged = true;
  expect((await retry(run, "2")).text).toBe("new");
});

test("a graph is run again from its start, on the thread as it was, unless that would repeat an effect", async () => {
  const graph = `
    import { MessagesAnnotation, StateGraph } from "@langchain/langgraph";
    import { taskOf } from "a2a-team/langgraph";
    let runs = 0;
    export default new StateGraph(MessagesAnnotation).addNode("count", async ({ messages }, config) => {
      await taskOf(config).step("note", () => 1, { idempotent: messages.at(-1).content !== "pay" });
      return { messages: [{ role: "assistant", content: "run " + ++runs + " saw " + messages.length }] };
    }).addEdge("__start__", "count").compile();`;
  const dir = folder({ "team.yaml": teamFile({ graph: { run: "./graph.ts" } }), "graph.ts": graph });
  symlinkSync(resolve("node_modules"), join(dir, "node_modules"));
  const file = await loadTeam(join(dir, "team.yaml"));
  const team = await testTeam(file.path, {}, { stateDir: file.stateDir });
  onTestFinished(() => team.stop());
  const connection = clientConnection("graph", team.url(), true, clientToken(file));
  const retry = (retryOf: string, from: string) =>
    request(connection, { content: { text: "" }, data: { retryOf, from } });

  const first = await team.ask("one");
  const second = await team.ask("two", { continue: first.run });
  expect([second.text, (await retry(second.run, "0")).text]).toEqual(["run 2 saw 3", "run 3 saw 3"]);
  expect((await retry(first.run, "1")).text).toBe("run 4 saw 1");
  await expect(retry(first.run, "2")).rejects.toThrow("only be run again from its start");
  await expect(retry((await team.ask("pay")).run, "0")).rejects.toThrow("twice");
});
