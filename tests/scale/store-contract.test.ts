import { describe, expect, onTestFinished, test, vi } from "vitest";
import { newId } from "../../src/core/ids.ts";
import { redactor } from "../../src/core/redaction/logger.ts";
import type { TaskEvent } from "../../src/core/task/events.ts";
import { ignore } from "../../src/core/waiting.ts";
import { openStore } from "../../src/store/open.ts";
import { findTasks } from "../../src/store/search.ts";
import type { Commit, Store, TaskRow } from "../../src/store/store.ts";
import { TaskLog } from "../../src/store/task-log.ts";
import { sql } from "../support/services.ts";
import { folder } from "../support/teams.ts";
import { skipAllIf } from "../support/tools.ts";
import { noPostgres, servers, uniqueName } from "./backends.ts";

const running = servers();
const ODD = "a\0b\x01\x01c '\"\\ {NULL}, %_ 연차 😀";

function said(text: string): TaskEvent {
  return { type: "text_written", text };
}

function task(fields: Partial<TaskRow> = {}): Commit {
  const ids = { id: newId(), owner: "alice", contextId: newId(), messageId: newId() };
  const times = { createdAt: 1_800_000_000_000, updatedAt: 1_800_000_000_000, dueAt: null };
  const rest = { title: "Hello", priority: 1, seq: 1, holder: null, lease: 0, crashes: 0, questions: [] };
  const fresh = { retryOf: null, revision: 0, state: "submitted" } as const;
  return { row: { ...ids, ...times, ...rest, ...fresh, ...fields }, events: [said("first")], at: 5 };
}

function logOf(store: Store): TaskLog {
  return new TaskLog(store, { agent: "agent", redact: redactor([]), logger: ignore });
}

async function append(store: Store, id: string, events: TaskEvent[], set: Partial<TaskRow> = {}): Promise<boolean> {
  const row = (await store.get(id))!;
  const next = { ...row, ...set, seq: row.seq + events.length, revision: row.revision + 1 };
  return store.update(row, structuredClone({ row: next, events, at: 7 }));
}

async function filled(store: Store, ...rows: Partial<TaskRow>[]): Promise<string[]> {
  const commits = rows.map((row, index) => task({ id: `task-${index}`, ...row }));
  for (const commit of commits) await store.create(commit);
  return commits.map(({ row }) => row.id);
}

/** Each call of the result opens the same store again, as another process would. */
function opener(address: string | undefined, team = uniqueName()) {
  const stateDir = folder();
  return async (name = "agent") => {
    const store = await openStore({ team, name, stateDir, store: address });
    onTestFinished(() => store.close());
    return store;
  };
}

const idsOf = (rows: TaskRow[]) => rows.map(({ id }) => id);

describe.for(["SQLite", "Postgres"])("a store on %s", (kind) => {
  skipAllIf(kind === "Postgres" && noPostgres);
  const fresh = () => opener(kind === "Postgres" ? running.postgres.url : undefined);

  test("gives back any text as it was written", async () => {
    const store = await fresh()();
    const { row } = task({ owner: ODD, contextId: ODD, messageId: ODD, title: ODD, questions: ["q1", "q2"] });
    await store.create({ row, events: [said(`${ODD}\ud800`)], at: 5 });
    expect(await store.get(row.id)).toEqual(row);
    expect(await store.findByMessage(ODD, ODD)).toEqual(row);
    expect(await store.findByMessage(ODD, "a")).toBeUndefined();
    expect(await store.list({ owner: ODD, contextId: ODD, limit: 5 })).toEqual([row]);
    expect(await store.events(row.id)).toEqual([{ ...said(`${ODD}\ud800`), seq: 1, at: 5 }]);
    expect(await store.get(ODD)).toBeUndefined();
  });

  test("keeps one task for a message, however many processes race to create it", async () => {
    const open = fresh();
    const stores = await Promise.all([open(), open(), open()]);
    const results = await Promise.all([...stores, ...stores].map((store) => store.create(task({ messageId: "m" }))));
    const winner = await stores[0].findByMessage("alice", "m");
    expect(results.filter(Boolean)).toEqual(Array(5).fill(winner));
    expect(await stores[0].create(task({ messageId: "m", owner: "bob" }))).toBeUndefined();
    expect(await stores[0].count({ owner: "alice" })).toBe(1);
  });

  test("loses no update when two processes write the same tasks", async () => {
    const open = fresh();
    const stores = [await open(), await open()];
    const ids = await filled(stores[0]!, { holder: "p" }, { holder: "p" }, {});
    const writes = stores
      .map(logOf)
      .flatMap((log, side) =>
        Array.from({ length: 60 }, (_, n) =>
          log.update(ids[side ? n % 3 : 2 - (n % 3)]!, () => ({ events: [said("x")] })),
        ),
      );
    await Promise.all(writes);
    for (const id of ids) {
      expect((await stores[1]!.events(id)).map(({ seq }) => seq)).toEqual(Array.from({ length: 41 }, (_, n) => n + 1));
    }
  });

  test("shows a change the row that another process left", async () => {
    const open = fresh();
    const [one, other] = [await open(), await open()];
    const [id = ""] = await filled(one, {});
    const log = logOf(one);
    const held = (await log.update(id, () => ({ set: { holder: "one", lease: 1 } })))!;
    await append(other, id, [], { holder: "other", lease: 2 });
    expect(await one.update(held, { row: { ...held, seq: 2 }, events: [said("stale")], at: 7 })).toBe(false);
    expect(await log.update(id, (row) => (row.lease === 1 ? { events: [said("stale")] } : undefined))).toBeUndefined();
    expect(await one.events(id)).toHaveLength(1);
    expect(await log.update("absent", () => ({}))).toBeUndefined();
  });

  test("reads events from the middle of a commit, a few commits at a time", async () => {
    const store = await fresh()();
    const [id = ""] = await filled(store, {});
    await append(store, id, [said("2"), said("3")]);
    await append(store, id, [said("4")]);
    expect(await store.events(id, 2, 1)).toEqual([{ ...said("3"), seq: 3, at: 7 }]);
    expect(await store.events(id, 4)).toEqual([]);
  });

  test("finds words of a request and its answer in any order, case and script, a bounded page at a time", async () => {
    const store = await fresh()();
    const log = logOf(store);
    async function run(text: string, ending: TaskEvent[], owner = "alice"): Promise<string> {
      const { row } = task({ owner, title: text.slice(0, 200), seq: 0, createdAt: 1, updatedAt: 1 });
      const message = { messageId: "m", role: "ROLE_USER" as const, parts: [{ text }] };
      await log.create(row, [{ type: "task_submitted", message, limits: {} }]);
      await log.update(row.id, () => ({ events: ending }));
      await log.update(row.id, () => ({ events: [{ type: "caller_left" }] }));
      return row.id;
    }
    const reply = (text: string): TaskEvent[] => [
      { type: "task_ended", state: "completed", reply: { parts: [{ text }] } },
    ];
    const german = await run("Überstunden in der Straße", reply("Höchstens 100% davon."));
    const korean = await run("연차는 며칠인가요?".normalize("NFD"), reply("休暇は十八日です. ΆΔΕΙΕΣ, Отпуск, İzin"));
    const long = await run(`${"filler ".repeat(20_000)}needle`, reply(`${"hay ".repeat(20_000)}thread`));
    const streaming = await run("Unfinished", [said("half a sen"), said(`tence ${ODD}`)]);
    await run("Überstunden", reply("Bob's"), "bob");
    const find = async (search: string) =>
      (await findTasks(store, { owner: "alice", limit: 9 }, search)).found.map(({ row }) => row.id);
    for (const [search, expected] of Object.entries({
      "STRASSE überstunden": [german],
      "100% uberstunden": [german],
      "며칠 연차": [korean],
      "十八日 αδειες отпуск izin": [korean],
      "thread NEEDLE": [long],
      "sentence a\0b %_": [streaming],
      "überstunden 연차": [],
      task_ended: [],
      "bob's": [],
    }))
      expect([search, await find(search)]).toEqual([search, expected]);
    const [hit] = (await findTasks(store, { owner: "alice", limit: 1 }, "thread")).found;
    expect(hit?.passage).toMatch(/^… (hay ){4,8}thread$/);

    // Past its deadline a page reads one task, and the pages together miss and repeat none.
    const pages: string[][] = [];
    for (let after: TaskRow | undefined; pages.length === 0 || after; ) {
      const page = await findTasks(store, { owner: "alice", limit: 9, after }, "ha", 0);
      pages.push(page.found.map(({ row }) => row.id));
      after = page.last;
    }
    expect([pages.length, pages.flat().sort()]).toEqual([4, [long, streaming].sort()]);
  });

  test("lists, pages and counts one owner's tasks", async () => {
    const store = await fresh()();
    const [a, b, c] = await filled(
      store,
      { updatedAt: 1, contextId: "c" },
      { updatedAt: 2, state: "failed" },
      { updatedAt: 2 },
      { owner: "bob" },
    );
    const list = async (query: object) => idsOf(await store.list({ owner: "alice", limit: 9, ...query }));
    expect(await list({})).toEqual([c, b, a]);
    expect(await list({ after: { updatedAt: 2, id: c }, limit: 1 })).toEqual([b]);
    expect(await list({ state: "failed" })).toEqual([b]);
    expect(await store.count({ owner: "alice", updatedSince: 2 })).toBe(2);
    await append(store, a!, [], { state: "failed" });
    expect(await store.count({ owner: "alice", state: "failed" })).toBe(2);
    expect(await store.count({ owner: "nobody" })).toBe(0);
    expect((await store.counts()).map((count) => Object.values(count).join(" ")).sort()).toEqual([
      "alice failed 2",
      "alice submitted 1",
      "bob submitted 1",
    ]);
  });

  test("finds what is due and not held by a live process, the most urgent first", async () => {
    const store = await fresh()();
    const [low, high, orphan] = await filled(
      store,
      { dueAt: 1, priority: 2 },
      { dueAt: 9, priority: 0 },
      { dueAt: 5, holder: "dead", state: "working" },
      { dueAt: 5, holder: "live", state: "working" },
      { dueAt: 11 },
      { dueAt: 12, state: "working" },
      { dueAt: null, state: "input-required" },
    );
    expect(idsOf(await store.due(10, ["live"], 9))).toEqual([high, orphan, low]);
    expect(await store.load(10)).toEqual({ active: 2, waiting: 2, delayed: 1 });
    expect(await store.load(10, (await store.get(low!))?.owner)).toEqual({ active: 2, waiting: 2, delayed: 1 });
  });

  test("prunes ended tasks with their records, and spares an open conversation", async () => {
    const store = await fresh()();
    const done = { state: "completed" } as const;
    const [old = "", spared, open, older, newest] = await filled(
      store,
      { ...done, updatedAt: 1 },
      { ...done, updatedAt: 1, contextId: "c" },
      { contextId: "c" },
      { ...done, updatedAt: 20 },
      { ...done, updatedAt: 30 },
    );
    await store.records.put("push", "k", "v", old);
    expect(await store.prune({ before: 10 })).toBe(1);
    expect([await store.events(old), await store.records.get("push", "k")]).toEqual([[], undefined]);
    expect(await store.prune({ count: 2 })).toBe(1);
    expect(await store.get(older!)).toBeUndefined();
    expect(idsOf(await store.list({ owner: "alice", limit: 9 }))).toEqual([open, newest, spared]);
  });

  test("prunes a shared record once no task from before its last use is left", async () => {
    const store = await fresh()();
    await filled(store, { createdAt: 100 });
    await store.records.share("peers", "old", "v", 99);
    await store.records.share("peers", "used", "v", 100);
    await store.records.put("other", "lasting", "v");
    await store.prune({ count: 9 });
    expect((await store.records.list("peers")).map(({ key }) => key)).toEqual(["used"]);
    expect(await store.records.get("other", "lasting")).toBe("v");
  });

  test("finds each owner's due tasks behind another's pile", async () => {
    const store = await fresh()();
    const [first, , , bob] = await filled(store, { dueAt: 1 }, { dueAt: 2 }, { dueAt: 3 }, { dueAt: 4, owner: "bob" });
    expect(idsOf(await store.due(10, [], 1))).toEqual([first, bob]);
  });

  test("keeps records by space, in the order of their bytes, and apart from other agents'", async () => {
    const open = fresh();
    const { records } = await open();
    for (const key of ["a/b", "a/B", "a/가", "a/_", "b"]) await records.put("s", key, "old");
    await records.put("s", "a/b", ODD);
    await records.put("other", "a/c", "");
    await records.delete("s", "a/_");
    expect(await records.list("s", "a/")).toEqual([
      { key: "a/B", value: "old" },
      { key: "a/b", value: ODD },
      { key: "a/가", value: "old" },
    ]);
    expect(await records.get("other", "a/c")).toBe("");
    expect(await (await open("another")).records.list("s")).toEqual([]);
  });

  test("makes a write once for its receipt, and keeps it when its task is pruned", async () => {
    const store = await fresh()();
    const { records } = store;
    const [taskId = ""] = await filled(store, { state: "completed", updatedAt: 1 });
    for (const [id, value] of [["put", "old"], ["delete"], ["newer", "new"], ["put", "old"], ["delete"]]) {
      await records.writeOnce("s", "a/k", value, { id: id!, taskId });
    }
    expect(await store.prune({ before: 10 })).toBe(1);
    expect(await records.get("s", "a/k")).toBe("new");
    expect([await records.count("s", "a/"), await records.count("receipts", "")]).toEqual([1, 0]);
  });

  test("adds up what several processes count at once", async () => {
    const open = fresh();
    const stores = [await open(), await open()];
    const amounts = Object.entries({ calls: 1, cost: 2 ** -30, tokens: 2 ** 40 });
    const orders = [new Map(amounts), new Map(amounts.toReversed())];
    await Promise.all([0, 1, 0, 1].map((index) => stores[index]!.records.add("s", orders[index]!)));
    const totals = (await stores[0]!.records.list("s")).map(({ value }) => Number(value));
    expect(totals).toEqual([4, expect.closeTo(2 ** -28, 20), 2 ** 42]);
  });

  test("keeps each process's latest heartbeat", async () => {
    const store = await fresh()();
    const holder = { id: "p", host: "h", pid: 7, expiresAt: 1_800_000_000_000 };
    for (const beat of [{ ...holder, expiresAt: 1 }, holder, { ...holder, id: "q" }]) await store.putHolder(beat);
    await store.deleteHolder("q");
    expect(await store.holders()).toEqual([holder]);
  });

  test("tells of another process's write", async () => {
    const open = fresh();
    const [one, other] = [await open(), await open()];
    const [id = ""] = await filled(one, {});
    let seen = 1;
    one.onForeignWrite(async (changed = id) => {
      seen = (await one.get(changed))!.seq;
    });
    for (const seq of [2, 3, 4]) {
      await append(other, id, [said("news")]);
      await expect.poll(() => seen).toBe(seq);
    }
  });

  test("lets a follower read what another process wrote before the task's creation was acknowledged", async () => {
    const open = fresh();
    const [one, other] = [await open(), await open()];
    const log = logOf(one);
    let heard = false;
    one.onForeignWrite(() => {
      heard = true;
    });
    const create = one.create.bind(one);
    // A process that was frozen may read the notice before the reply to its own write.
    one.create = async (commit) => {
      const earlier = await create(commit);
      await expect.poll(() => append(other, commit.row.id, [said("news")]).then(() => heard)).toBe(true);
      return earlier;
    };
    const { row } = await log.create(task({ seq: 0 }).row, [said("first")]);
    const reads = vi.spyOn(one, "events");
    const next = log.follow(row.id, row.seq).next();
    expect(reads).toHaveBeenCalled();
    expect((await next)[0]).toMatchObject({ seq: 2, text: "news" });
  });
});

describe.skipIf(noPostgres)("the Postgres store", () => {
  test("refuses a newer schema and leaves it untouched", async () => {
    const { url } = running.postgres;
    const open = opener(url, "newer");
    await open();
    await sql(url, `INSERT INTO "a2a:newer:agent".migrations VALUES (99)`);
    await expect(open()).rejects.toMatchObject({ code: "store_too_new" });
    expect(await sql(url, `SELECT max(version) FROM "a2a:newer:agent".migrations`)).toEqual([{ max: 99 }]);
  });

  test("keeps apart agents whose long names differ only at the end", async () => {
    const open = opener(running.postgres.url, "팀".repeat(40));
    await filled(await open("하나"), {});
    expect(await (await open("둘")).counts()).toEqual([]);
  });

  test("refuses an id that is too long without failing the writes beside it", async () => {
    const store = await opener(running.postgres.url)();
    const messageId = Array.from({ length: 400 }, () => crypto.randomUUID()).join("");
    const [bad, good] = await Promise.allSettled([store.create(task({ messageId })), store.create(task())]);
    expect(bad).toMatchObject({ reason: { code: "limit_exceeded" } });
    expect(good.status).toBe("fulfilled");
  });

  test("names the cause when the database does not exist", async () => {
    await expect(opener(`${running.postgres.url}_typo`)()).rejects.toMatchObject({
      code: "store_unreadable",
      message: expect.stringContaining('"postgres_typo" does not exist'),
    });
  });

  test("fails as transient while the server is away, then has all its data and hears of writes again", async () => {
    const open = opener(running.postgres.url);
    const store = await open();
    const [id = ""] = await filled(store, {});
    const heard: unknown[] = [];
    store.onForeignWrite((changed) => heard.push(changed));
    await running.postgres.crash();
    const outage = { code: "store_unavailable", transient: true };
    await expect(store.create(task())).rejects.toMatchObject(outage);
    await expect(store.get(id)).rejects.toMatchObject(outage);
    await running.postgres.start();
    const other = await open();
    await expect.poll(() => append(other, id, [said("x")]).then(() => heard)).toContain(id);
    expect(await store.count({ owner: "alice" })).toBe(1);
  });
});
