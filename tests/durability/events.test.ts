import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, expectTypeOf, onTestFinished, test } from "vitest";
import * as z from "zod";
import { type Agent, embedTeam, type Json, type Task, TeamError } from "../../src/index.ts";
import { copyStore } from "../../src/store/copy.ts";
import { openPostgres, openStore, sqlitePathOf } from "../../src/store/open.ts";
import { exportSlice } from "../../src/team/export.ts";
import { loadTeam } from "../../src/team/load.ts";
import type { TestTeam } from "../../src/testing.ts";
import { noPostgres, servers, uniqueName } from "../scale/backends.ts";
import { cli } from "../support/cli.ts";
import { folder, freePorts, retry, rpc, team, teamFile, userMessage } from "../support/teams.ts";
import { skipAllIf } from "../support/tools.ts";

const backends = servers();
const PAYMENT = z.object({ amount: z.number() });
const CLIENTS = { alice: { token: "alice-token" }, shop: { token: "shop-token" }, bank: { token: "bank-token" } };

/** Waits for the event that the request names. */
const waiter: Agent = async (task) => JSON.stringify(await task.waitFor(task.input.text, { timeout: "3d" }));
const cashier: Agent = async (task) => `got ${(await task.waitFor("paid", { schema: PAYMENT })).amount}`;

async function post(url: string, name: string, body: RequestInit["body"], headers: Record<string, string> = {}) {
  const response = await fetch(`${url}/events/${name}`, { method: "POST", body, headers, duplex: "half" });
  return { status: response.status, ...((await response.json()) as { outcome?: string; error?: TeamError }) };
}

const as = (client: string) => ({ authorization: `Bearer ${client}-token` });

/** The answer of a run, once it has done all that it can. */
async function answerOf(running: TestTeam, run: string): Promise<string> {
  await running.advance("0s");
  return (await running.result(run)).text;
}

describe.for(["SQLite", "Postgres"])("on %s, an event", (kind) => {
  skipAllIf(kind === "Postgres" && noPostgres);

  /** Each call of `start` runs the same team on the same store. */
  function restartable() {
    const where = { name: uniqueName(), store: kind === "Postgres" ? backends.postgres.url : undefined };
    const stateDir = folder();
    const start = (members: Parameters<typeof team>[0], settings = {}) =>
      team(members, { ...where, ...settings }, { stateDir });
    async function open() {
      const store = await openStore({ team: where.name, name: "solo", stateDir, store: where.store });
      onTestFinished(() => store.close());
      return store;
    }
    return { start, open };
  }

  test("goes to every task that waits, under any caller, and to none that has ended or timed out", async () => {
    const top = { code: (task: Task) => task.call("solo", task.input), calls: ["solo"] };
    const running = await restartable().start({ top, solo: waiter });
    const late = await running.ask("paid");
    expect(late).toMatchObject({
      state: "working",
      waiting: { kind: "event", name: "paid", until: expect.stringMatching(/^\d{4}-/) },
    });
    await running.advance("2d");
    const runs = [await running.ask("paid"), await running.ask("paid"), await running.ask("other")];
    await running.advance("1d");
    await running.emit("paid", { n: 1 }, { to: "solo" });
    const texts = await Promise.all([late, ...runs].map(({ run }) => answerOf(running, run)));
    expect(texts).toEqual(["null", '{"n":1}', '{"n":1}', ""]);

    await rpc(running.url(), "CancelTask", { id: runs[2]!.run });
    await running.emit("other", 2, { to: "solo" });
    expect((await running.ask("other")).text).toBe("2");
    expect((await running.ask("paid")).waiting?.kind).toBe("event");
  });

  test("that no task waits for is kept for 30 days, taken oldest first and once, and counted once by its key", async () => {
    const solo = { code: waiter, events_from: ["shop", "bank"] };
    const running = await restartable().start({ solo }, { clients: CLIENTS });
    const send = async (client: string, body: string) =>
      (await post(running.url(), "paid", body, { ...as(client), "idempotency-key": "k" })).outcome;
    await running.emit("paid", 0);
    await running.advance("2d");
    expect([await send("shop", "1"), await send("shop", "2"), await send("bank", "3")]).toEqual([
      "kept",
      "repeated",
      "kept",
    ]);
    await running.advance("29d");
    expect((await running.ask("paid")).text).toBe("1");
    expect(await send("shop", "1")).toBe("repeated");
    const both = await Promise.all([running.ask("paid"), running.ask("paid")]);
    expect(both.map(({ text }) => text).sort()).toEqual(["", "3"]);
  });

  test("that misses the schema of every waiter is refused, and one that was kept fails its task", async () => {
    const running = await restartable().start({
      solo: (task) => (task.input.text === "paid" ? waiter : cashier)(task),
    });
    const strict = await running.ask("go");
    expect(await post(running.url(), "paid", '{"amount":"ten"}')).toMatchObject({
      status: 400,
      error: { code: "event_invalid", message: expect.stringContaining("data/amount") },
    });
    const lax = await running.ask("paid");
    await running.emit("paid", "for the lax one");
    await running.emit("paid", { amount: 10 });
    expect([await answerOf(running, lax.run), await answerOf(running, strict.run)]).toEqual([
      '"for the lax one"',
      "got 10",
    ]);

    await running.emit("paid", { amount: "ten" });
    const { run, error } = await running.ask("go");
    expect(error).toMatchObject({ code: "event_invalid", message: expect.stringContaining("data/amount") });
    await running.emit("paid", { amount: 11 });
    expect((await retry(running, run)).text).toBe("got 11");
  });

  test("reaches the retry of a run that failed before it took it", async () => {
    const { start } = restartable();
    const before = await start({ solo: cashier });
    const { run } = await before.ask("go");
    await before.advance("1m");
    await before.stop();
    const changed: Agent = (task) => task.step("new", async () => 1).then(() => cashier(task));
    const after = await start({ solo: changed });
    expect((await post(after.url(), "paid", '{"amount":5}')).outcome).toBe("delivered");
    await expect.poll(async () => (await after.result(run)).error?.code).toBe("replay_diverged");
    expect((await retry(after, run)).text).toBe("got 5");
  });

  test("is in time by when it was stored, and wakes its task though its process did not live to", async () => {
    const { start, open } = restartable();
    const before = await start({ solo: waiter }, { keep: { count: 1 } });
    const [early, late] = [await before.ask("early"), await before.ask("late")];
    await before.advance("1m");
    await before.stop();
    const store = await open();
    const rules = { since: 0, maxKept: 1, fits: [], misses: [] };
    const send = async (name: string, at: number, sender = "shop") =>
      (await store.mailbox.post({ id: crypto.randomUUID(), name, sender, at, data: "1" }, rules)).outcome;
    const after = Date.parse(late.waiting!.until!) + 1;
    expect([await send("late", after), await send("more", after), await send("more", after, "bank")]).toEqual([
      "kept",
      "full",
      "kept",
    ]);
    expect(await send("early", Date.now())).toBe("delivered");

    const running = await start({ solo: waiter });
    await expect.poll(async () => (await running.result(early.run)).text).toBe("1");
    await running.advance("3d");
    expect(await answerOf(running, late.run)).toBe("null");
    expect(await store.mailbox.unwoken(9)).toEqual([]);
    expect([await store.mailbox.expire(after, 9), await store.mailbox.expire(after + 1, 9)]).toEqual([1, 2]);
  });

  test("and a timeout that meet on two replicas have one outcome", async () => {
    const { start, open } = restartable();
    const { run } = await (await start({ solo: waiter })).ask("other");
    const [one, two] = [(await open()).mailbox, (await open()).mailbox];
    const rules = { since: 0, maxKept: 100, fits: [], misses: [] };
    for (let round = 0; round < 24; round += 1) {
      const name = `round ${round}`;
      const waiting = (id: string) => ({ id: name + id, taskId: run, name, deadline: Date.now() + 9000, schema: null });
      const leave = (mailbox: typeof one, id: string) => mailbox.take(waiting(id), { since: 0, leaving: true });
      const event = { id: name, name, sender: "shop", at: Date.now(), data: "1" };
      await one.take(waiting("first"), { since: 0, leaving: false });
      const [first, ...posted] = await Promise.all([
        delay(round % 4).then(() => leave(one, "first")),
        ...[two, one].map((mailbox) => delay(2).then(async () => (await mailbox.post(event, rules)).outcome)),
      ]);
      expect(posted.sort()).toEqual([first ? "delivered" : "kept", "repeated"]);
      const others = await Promise.all([leave(one, "second"), leave(two, "third")]);
      expect([first, ...others].filter(Boolean)).toHaveLength(1);
    }
  });

  test("from a task is sent once, through replays and a retry", async () => {
    let fails = true;
    const solo: Agent = async (task) => {
      if (task.input.text !== "go") return waiter(task);
      await task.emit("결제/A.1", { text: "a\0\ud800" });
      await task.sleep("1h");
      if (fails) throw new TeamError("down", "Down.");
    };
    const running = await restartable().start({ solo });
    const { run } = await running.ask("go");
    await running.advance("1h");
    fails = false;
    expect((await retry(running, run)).error).toBeNull();
    expect(JSON.parse((await running.ask("결제/A.1")).text)).toEqual({ text: "a\0\ud800" });
    expect((await running.ask("결제/A.1")).waiting?.kind).toBe("event");
  });
});

test.skipIf(noPostgres)("`store copy` takes along kept events, their keys, and the tasks that wait", async () => {
  const place = { team: uniqueName(), name: "solo", stateDir: folder() };
  const before = await team({ solo: waiter }, { name: place.team }, place);
  const { run } = await before.ask("paid");
  await post(before.url(), "kept", "1", { "idempotency-key": "k" });
  await before.stop();
  const target = await openPostgres(backends.postgres.url, place);
  await copyStore(sqlitePathOf(place), target).finally(() => target.close());
  const after = await team({ solo: waiter }, { name: place.team, store: backends.postgres.url });
  expect((await post(after.url(), "paid", "2")).outcome).toBe("delivered");
  expect((await post(after.url(), "kept", "1", { "idempotency-key": "k" })).outcome).toBe("repeated");
  expect([await answerOf(after, run), (await after.ask("kept")).text]).toEqual(["2", "1"]);
});

test("a wait's data has the type and the values that its schema gives, in a replay too", async () => {
  const solo: Agent = async (task) => {
    const event = await task.waitFor("due", { schema: z.object({ on: z.coerce.date() }), timeout: "1d" });
    expectTypeOf(event).toEqualTypeOf<{ on: Date } | null>();
    const nothing = await task.waitFor("never", { timeout: "1h" });
    expectTypeOf(nothing).toEqualTypeOf<Json>();
    return `${event?.on.getUTCFullYear()} ${nothing}`;
  };
  const running = await team({ solo });
  const { run } = await running.ask("go");
  await running.emit("due", { on: "2031-05-05" });
  await running.advance("1h");
  expect(await answerOf(running, run)).toBe("2031 null");
});

test("odd names and bodies are taken as they are meant, or refused with the cause", async () => {
  const running = await team({ solo: waiter });
  const taken: [sent: string, awaited: string, body: string, data: string][] = [
    ["a/b.c", "a/b.c", '\uFEFF"bom"', '"bom"'],
    ["a%2F..%2Fb%3F%25 50", "a/../b?% 50", "", "{}"],
    ["결제".normalize("NFD"), "결제", "null", "{}"],
    ["zero", "zero", "0", "0"],
  ];
  for (const [sent, awaited, body, data] of taken) {
    expect((await post(running.url(), sent, body)).status).toBe(202);
    expect((await running.ask(awaited)).text).toBe(data);
  }
  const large = JSON.stringify("x".repeat(256_000));
  const refused: [name: string, body: RequestInit["body"], status: number, code: string][] = [
    ["paid", "amount=5", 400, "parse_error"],
    ["paid", Buffer.from([0x22, 0xff, 0x22]), 400, "parse_error"],
    ["paid", '{"id":12345678901234567890}', 400, "event_invalid"],
    ["paid", '{"amount":1e999}', 400, "event_invalid"],
    ["paid", "[".repeat(9000), 400, "limit_exceeded"],
    ["paid", large, 413, "request_too_large"],
    ["paid", new Blob([large]).stream(), 413, "request_too_large"],
    ...["", "a%00b", "a%0Ab", "%ED%A0%80", "x".repeat(201)].map(
      (name) => [name, "1", 400, "event_name_invalid"] as never,
    ),
  ];
  for (const [name, body, status, code] of refused) {
    expect(await post(running.url(), name, body), name).toMatchObject({ status, error: { code } });
  }
  expect((await running.ask("paid")).waiting?.kind).toBe("event");
  expect((await running.ask("a\ud800")).error?.code).toBe("event_name_invalid");
});

describe("who may send", () => {
  test("only events_from, at an agent that is not exposed too, and by no message", async () => {
    const top = { code: (task: Task) => task.call("solo", task.input), calls: ["solo"] };
    const running = await team({ top, solo: { code: waiter, events_from: ["shop"] } }, { clients: CLIENTS });
    const { run } = await running.ask("paid");
    const statusAt = async (agent: string, headers = {}) =>
      (await post(running.url(agent), "paid", "1", headers)).status;
    expect([await statusAt("solo"), await statusAt("solo", as("alice")), await statusAt("top", as("shop"))]).toEqual([
      401, 403, 403,
    ]);
    const message = userMessage("paid", { taskId: run, parts: [{ data: { name: "paid" } }] });
    expect((await rpc(running.url(), "SendMessage", { message }, as("alice"))).error.message).toMatch(/not waiting/);
    expect((await rpc(running.url("solo"), "ListTasks", {}, as("shop"))).status).toBe(403);
    await expect(running.emit("paid", 1, { to: "solo", as: "alice" })).rejects.toMatchObject({ code: "forbidden" });
    await running.emit("paid", 2, { to: "solo" });
    expect(await answerOf(running, run)).toBe("2");
  });

  test("with no clients, the team's own account, though anyone may ask", async () => {
    const running = await team({ solo: waiter }, { anonymous: "anyone" });
    expect((await post(running.url(), "paid", "1", { "x-forwarded-for": "192.0.2.1" })).status).toBe(401);
    expect((await post(running.url(), "paid", "1", { origin: "https://example.com" })).status).toBe(403);
    await running.emit("paid", 2);
    expect((await running.ask("paid")).text).toBe("2");
  });

  test("under embedTeam, a client, and no signed-in person of its name", async () => {
    const file = teamFile({ solo: { run: "./unused.js", events_from: ["shop"] } }, { clients: CLIENTS });
    const embedded = embedTeam(join(folder({ "team.yaml": file }), "team.yaml"), { agents: { solo: waiter } });
    onTestFinished(() => embedded.stop());
    const handle = embedded.handler({ path: "/api", identify: () => "shop" });
    const send = (headers = {}) =>
      handle(new Request("http://localhost/api/events/paid", { method: "POST", body: "1", headers }));
    expect([(await send()).status, (await send(as("shop"))).status]).toEqual([401, 202]);
  });

  test("an inner agent that is exported knows its senders, and no other client", async () => {
    const agents = { top: { role: "assistant", calls: ["solo"] }, solo: { role: "assistant", events_from: ["shop"] } };
    const whole = await loadTeam(join(folder({ "team.yaml": teamFile(agents, { clients: CLIENTS }) }), "team.yaml"));
    const dir = folder();
    await exportSlice(whole, "solo", dir, false);
    const { settings } = await loadTeam(join(dir, "team.yaml"), { environment: { CLIENTS_SHOP_TOKEN: "shop-token" } });
    expect(Object.keys(settings.clients ?? {})).toEqual(["shop"]);
  });

  test("a name that is no client's is refused with its line", async () => {
    const yaml = "version: 1\nname: t\nclients: { shop: { token: t } }\nagents:\n  a:\n    role: assistant\n";
    const dir = folder({ "team.yaml": `${yaml}    events_from: [shopp]\n` });
    await expect(loadTeam(join(dir, "team.yaml"))).rejects.toThrow(/team\.yaml:7:.*no client "shopp".*"shop"/s);
  });
});

test("`emit` reaches a task of a team that is down, which then finishes", async () => {
  const dir = folder({
    "team.yaml": teamFile(
      { solo: { run: "./solo.mjs", events_from: ["shop"] } },
      { port: await freePorts(), clients: CLIENTS },
    ),
    "solo.mjs": "export default async (task) => 'got ' + (await task.waitFor('결제/1')).amount",
  });
  const { code, json } = await cli(dir, ["ask", "go", "--json"]);
  expect([code, json.waiting]).toEqual([3, { kind: "event", name: "결제/1" }]);
  const sent = await cli(dir, ["emit", "결제/1", "--to", "solo", "--data", '{"amount":7}', "--key", "열쇠"]);
  expect([sent.code, sent.stdout]).toEqual([0, "The event 결제/1 to solo was delivered.\n"]);
  expect((await cli(dir, ["show", json.run, "--json"])).json.text).toBe("got 7");
});
