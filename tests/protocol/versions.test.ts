import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { rpc, team, userMessage } from "../support/teams.ts";
import { missing } from "../support/tools.ts";
import { all, call, EXTENSION, eventsOf, obliging, oldRpc, post } from "./wire.ts";

const start = async (settings = {}) => (await team({ agent: obliging }, settings)).url();
const in03 = (text: string, rest = {}) => ({
  message: { kind: "message", messageId: crypto.randomUUID(), role: "user", parts: [{ kind: "text", text }], ...rest },
});
const in01 = (id: string, text: string) => ({ id, message: { role: "user", parts: [{ type: "text", text }] } });

test.skipIf(missing("curl"))("each curl command in the docs gets its answer, in its own shape", async () => {
  const url = await start();
  const commands = [...readFileSync("docs/protocol.md", "utf8").matchAll(/```sh\n(curl [^`]+)```/g)];
  const outputs: string[] = [];
  for (const [, command] of commands) {
    const local = command!.replace("http://127.0.0.1:7401", `--noproxy '*' ${url}`);
    outputs.push((await promisify(execFile)("sh", ["-c", local])).stdout);
  }
  const text = "Echo: Hello";
  const [current, streamed, v03, tutorial, v01] = outputs.map((output, index) =>
    index === 1 ? output : JSON.parse(output).result,
  );
  for (const { task } of [current, tutorial]) {
    expect(task).toMatchObject({
      status: { state: "TASK_STATE_COMPLETED" },
      artifacts: [{ name: "answer", parts: [{ text }] }],
    });
  }
  expect(streamed).toMatch(/^data: {"task".*Echo: Hello.*TASK_STATE_COMPLETED/s);
  expect(v03).toMatchObject({
    kind: "task",
    status: { state: "completed" },
    artifacts: [{ parts: [{ kind: "text", text }] }],
  });
  expect(v01).toMatchObject({ id: "task-1", sessionId: expect.any(String), status: { state: "completed" } });
  expect(v01.artifacts[0].parts).toEqual([
    { type: "text", text },
    { type: "data", data: { city: "Seoul" } },
  ]);
});

test("the version comes from the header, the query or the method, and one that is not served is refused", async () => {
  const url = await start();
  const code = async (method: string, version: string, query = "") => {
    const headers = query ? {} : { "a2a-version": version };
    return (await oldRpc(`${url}/${query}`, method, { id: "none" }, headers)).error.code;
  };
  for (const version of ["1.0", "1.0.1", ""]) expect(await code("GetTask", version)).toBe(-32001);
  for (const version of ["0.3", "0.2", "0.1", ""]) expect(await code("tasks/get", version)).toBe(-32001);
  for (const version of ["1.1", "2.0", "latest"]) expect(await code("GetTask", version)).toBe(-32009);
  expect(await code("GetTask", "", "?A2A-Version=9.9")).toBe(-32009);
  expect([await code("GetTask", "0.3"), await code("tasks/get", "1.0")]).toEqual([-32601, -32601]);
});

test("snake_case names and nulls mean what they do in Protocol Buffers' JSON, but not inside data", async () => {
  const url = await start();
  const { task } = (await rpc(url, "SendMessage", { message: userMessage("ask") })).result;
  const answer = {
    message_id: "a",
    task_id: task.id,
    contextId: null,
    role: "ROLE_USER",
    parts: [{ text: "Seoul", data: null }],
  };
  const answered = (await rpc(url, "SendMessage", { message: answer, configuration: { history_length: 0 } })).result
    .task;
  expect([answered.id, answered.history, answered.artifacts[0].parts]).toEqual([
    task.id,
    undefined,
    [{ text: "You said Seoul" }],
  ]);
  const data = { snake_case: null };
  const echoed = await rpc(url, "SendMessage", { message: userMessage("", { parts: [{ data }] }) });
  expect(echoed.result.task.artifacts[0].parts[1].data).toEqual(data);
});

test("a 0.3 stream ends with its one final status, even when the task had ended before", async () => {
  const url = await start();
  const request = call("message/stream", in03("stream"));
  for (const attempt of ["first", "repeat"]) {
    const events = await all(eventsOf(await post(url, request)));
    expect(events[0].kind, attempt).toBe("task");
    expect(events.filter((event) => event.final)).toEqual([events.at(-1)]);
    expect(events.at(-1)).toMatchObject({ kind: "status-update", status: { state: "completed" } });
  }
});

test("0.3 can start without waiting, cancel, and get a bare message", async () => {
  const url = await start();
  const { id } = (await oldRpc(url, "message/send", { ...in03("hang"), configuration: { blocking: false } })).result;
  expect((await oldRpc(url, "tasks/cancel", { id })).result).toMatchObject({
    kind: "task",
    status: { state: "canceled" },
  });
  expect((await rpc(url, "GetTask", { id })).result.status.state).toBe("TASK_STATE_CANCELED");
  expect((await oldRpc(url, "message/send", in03("direct"))).result).toMatchObject({ kind: "message", role: "agent" });
});

test("a 0.1 id answers a question, and then goes on with the conversation", async () => {
  const url = await start();
  const send = async (text: string) => (await oldRpc(url, "tasks/send", in01("여행/1", text))).result;
  const asked = await send("ask");
  expect(asked.status).toMatchObject({
    state: "input-required",
    message: { parts: [{ type: "text", text: "Which city?" }] },
  });
  expect((await send("Seoul")).artifacts[0].parts[0].text).toBe("You said Seoul");
  await send("again");
  await send("again");
  const last = await send("history");
  expect(last).toMatchObject({
    id: "여행/1",
    sessionId: asked.sessionId,
    artifacts: [{ parts: [{ text: "ask,again,again" }] }],
  });
  expect((await oldRpc(url, "tasks/get", { id: "여행/1" })).result).toEqual(last);
  expect((await send("reject")).status.state).toBe("failed");
  expect(await send("direct")).toMatchObject({
    status: { state: "completed" },
    artifacts: [{ parts: [{ text: "Directly" }] }],
  });
});

test("a 0.1 id is its owner's alone, and a repeat joins the task that is running", async () => {
  const [alice, bob] = ["a", "b"].map((letter) => letter.repeat(32)) as [string, string];
  const url = await start({ clients: { alice: { token: alice }, bob: { token: bob } } });
  const as = (token: string, method: string, params: object) => oldRpc(url, method, params, { "x-api-key": token });
  const stream = async () =>
    eventsOf(await post(url, call("tasks/sendSubscribe", in01("t", "hang")), { "x-api-key": alice }));
  const streams = [await stream(), await stream()];
  expect((await as(alice, "tasks/send", in01("t", "something else"))).error.code).toBe(-32004);
  expect((await as(bob, "tasks/cancel", { id: "t" })).error).toMatchObject({
    code: -32001,
    data: { reason: "TASK_NOT_FOUND" },
  });
  expect((await as(bob, "tasks/send", in01("t", "history"))).result.artifacts[0].parts[0].text).toBe("");
  expect((await as(alice, "tasks/cancel", { id: "t" })).result).toMatchObject({
    id: "t",
    status: { state: "canceled" },
  });
  for (const events of streams)
    expect((await all(events)).at(-1)).toMatchObject({ id: "t", final: true, status: { state: "canceled" } });
  expect((await as(alice, "ListTasks", {})).result.totalSize).toBe(1);
});

test("a 0.1 stream has only updates, and numbers its artifacts", async () => {
  const events = await all(eventsOf(await post(await start(), call("tasks/sendSubscribe", in01("s", "stream")))));
  expect(events.every((event) => event.id === "s" && ("final" in event || "artifact" in event))).toBe(true);
  const texts: string[] = [];
  for (const { artifact } of events.filter((event) => event.artifact)) {
    texts[artifact.index] = (artifact.append ? texts[artifact.index] : "") + artifact.parts[0].text;
  }
  expect(texts.sort()).toEqual(["A note", "one two"]);
});

test("REST answers in the media type that it is asked in, and refuses with a status", async () => {
  const rest = `${await start({ clients: { alice: { token: "a".repeat(32) } } })}/rest`;
  const headers = { "x-api-key": "a".repeat(32), "content-type": "application/a2a+json", "a2a-extensions": EXTENSION };
  const sent = await post(`${rest}/message:send`, { message: userMessage("Hi", { contextId: "7" }) }, headers);
  expect([sent.headers.get("content-type"), sent.headers.get("a2a-extensions")]).toEqual([
    "application/a2a+json",
    EXTENSION,
  ]);
  const get = async (path: string, init = {}): Promise<any> =>
    (await fetch(`${rest}${path}`, { headers, ...init })).json();
  const { tasks } = await get("/tasks?contextId=7&pageSize=1&includeArtifacts=true");
  expect(tasks[0].artifacts[0].parts).toEqual([{ text: "Echo: Hi" }]);
  expect((await get(`/v1/tasks/${tasks[0].id}`)).history[0].content).toEqual([{ text: "Hi" }]);
  expect((await get(`/tasks/${tasks[0].id}:cancel`, { method: "POST" })).error).toMatchObject({
    ...{ code: 400, status: "FAILED_PRECONDITION" },
    details: [{ reason: "TASK_NOT_CANCELABLE" }],
  });
  const paths = ["/tasks/none", "/nothing", "/tasks?pageSize=many", "/tasks/%E0%A4%A", "/tasks?A2A-Version=0.3"];
  expect(await Promise.all(paths.map(async (path) => (await get(path)).error.code))).toEqual([404, 404, 400, 400, 400]);
  const stranger = await fetch(`${rest}/tasks`);
  expect([stranger.status, stranger.headers.get("www-authenticate")]).toEqual([401, "Bearer"]);
});
