/** Real processes of one agent, on one Postgres store and one Redis queue. */

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cli, running as launch } from "../support/cli.ts";
import { sql } from "../support/services.ts";
import { folder, freePorts, rpc, teamFile, userMessage } from "../support/teams.ts";
import { noPostgres, noRedis, servers, submit, uniqueName } from "./backends.ts";

const running = servers();

/** Notes each step in a file. A request named "hold..." waits until a file of that name appears. */
const AGENT = `
import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
export default async (task) => {
  const { text } = task.input;
  const note = (name) => task.step(name, async () => appendFileSync("steps", name + " " + process.pid + "\\n") ?? null);
  if (text === "ask") return "Hello, " + (await task.ask("Who?")).text;
  if (text === "env") return String(process.env.UNDECLARED);
  await note("before");
  task.signal.onabort = () => appendFileSync("aborted", text);
  while (text.startsWith("hold") && !existsSync(text)) await sleep(20);
  await note("after");
  return String(process.pid);
};`;

async function cluster(settings: object = {}, agent: object = {}) {
  const port = await freePorts();
  const name = uniqueName();
  const shared = { name, port, store: running.postgres.url, queue: running.redis.url, ...settings };
  const dir = folder({ "agent.mjs": AGENT, "team.yaml": teamFile({ solo: { run: "./agent.mjs", ...agent } }, shared) });
  const read = (file: string) => (existsSync(join(dir, file)) ? readFileSync(join(dir, file), "utf8") : "");
  const replica = async (index: number) => {
    const started = await launch(dir, ["serve", "solo", "--port", String(port + index)]);
    return { ...started, url: `http://127.0.0.1:${port + index}`, pid: String(started.child.pid) };
  };
  return { dir, port, name, read, replica, release: (file: string) => writeFileSync(join(dir, file), "") };
}

const textOf = (task: any) => task?.artifacts?.[0]?.parts[0].text;
const answerOf = (url: string, id: string) => async () => textOf((await rpc(url, "GetTask", { id })).result);
const ask = async (url: string, text: string, rest = {}) =>
  (await rpc(url, "SendMessage", { message: userMessage(text, rest) })).result.task;

describe.skipIf(noPostgres || noRedis)("replicas", () => {
  test("get, subscribe, answer and cancel work on a replica that does not run the task", async () => {
    const { replica, read, release } = await cluster();
    const one = await replica(1);
    const [watched, doomed] = [await submit(one.url, "hold1"), await submit(one.url, "hold2")];
    const asking = await ask(one.url, "ask");
    await expect.poll(() => read("steps")).toBe(`before ${one.pid}\n`.repeat(2));
    const other = await replica(2);

    expect(textOf(await ask(other.url, "지수", { taskId: asking.id }))).toBe("Hello, 지수");
    expect((await rpc(other.url, "CancelTask", { id: doomed })).result.status.state).toBe("TASK_STATE_CANCELED");
    await expect.poll(() => read("aborted")).toBe("hold2");
    const stream = await fetch(other.url, {
      method: "POST",
      headers: { "content-type": "application/json", "a2a-version": "1.0" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "SubscribeToTask", params: { id: watched } }),
    });
    release("hold1");
    expect(await stream.text()).toContain("TASK_STATE_COMPLETED");
    expect(await answerOf(other.url, watched)()).toBe(one.pid);
  });

  test("a frozen replica's task goes to another, and on waking it neither writes nor repeats a step", async () => {
    const { replica, read, release } = await cluster({ lease: "2s" });
    const frozen = await replica(1);
    const id = await submit(frozen.url, "hold");
    await expect.poll(async () => read("steps")).toContain("before");
    const successor = await replica(2);
    frozen.child.kill("SIGSTOP");
    release("hold");
    await expect.poll(answerOf(successor.url, id)).toBe(successor.pid);
    frozen.child.kill("SIGCONT");
    await expect.poll(() => read("aborted")).toBe("holdhold");
    expect(await answerOf(frozen.url, id)()).toBe(successor.pid);
    expect(read("steps")).toBe(`before ${frozen.pid}\nafter ${successor.pid}\n`);
  });

  test("a replica drains on SIGTERM, and a worker with no port takes what arrives meanwhile", async () => {
    const { dir, replica, read, release } = await cluster();
    const leaving = await replica(1);
    const begun = await submit(leaving.url, "hold");
    await expect.poll(() => read("steps")).toContain("before");
    const worker = await launch(dir, ["serve", "solo", "--worker"]);
    leaving.child.kill("SIGTERM");
    await expect.poll(async () => (await fetch(`${leaving.url}/health`)).status).toBe(503);
    expect(textOf(await ask(leaving.url, "late"))).toBe(String(worker.child.pid));
    release("hold");
    expect((await leaving.finished).code).toBe(0);
    expect((await cli(dir, ["show", begun, "--json"])).json.text).toBe(leaving.pid);
  });

  test("a task is run though the queue was down, and none is acknowledged while the store is", async () => {
    const { replica, name } = await cluster();
    const { url, pid } = await replica(1);
    await running.redis.crash();
    const id = await submit(url, "never queued");
    await running.redis.start();
    await expect.poll(answerOf(url, id)).toBe(pid);

    await running.postgres.crash();
    const message = userMessage("again");
    const refused = await rpc(url, "SendMessage", { message });
    await running.postgres.start();
    expect(refused).toMatchObject({ status: 503, error: { data: [{ metadata: { code: "store_unavailable" } }] } });
    expect(textOf((await rpc(url, "SendMessage", { message })).result.task)).toBe(pid);
    expect(await sql(running.postgres.url, `SELECT FROM "a2a:${name}:solo".tasks`)).toHaveLength(2);
  });

  test("`up` runs the replicas on one port, with no undeclared variable", async () => {
    const { dir, port, read } = await cluster({}, { replicas: 2, concurrency: 1 });
    await launch(dir, ["up"], { UNDECLARED: "secret" });
    const url = `http://127.0.0.1:${port + 1}`;
    expect(textOf(await ask(url, "env"))).toBe("undefined");
    await Promise.all([submit(url, "hold"), submit(url, "hold")]);
    await expect.poll(() => new Set(read("steps").match(/\d+/g)).size).toBe(2);
  });
});
