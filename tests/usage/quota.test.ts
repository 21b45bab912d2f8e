import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { periodOf } from "../../src/core/task/quota.ts";
import { type Agent, embedTeam } from "../../src/index.ts";
import { openSpending } from "../../src/store/spending/open.ts";
import { loadTeam } from "../../src/team/load.ts";
import { quotaOf, usageOf } from "../../src/team/runs/usage.ts";
import { testTeam } from "../../src/testing.ts";
import { noPostgres, servers, uniqueName } from "../scale/backends.ts";
import { running } from "../support/cli.ts";
import { issuer } from "../support/issuer.ts";
import { type ModelServer, modelServer } from "../support/model-server.ts";
import { folder, freePorts, rpc, teamFile, userMessage } from "../support/teams.ts";

const started = servers();
const EXTENSION = "urn:a2a-team:v1";
const [ALICE, BOB] = ["alice-token-0123456789", "bob-token-0123456789"];
const as = (token: string) => ({ authorization: `Bearer ${token}` });
const clientsWith = (cost_usd: number, per = "month") => ({
  alice: { token: ALICE, quota: { cost_usd, per } },
  bob: { token: BOB },
});
const billOf = ({ counted }: ModelServer) => (counted.inputTokens + 2 * counted.outputTokens) / 1e6;
const words = (count: number) => "word ".repeat(count);

const lead: Agent = (task) => task.call("writer", task.input);
const writer: Agent = async (task) => (await task.generate(task.input.text)).text;

async function office(settings: object, agents: Record<string, Agent> = { lead, writer }) {
  const members = { lead: { run: "./none.js", calls: ["writer"] }, writer: { run: "./none.js" } };
  const file = join(folder({ "team.yaml": teamFile(members, settings) }), "team.yaml");
  const stateDir = folder();
  async function start(changed?: object) {
    if (changed) writeFileSync(file, JSON.stringify(teamFile(members, { ...settings, ...changed })));
    const team = await testTeam(file, agents, { stateDir });
    onTestFinished(() => team.stop());
    return team;
  }
  return {
    team: await start(),
    start,
    stored: async () => ({ ...(await loadTeam(file, { needs: () => false })), stateDir }),
  };
}

test("a period is a day, a week from Monday or a month of UTC", () => {
  const spans = (["day", "week", "month"] as const).map((per) => {
    const { firstDay, resetsAt } = periodOf({ costUsd: 1, per, setting: "" }, Date.parse("2027-12-05T23:59:59Z"));
    return [firstDay * 86_400_000, resetsAt].map((time) => new Date(time).toISOString().slice(0, 13)).join(" ");
  });
  expect(spans).toEqual(["2027-12-05T00 2027-12-06T00", "2027-11-29T00 2027-12-06T00", "2027-12-01T00 2028-01-01T00"]);
});

test("a quota cuts an answer short at a peer, refuses the next, spares others, and resets", async () => {
  const provider = await modelServer(() => words(400));
  const { team, stored } = await office({ model: provider.model, clients: clientsWith(0.001, "day") });
  expect((await team.ask("one")).state).toBe("completed");

  const cut = await team.ask("two");
  const { resetsAt, leftUsd } = (await quotaOf(await stored(), "alice"))!;
  expect(cut.error).toMatchObject({ code: "quota_exceeded", message: expect.stringContaining(resetsAt) });
  expect(cut.text).toContain("word");
  expect(leftUsd).toBeCloseTo(0.001 - billOf(provider), 9);
  expect(billOf(provider)).toBeLessThanOrEqual(0.001);
  expect((await team.ask("three ".repeat(50))).error?.code).toBe("quota_exceeded");
  const chat = await fetch(`${team.url()}/v1/chat/completions`, {
    method: "POST",
    headers: as(ALICE),
    body: JSON.stringify({ model: "lead", messages: [{ role: "user", content: "three ".repeat(50) }] }),
  });
  expect([chat.status, chat.headers.get("x-should-retry")]).toEqual([429, "false"]);
  expect(provider.requests).toHaveLength(2);

  expect((await team.ask("four", { as: "bob" })).state).toBe("completed");
  await team.advance("1d");
  const message = userMessage("two", { metadata: { [EXTENSION]: { retryOf: cut.run } } });
  const { task } = (await rpc(team.url(), "SendMessage", { message }, as(ALICE))).result;
  expect(task.status.state).toBe("TASK_STATE_COMPLETED");
});

test("a quota that is added later counts what was spent, and every door then answers 429", async () => {
  const provider = await modelServer(() => words(400));
  const { team: before, start } = await office({ model: provider.model, clients: { alice: { token: ALICE } } });
  const first = { message: userMessage("one") };
  const { task } = (await rpc(before.url(), "SendMessage", first, as(ALICE))).result;
  await before.stop();
  const url = (await start({ clients: clientsWith(0.0005) })).url();
  const post = (path: string, body: object) =>
    fetch(url + path, {
      method: "POST",
      headers: { ...as(ALICE), "content-type": "application/json", "a2a-version": "1.0" },
      body: JSON.stringify(body),
    });
  const send = { message: userMessage("two") };
  for (const response of [
    await post("/", { jsonrpc: "2.0", id: 1, method: "SendMessage", params: send }),
    await post("/rest/message:send", send),
    await post("/v1/chat/completions", { model: "lead", stream: true, messages: [{ role: "user", content: "two" }] }),
    await post("/chat", { id: "c", messages: [{ id: "m", role: "user", parts: [{ type: "text", text: "two" }] }] }),
  ]) {
    expect([response.url, response.status]).toEqual([response.url, 429]);
    expect(Number(response.headers.get("retry-after"))).toBeGreaterThan(0);
    expect(await response.text()).toMatch(/It resets at \d{4}-\d\d-01T00:00:00/);
  }
  // What was taken before is still found.
  expect((await rpc(url, "SendMessage", first, as(ALICE))).result.task.id).toBe(task.id);
  const own = await (await fetch(`${url}/quota`, { headers: as(ALICE) })).json();
  expect(own).toMatchObject({ quota: { costUsd: 0.0005, spentUsd: billOf(provider), leftUsd: 0 } });
  expect(provider.requests).toHaveLength(1);
});

test("one quota holds through MCP and a trigger, and each person of an OIDC client has their own", async () => {
  const provider = await modelServer(() => words(400));
  const { oidc, bearer } = await issuer();
  const { team, stored } = await office({
    model: provider.model,
    clients: { staff: { oidc, quota: { cost_usd: 0.0005, per: "month" } } },
    triggers: { monthly: { cron: "0 0 1 * *", as: "staff/김", text: words(50) } },
  });
  const now = new Date();
  await team.advance(`${Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + 1, 2) - now.getTime()}ms`);
  const spent = billOf(provider);
  expect(spent).toBeGreaterThan(0);
  async function mcp(sub: string, text: string): Promise<string> {
    const response = await fetch(`${team.url()}/mcp`, {
      method: "POST",
      headers: {
        ...(await bearer({ sub })),
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
      },
      body: JSON.stringify({
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: { name: "ask", arguments: { text } },
      }),
    });
    return response.text();
  }
  expect(await mcp("김", words(50))).toMatch(/staff\/김's quota.*quota_exceeded.*"isError":true/s);
  expect(billOf(provider)).toBe(spent);
  await mcp("이", "one");
  expect(provider.requests).toHaveLength(2);
  const rows = await usageOf(await stored(), { by: "person" });
  expect(Object.fromEntries(rows.map(({ key, modelCalls }) => [key, modelCalls]))).toEqual({
    "staff/김": 1,
    "staff/이": 1,
  });
  for (const { costUsd } of rows) expect(costUsd).toBeLessThanOrEqual(0.0005);
});

test("under `embedTeam` a client's quota holds, and a signed-in person of that name neither has nor spends it", async () => {
  const provider = await modelServer(() => words(400));
  const settings = { model: provider.model, clients: clientsWith(0.001) };
  const dir = folder({ "team.yaml": teamFile({ writer: { run: "./none.js" } }, settings) });
  const team = embedTeam(join(dir, "team.yaml"), { agents: { writer } });
  onTestFinished(() => team.stop());
  const handler = team.handler({ identify: ({ headers }) => headers.get("x-user") ?? undefined });
  const statuses: number[] = [];
  for (const headers of [{ "x-user": "alice" }, as(ALICE), as(ALICE), { "x-user": "alice" }]) {
    const body = JSON.stringify({ model: "writer", messages: [{ role: "user", content: "go" }] });
    statuses.push(
      (await handler(new Request("http://127.0.0.1/v1/chat/completions", { method: "POST", headers, body }))).status,
    );
  }
  expect(statuses).toEqual([200, 200, 429, 200]);
});

test("a model with no known price is refused in the file, and at a call that the file does not show", async () => {
  const settings = { model: { name: "openai/unheard-of", url: "http://127.0.0.1:9/v1" }, clients: clientsWith(1) };
  await expect(office(settings)).rejects.toThrow(/The price of openai\/unheard-of is not known/);

  const metering: Agent = async (task) => {
    await task.meter("homemade", "x").then((settle) => settle({ inputTokens: 1, outputTokens: 1 }), String);
    return "Went on.";
  };
  const { team, stored } = await office({ clients: clientsWith(1) }, { lead, writer: metering });
  expect((await team.ask("go")).error?.code).toBe("price_unknown");
  expect((await team.ask("go", { as: "bob" })).usage.costUsd).toBeNull();
  expect(await usageOf(await stored(), { by: "model" })).toMatchObject([{ key: "homemade", unpricedCalls: 1 }]);
});

test("a call that a kill cuts off is counted once at what it reserved, and leaves no reservation", async () => {
  const provider = await modelServer((_, turn) => (turn === 2 ? new Promise(() => {}) : "Done."));
  const port = await freePorts();
  const model = { ...provider.model, max_output_tokens: 1000 };
  const dir = folder({
    "agent.mjs":
      'export default async (task) => { await task.generate("a"); return (await task.generate("b")).text; };',
    "team.yaml": teamFile({ solo: { run: "./agent.mjs" } }, { port, model, clients: clientsWith(0.0025) }),
  });
  const url = `http://127.0.0.1:${port + 1}`;
  const doomed = await running(dir, ["serve", "solo"]);
  const sent = { message: userMessage("go"), configuration: { returnImmediately: true } };
  const { id } = (await rpc(url, "SendMessage", sent, as(ALICE))).result.task;
  await expect.poll(() => provider.requests.length).toBe(2);
  doomed.child.kill("SIGKILL");
  await doomed.finished;
  await running(dir, ["serve", "solo"]);
  const task = async () => (await rpc(url, "GetTask", { id }, as(ALICE))).result;
  await expect.poll(async () => (await task()).status.state).toBe("TASK_STATE_COMPLETED");

  const { costUsd, estimatedUsd } = (await task()).metadata[EXTENSION].usage;
  expect(estimatedUsd).toBeGreaterThan(0.002);
  expect(costUsd).toBeCloseTo(billOf(provider) + estimatedUsd, 9);
  const team = await loadTeam(join(dir, "team.yaml"));
  const close = (usd: number) => expect.closeTo(usd, 9);
  expect(await usageOf(team, { by: "model" })).toMatchObject([
    { key: model.name, runs: 1, modelCalls: 3, costUsd: close(costUsd), estimatedUsd: close(estimatedUsd) },
  ]);
  const spending = await openSpending({ team: "test", stateDir: team.stateDir });
  expect((await spending.balance("alice", 0, Date.now()).finally(() => spending.close())).heldUsd).toBe(0);
});

test("what could not be entered is entered by the run's next attempt", async () => {
  const provider = await modelServer(() => "Done.");
  const { team, start, stored } = await office({ model: provider.model });
  const path = join((await stored()).stateDir, "spending.db");
  expect(existsSync(path)).toBe(false);
  writeFileSync(path, "This is no database, and so nothing can be entered.");
  expect((await team.ask("go")).state).toBe("completed");
  await team.stop();
  writeFileSync(path, "");
  await (await start()).advance("5s");
  expect(await usageOf(await stored(), { by: "person" })).toMatchObject([{ runs: 1, ...provider.counted }]);
});

describe.for(["sqlite", "postgres"])("on %s", (kind) => {
  test.skipIf(kind === "postgres" && noPostgres)(
    "50 parallel runs on three replicas stay within the quota, and usage agrees with the provider",
    async () => {
      const provider = await modelServer(async () => {
        await new Promise((resolve) => setTimeout(resolve, 30));
        return words(100);
      });
      const port = await freePorts();
      const store = kind === "postgres" ? started.postgres.url : undefined;
      const model = { ...provider.model, max_output_tokens: 400 };
      const dir = folder({
        "agent.mjs":
          'export default async (task) => (await task.generate((await task.generate("a")).text.slice(0, 4))).text;',
        "team.yaml": teamFile(
          { solo: { run: "./agent.mjs" } },
          { name: uniqueName(), port, store, model, clients: clientsWith(0.01) },
        ),
      });
      await Promise.all([1, 2, 3].map((index) => running(dir, ["serve", "solo", "--port", String(port + index)])));
      const ask = (token: string, index: number) =>
        rpc(`http://127.0.0.1:${port + 1 + (index % 3)}`, "SendMessage", { message: userMessage("go") }, as(token));
      const answers = await Promise.all(Array.from({ length: 50 }, (_, index) => ask(ALICE, index)));

      const runs = answers.flatMap(({ result }) => result?.task.metadata[EXTENSION] ?? []);
      expect(new Set(runs.map(({ error }) => error?.code))).toEqual(new Set([undefined, "quota_exceeded"]));
      const team = await loadTeam(join(dir, "team.yaml"));
      const [alice] = await usageOf(team, { by: "person" });
      expect(billOf(provider)).toBeLessThanOrEqual(0.01);
      expect(alice!.costUsd).toBeLessThanOrEqual(0.01);
      expect(alice!.costUsd).toBeGreaterThan(0.0095);
      expect(alice).toMatchObject({ key: "alice", runs: runs.length });
      expect(alice!.costUsd).toBeCloseTo(
        runs.reduce((sum, { usage }) => sum + usage.costUsd, 0),
        8,
      );
      expect(alice).toMatchObject({ ...provider.counted, costUsd: expect.closeTo(billOf(provider), 9) });
      expect((await ask(BOB, 0)).result.task.status.state).toBe("TASK_STATE_COMPLETED");
    },
  );
});
