import { once } from "node:events";
import { request } from "node:http";
import { expect, test } from "vitest";
import type { Agent } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing.ts";
import { folder, rpc, team, userMessage } from "../support/teams.ts";

const withData = (data: object, rest = {}) => ({
  message: userMessage("go", { metadata: { "urn:a2a-team:v1": data }, ...rest }),
});

test("a client's `parent` is ignored, so its task waits for no one", async () => {
  const { url } = await team({ solo: (task) => task.generate("hi") }, {}, { model: scriptedModel(["hello"]) });
  const { task } = (
    await rpc(url(), "SendMessage", withData({ parent: { run: "r", call: "c", depth: 0 }, priority: "low" }))
  ).result;
  expect(task.status.state).toBe("TASK_STATE_COMPLETED");
  expect(task.history[0].metadata).toEqual({ "urn:a2a-team:v1": { priority: "low" } });
});

test("a client's `decision` or `withdrawn` is refused, and answers no question", async () => {
  const { url, ask } = await team({ solo: async (task) => (await task.ask("Name?")).text });
  const { run } = await ask("go");
  for (const params of [withData({ decision: { id: "x" } }, { taskId: run }), withData({ withdrawn: true })]) {
    expect((await rpc(url(), "SendMessage", params)).error.code).toBe(-32602);
  }
  expect((await ask("Kim", { continue: run })).text).toBe("Kim");
});

test("another team is held to what is left of the caller's limits", async () => {
  const twice: Agent = async (task) => `${(await task.generate("a")).text} ${(await task.generate("b")).text}`;
  const other = await team({ twice }, { name: "other" }, { model: scriptedModel(["one"]) });
  const code: Agent = async (task) => task.call("other", (await task.generate("first")).text);
  const members = { lead: { code, calls: ["other"] }, other: { url: other.url() } };
  const { ask } = await team(members, { limits: { model_calls: 2 } }, { model: { lead: scriptedModel(["go"]) } });
  expect(await ask("go")).toMatchObject({ error: { code: "budget_exceeded" }, usage: { modelCalls: 2 } });
});

test.for(["messageId", "contextId"])(
  "a %s with a lone surrogate is refused, and one with a pair is not",
  async (field) => {
    const { url } = await team({ solo: async () => "ok" });
    const send = (id: string) => rpc(url(), "SendMessage", { message: userMessage("go", { [field]: id }) });
    expect((await send("a\ud800")).error.message).toContain(field);
    expect((await send("a😀")).result.task.status.state).toBe("TASK_STATE_COMPLETED");
  },
);

test("a body that is not UTF-8 is refused", async () => {
  const { url } = await team({ solo: async () => "ok" });
  const body = Buffer.from(JSON.stringify({ message: userMessage("go", { messageId: "a\xff" }) }), "latin1");
  expect((await fetch(`${url()}/rest/message:send`, { method: "POST", body })).status).toBe(400);
});

test.for(["/", "/rest/message:send"])(
  "a chunked body over the limit gets 413 at %s, and its connection is closed",
  async (path) => {
    const { url } = await team({ solo: async () => "ok" });
    const sending = request(url() + path, { method: "POST" }).on("error", () => {});
    sending.write(Buffer.alloc(64_000_001, " "));
    const [response] = await once(sending, "response");
    expect([response.statusCode, response.headers.connection]).toEqual([413, "close"]);
    await once(response.resume().socket, "close");
  },
);

test("what an agent is asked, answered and told by its steps is not redacted, and what it says is", async () => {
  const seen: string[] = [];
  const worker: Agent = async (task) => {
    const found = await task.step("search", async () => "pg_dump postgres");
    seen.push(task.input.text, found, (await task.ask("Which?")).text, ...task.history.map(({ input }) => input.text));
    return found;
  };
  const members = {
    lead: { code: ((task) => task.call("worker", task.input)) as Agent, calls: ["worker"], env: ["PGPASSWORD"] },
    worker: { code: worker, env: ["PGPASSWORD"] },
  };
  const options = { stateDir: folder(), env: { PGPASSWORD: "postgres" } };
  const first = await team(members, {}, options);
  const { run } = await first.ask("How do I back up postgres?");
  await first.stop();
  const { ask } = await team(members, {}, options);
  expect((await ask("the postgres one", { continue: run })).text).toBe("pg_dump [secret]");
  expect(seen).toEqual(["How do I back up postgres?", "pg_dump postgres", "the postgres one"]);
});

test("a secret in a tool's result does not reach the model, and the person's own words do", async () => {
  const model = scriptedModel(["ok"]);
  const messages = [
    { role: "user", text: "Is postgres up?" },
    { role: "assistant", text: "", toolCalls: [{ id: "1", name: "ping", input: {} }] },
    { role: "tool", toolCallId: "1", text: "login with postgres failed" },
  ] as const;
  const solo = {
    code: ((task) => task.generate({ messages: structuredClone(messages) as never })) as Agent,
    env: ["PGPASSWORD"],
  };
  await (await team({ solo }, {}, { model, env: { PGPASSWORD: "postgres" } })).ask("go");
  expect(model.prompts[0]?.messages?.map(({ text }) => text)).toEqual([
    "Is postgres up?",
    "",
    "login with [secret] failed",
  ]);
});

test("the account that started the team opens no operator's route without the operator's token", async () => {
  const { url } = await team({ solo: async () => "ok" });
  const reads = ["status", "probes", "news", "decided", "documents", "documents/list", "triggers", "runs/r/person"];
  const writes = ["documents", "triggers", "erasures/list", "erasures/stop", "erasures/finish"];
  for (const [method, paths] of Object.entries({ GET: reads, POST: writes, DELETE: ["documents"] })) {
    for (const path of paths) expect((await fetch(`${url()}/operator/${path}`, { method })).status, path).toBe(401);
  }
});
