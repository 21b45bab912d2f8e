import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Agent, type Task, TeamError } from "../src/index.ts";
import { scriptedModel } from "../src/testing.ts";
import { noPostgres, servers, uniqueName } from "./scale/backends.ts";
import { cli } from "./support/cli.ts";
import { folder, freePorts, retry, team, teamFile } from "./support/teams.ts";

const services = servers();
const clients = { al: { token: "al-token-0123456789abcdef" }, ali: { token: "ali-token-0123456789abcdef" } };
const bearer = (name: keyof typeof clients) => ({ authorization: `Bearer ${clients[name].token}` });

/** Calls the method that the request names, with its data as the arguments. */
async function keeper({ input, memory }: Task): Promise<string> {
  const method = memory[input.text as keyof typeof memory] as (...args: unknown[]) => Promise<unknown>;
  return JSON.stringify(await method(...(input.data as { args: unknown[] }).args)) ?? "nothing";
}

test.for(["SQLite", "Postgres"])("on %s, persons and keys stay apart, one hop down", async (on, { skip }) => {
  skip(on === "Postgres" && noPostgres);
  const store = on === "Postgres" ? { store: services.postgres.url, name: uniqueName() } : {};
  const top = { code: (task: Task) => task.call("keeper", task.input), calls: ["keeper"] };
  const running = await team({ top, keeper }, { clients, ...store });
  const use = async (as: string, text: string, ...args: (string | null)[]) =>
    (await running.ask({ text, data: { args } }, { as })).text;
  const keys = ["%", "_", "a", "a\0", "a\0b", "ix", "주소"];
  for (const key of keys) await use("al", "set", key, `${key}!`);
  await use("ali", "set", "x", null);
  expect([await use("ali", "get", "x"), await use("ali", "get", "a")]).toEqual(["null", "nothing"]);
  expect(JSON.parse(await use("al", "list"))).toEqual(keys.map((key) => ({ key, value: `${key}!` })));
  await use("al", "delete", "a\0");
  expect(JSON.parse(await use("al", "list", "a\0"))).toEqual([{ key: "a\0b", value: "a\0b!" }]);

  const url = `${running.url("keeper")}/memory`;
  const erase = async (query: string) => (await fetch(url + query, { method: "DELETE", headers: bearer("al") })).json();
  expect((await fetch(url)).status).toBe(401);
  expect([await erase("?key=a"), await erase("?key=")]).toEqual([{ erased: ["a"] }, { erased: [] }]);
  expect(await erase("")).toEqual({ erased: ["%", "_", "a\0b", "ix", "주소"] });
  expect(await (await fetch(url, { headers: bearer("ali") })).json()).toEqual({ entries: [{ key: "x", value: null }] });
});

test("a replay sees what it saw, and leaves a newer value alone", async () => {
  const solo: Agent = async (task) => {
    const seen = await task.memory.get("last");
    await task.memory.set("last", { text: task.input.text, at: performance.now() });
    if (task.input.text === "slow") await task.sleep("1d");
    return JSON.stringify(seen) ?? "nothing";
  };
  const running = await team({ solo });
  const { run } = await running.ask("slow");
  await running.ask("newer");
  await running.advance("2d");
  expect((await running.result(run)).text).toBe("nothing");
  expect((await running.ask("look")).text).toContain("newer");
});

test("a retry repeats no write, and makes one whose value has changed", async () => {
  let isDown = true;
  const solo: Agent = async (task) => {
    if (task.input.text === "newer") await task.memory.set("name", "newer");
    if (task.input.text !== "go") return JSON.stringify(await task.memory.list());
    await task.memory.set("name", "old");
    const sent = task.step("send", async () => isDown && Promise.reject(new TeamError("down", "It is down.")));
    await task.memory.set("state", await sent.then(() => "sent").catch(() => "failed"));
    await sent;
  };
  const running = await team({ solo });
  const { run } = await running.ask("go");
  await running.ask("newer");
  isDown = false;
  await retry(running, run);
  expect(JSON.parse((await running.ask("list")).text)).toEqual([
    { key: "name", value: "newer" },
    { key: "state", value: "sent" },
  ]);
});

test("what is too large, too many or no JSON is refused", async () => {
  const solo: Agent = async ({ memory }) => {
    const tooMany = Array.from({ length: 1001 }, (_, index) => memory.set(String(index), index));
    const attempts = [
      ...["", "k".repeat(257), "\ud800", 7 as never].map((key) => memory.get(key)),
      ...["v".repeat(65_535), undefined as never, 1n as never].map((value) => memory.set("0", value)),
      ...[...tooMany, memory.set("0", "v".repeat(65_534))],
    ];
    const codes = await Promise.all(attempts.map((attempt) => attempt.then(() => []).catch((error) => error.code)));
    return codes.flat().join();
  };
  expect((await (await team({ solo })).ask("go")).text).toBe(`${"memory_invalid,".repeat(7)}memory_full`);
});

test("no secret is stored, and the agent gets its own back", async () => {
  const [secret, stateDir] = ["s3cr3t-0123456789", folder()];
  const code: Agent = async ({ memory }) => {
    await memory.set(`for ${secret}`, { token: secret });
    await memory.set("names", { [secret]: 1 });
    return String((await memory.get<{ token: string }>(`for ${secret}`))?.token === secret);
  };
  const running = await team({ solo: { code, env: ["API_KEY"] } }, {}, { env: { API_KEY: secret }, stateDir });
  expect((await running.ask("go")).text).toBe("true");
  const dir = join(stateDir, "agents/solo");
  expect(readdirSync(dir).filter((file) => readFileSync(join(dir, file)).includes(secret))).toEqual([]);
});

test("an assistant with the memory tool remembers across conversations, and forgets", async () => {
  const model = scriptedModel([
    { toolCalls: [{ name: "remember", input: { key: "city", value: "Busan" } }] },
    "Noted.",
    { toolCalls: [{ name: "recall", input: {} }] },
    { toolCalls: [{ name: "forget", input: { key: "city" } }] },
    { toolCalls: [{ name: "recall", input: {} }] },
    ({ messages = [] }) => messages.flatMap(({ role, text }) => (role === "tool" ? text : [])).join(" "),
  ]);
  const running = await team({ helper: { role: "assistant", tools: ["memory"] } }, {}, { model });
  await running.ask("I live in Busan.");
  expect((await running.ask("Forget my city.")).text).toMatch(/Busan.* Forgotten\. Nothing is remembered\./s);
});

test("`memory` lists and erases one's own at every agent, with the team down", async () => {
  const agents = { front: { run: "./hop.mjs", calls: ["back"] }, back: { run: "./hop.mjs" } };
  const dir = folder({
    "team.yaml": teamFile(agents, { port: await freePorts() }),
    "hop.mjs": `export default async (task) => {
      await task.memory.set("주소", task.input.text);
      if (task.peers[0]) await task.call("back", "Seoul");
    }`,
  });
  await cli(dir, ["ask", "Busan"]);
  expect((await cli(dir, ["memory", "erase", "주소", "--to", "front"])).stdout).toBe("Erased 주소 at front.\n");
  expect((await cli(dir, ["memory", "--json"])).json).toEqual([{ agent: "back", key: "주소", value: "Seoul" }]);
});
