import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, test } from "vitest";
import * as z from "zod";
import { promptsIn } from "../src/core/task/prompt-log.ts";
import { type Agent, defineTool, type Prompt, TeamError, type Tool } from "../src/index.ts";
import { scriptedModel } from "../src/testing.ts";
import { folder, team } from "./support/teams.ts";

const calls = (...named: [string, object?][]) => ({
  toolCalls: named.map(([name, input = {}]) => ({ name, input: input as never })),
});
const resultsIn = ({ messages = [] }: Prompt) => messages.flatMap(({ role, text }) => (role === "tool" ? text : []));
const using =
  (...tools: Tool[]): Agent =>
  (task) =>
    task.generate({ text: task.input.text, tools });
const tool = (name: string, run: () => unknown) => defineTool({ name, description: name, input: z.object({}), run });

test("the calls of a turn run in parallel with parsed input, and the answer is typed data", async () => {
  let arrived = () => {};
  const both = new Promise<void>((resolve) => {
    arrived = resolve;
  });
  const find = defineTool({
    name: "find",
    description: "Finds an order",
    input: z.object({ number: z.string(), limit: z.number().default(5) }),
    async run({ number, limit }, { person }) {
      if (number === "second") arrived();
      await both;
      return { number, limit, person };
    },
  });
  const solo: Agent = async (task) => ({
    text: "",
    data: (await task.generate({ text: "go", tools: [find], schema: z.object({ ok: z.boolean() }) })).data,
  });
  const model = scriptedModel([
    calls(["find", { number: "first" }], ["find", { number: "second" }], ["find", { number: 3 }]),
    { data: { ok: true } },
  ]);
  expect(await (await team({ solo }, {}, { model })).ask("go")).toMatchObject({
    data: { ok: true },
    usage: { modelCalls: 2 },
  });
  expect(resultsIn(model.prompts[1]!)).toEqual([
    '{"number":"first","limit":5,"person":"local"}',
    '{"number":"second","limit":5,"person":"local"}',
    expect.stringContaining("does not fit"),
  ]);
});

test("an approved tool is asked for once, and after a restart nothing finished is repeated", async () => {
  const ran: string[] = [];
  const solo = {
    code: using(
      tool("look", () => ran.push("look")),
      tool("delete_all", () => ran.push("delete")),
    ),
    approve: ["delete*"],
  };
  const stateDir = folder();
  const first = await team({ solo }, {}, { stateDir, model: scriptedModel([calls(["look"]), calls(["delete_all"])]) });
  const { run, question } = await first.ask("go");
  await first.stop();
  const { ask } = await team({ solo }, {}, { stateDir, model: scriptedModel(["Done."]) });
  expect([question?.text, (await ask("yes", { continue: run })).text, ran]).toEqual([
    "delete_all",
    "Done.",
    ["look", "delete"],
  ]);
});

test("a flow's call passes the agent's approvals, and cannot reach its reviewer", async () => {
  const relay = defineTool({
    name: "relay",
    description: "",
    input: z.object({ to: z.string() }),
    flow: async ({ to }, task) => (await task.call(to, "hi")).text,
  });
  const model = scriptedModel([
    calls(["relay", { to: "critic" }]),
    calls(["relay", { to: "mailer" }]),
    "```js\nlet one = 1;\n```",
  ]);
  const lead = { code: using(relay), calls: ["mailer"], approve: ["mailer"], review: { by: ["critic"] } };
  const { ask } = await team(
    { lead, mailer: async () => "sent", critic: { role: "reviewer", checks: ["syntax"] } },
    {},
    { model: { lead: model } },
  );
  const { run, question } = await ask("go");
  expect([question?.text, (await ask("no", { continue: run })).review]).toEqual(["call mailer", "passed"]);
  expect(resultsIn(model.prompts[2]!)).toEqual([
    expect.stringContaining("may not call its reviewer"),
    expect.stringContaining("did not approve"),
  ]);
});

test("the model is told why a tool failed, and the caller only what a TeamError says", async () => {
  const tools = [
    tool("buggy", () => Promise.reject(new Error("row 7 of /srv/db"))),
    tool("strict", () => Promise.reject(new TeamError("closed", "We are closed."))),
  ];
  const model = scriptedModel([calls(["buggy"]), calls(["strict"]), "Sorry."]);
  expect((await (await team({ solo: using(...tools) }, {}, { model })).ask("go")).warnings).toEqual([
    "The tool buggy failed.",
    "We are closed.",
  ]);
  expect(resultsIn(model.prompts[2]!)).toEqual(["Error: row 7 of /srv/db", "Error: We are closed."]);
});

test("the run's budget stops a loop", async () => {
  let count = 0;
  const model = scriptedModel([calls(["next"]), calls(["next"])]);
  const { ask } = await team({ solo: using(tool("next", () => ++count)) }, { limits: { model_calls: 2 } }, { model });
  expect([(await ask("go")).error?.code, count]).toEqual(["budget_exceeded", 2]);
});

test("a tool's picture reaches the model as one", async () => {
  const picture = { name: "chart.png", mediaType: "image/png", bytes: Buffer.from([1, 2, 3]) };
  const model = scriptedModel([calls(["draw"]), "Seen."]);
  await (await team({ solo: using(tool("draw", () => ({ text: "A chart", files: [picture] }))) }, {}, { model })).ask(
    "go",
  );
  expect(model.prompts[1]?.messages?.at(-1)).toMatchObject({
    text: "A chart",
    files: [{ name: "chart.png", bytes: { length: 3 } }],
  });
});

test("the model is told how much of a long result was left out, under the key that stored runs have", async () => {
  const model = scriptedModel([calls(["read"]), "Read."]);
  const stateDir = folder({});
  await (await team({ solo: using(tool("read", () => "x".repeat(530_000))) }, {}, { model, stateDir })).ask("go");
  expect(resultsIn(model.prompts[1]!)[0]).toContain("[500000 characters left out]");
  const db = new DatabaseSync(join(stateDir, "agents/solo/tasks.db"), { readOnly: true });
  expect(JSON.stringify(db.prepare("SELECT events FROM commits").all()).match(/turn 2, \w+/)?.[0]).toBe(
    "turn 2, 513d14d2136970b4",
  );
  db.close();
});

test.for(["stated", "found out"])(
  "past a window that is %s, the oldest results are shortened, and the run says so",
  async (how) => {
    let page = 0;
    const full = () => {
      throw new TeamError("model_context_full", "The prompt is too long.");
    };
    const script = scriptedModel([
      calls(["read"]),
      calls(["read"]),
      calls(["read"]),
      ...(how === "stated" ? [] : [full]),
      "Read.",
    ]);
    const model = Object.assign(script, { contextTokens: how === "stated" ? 10_000 : undefined });
    const result = await (
      await team({ solo: using(tool("read", () => String(++page).repeat(9000))) }, {}, { model })
    ).ask("go");
    expect(result).toMatchObject({ text: "Read.", warnings: [expect.stringContaining("shortened")] });
    const [oldest, , newest] = resultsIn(model.prompts.at(-1)!);
    expect([oldest?.includes("characters left out"), newest?.length]).toEqual([true, 9000]);
  },
);

test("an assistant takes a module's tools and its peers, and cites what a peer found", async () => {
  const orders = `export const find = { name: "find_order", description: "Finds", input: { type: "object" }, run: () => "A-1 is late" };
    export const unrelated = 3;`;
  const handbook: Agent = async ({ input }) => ({
    text: `18 days [1], given ${input.files?.length ?? 0}`,
    sources: [{ file: "leave.pdf", page: 2 }],
  });
  const model = scriptedModel([calls(["find_order"], ["ask_handbook", { request: "Leave?" }]), "It is 18 days [1]."]);
  const members = { desk: { role: "assistant", tools: ["./orders.mjs", "peers"], calls: ["handbook"] }, handbook };
  const { ask } = await team(members, {}, { model: { desk: model }, files: { "orders.mjs": orders } });
  const files = [{ name: "scan.png", mediaType: "image/png", bytes: Buffer.from([1]) }];
  expect(await ask({ text: "go", files })).toMatchObject({
    basis: "documents",
    sources: [{ file: "leave.pdf", page: 2 }],
    warnings: [],
  });
  expect(resultsIn(model.prompts[1]!)).toEqual(["A-1 is late", expect.stringContaining("18 days [1], given 0")]);
  expect(model.prompts[0]?.messages?.[0]).toMatchObject({ files: [{ name: "scan.png" }] });
});

test("a model cannot tell a peer that the work is a refactoring", async () => {
  const coder: Agent = async ({ input }) => JSON.stringify(input.data);
  const model = scriptedModel([calls(["ask_coder", { request: "Fix", data: { base: "main", refactor: true } }]), "Ok"]);
  const members = { desk: { role: "assistant", tools: ["peers"], calls: ["coder"] }, coder };
  await (await team(members, {}, { model: { desk: model } })).ask("Fix it");
  expect(resultsIn(model.prompts[1]!)).toEqual(['{"base":"main"}']);
});

test("each call's messages are on record, each stored once and with no secret, across a restart", async () => {
  const solo = {
    code: using(
      tool("look", () => "the key is hunter2-hunter2"),
      tool("send", () => "sent"),
    ),
    approve: ["send"],
    env: ["KEY"],
  };
  const options = { stateDir: folder(), env: { KEY: "hunter2-hunter2" } };
  const before = await team({ solo }, {}, { ...options, model: scriptedModel([calls(["look"]), calls(["send"])]) });
  const { run } = await before.ask("go");
  await before.stop();
  const after = await team({ solo }, {}, { ...options, model: scriptedModel(["done"]) });
  await after.ask("yes", { continue: run });
  await after.stop();

  const db = new DatabaseSync(join(options.stateDir, "agents/solo/tasks.db"));
  const events = db
    .prepare("SELECT events FROM commits ORDER BY place")
    .all()
    .flatMap((commit) => JSON.parse(String(commit.events)));
  db.close();
  const prompts = [...promptsIn(events).values()];
  expect(prompts.map((entries) => entries.map(({ role }) => role).join())).toEqual([
    "tools,user",
    "tools,user,assistant,tool",
    "tools,user,assistant,tool,assistant,tool",
  ]);
  expect(prompts[2]?.[3]).toMatchObject({ text: "the key is [secret]" });
  expect(events.flatMap(({ added = [] }) => added)).toHaveLength(6);
});

const deskWith = (approve: string[], input = "{ type: 'object' }") =>
  team(
    { desk: { role: "assistant", tools: ["./tools.mjs"], approve } },
    {},
    {
      model: scriptedModel([]),
      files: { "tools.mjs": `export default { name: "refund_order", description: "", input: ${input}, run() {} };` },
    },
  );

test.for(["refundOrder", "refund-*", "refund", "refnud_order"])(
  "an assistant does not start while `approve: [%s]` would let refund_order run unasked",
  async (entry) => {
    await expect(deskWith([entry])).rejects.toThrow("refund_order would run unasked");
    await deskWith([entry, "refund_order", "delete_*"]);
  },
);

test("an assistant does not start with a tool whose input no model can be shown", async () => {
  await expect(deskWith([], "new Date()")).rejects.toThrow("The input of refund_order cannot be used");
});
