import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { quotaFor } from "../../src/config/quotas.ts";
import { sinceOf, spanOf } from "../../src/core/task/usage.ts";
import type { Agent } from "../../src/index.ts";
import { openStore } from "../../src/store/open.ts";
import { adviceOn } from "../../src/team/advice/advise.ts";
import { loadTeam } from "../../src/team/load.ts";
import { listRuns, type RunQuery, rateRun, readRun } from "../../src/team/runs/runs.ts";
import { requirePerson, usageOf } from "../../src/team/runs/usage.ts";
import { copyTeamStores } from "../../src/team/state/store-copy.ts";
import { testTeam } from "../../src/testing.ts";
import { noPostgres, servers, uniqueName } from "../scale/backends.ts";
import { cli } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { folder, teamFile } from "../support/teams.ts";

const started = servers();
const FORMULA = '=HYPERLINK("x"), 지수';
const today = () => new Date().toISOString().slice(0, 10);

const desk: Agent = (task) =>
  task.input.text.startsWith("Write") ? task.call("writer", task.input) : { text: "Not known.", basis: "none" };
const writer: Agent = async (task) => {
  await task.generate("Plan");
  return { text: (await task.generate(task.input.text)).text, basis: "model" };
};

/** A team that has had five runs, in this order. */
async function office(store?: string) {
  const provider = await modelServer(() => "Here it is.");
  const clients = { alice: { token: "alice-token-0123456789" }, [FORMULA]: { token: "other-token-0123456789" } };
  const agents = { desk: { run: "./none.js", calls: ["writer"] }, writer: { run: "./none.js" } };
  const settings = { name: uniqueName(), store, model: provider.model, clients };
  const dir = folder({ "none.js": "", "team.yaml": teamFile(agents, settings) });
  const stored = await loadTeam(join(dir, "team.yaml"), { needs: ([key]) => key === "store" });
  const team = await testTeam(stored.path, { desk, writer }, { stateDir: stored.stateDir });
  onTestFinished(() => team.stop());
  const runs: string[] = [];
  for (const text of ["Parking?", "Write a memo", "parking?", "Write a note", "Visas?"])
    runs.push((await team.ask(text, { as: text === "Visas?" ? FORMULA : "alice" })).run);
  return { dir, stored, team, runs, counted: provider.counted };
}

describe.for(["sqlite", "postgres"])("on %s", (kind) => {
  test.skipIf(kind === "postgres" && noPostgres)(
    "runs are added up, filtered and rated, and usage outlives them",
    async () => {
      const store = kind === "postgres" ? started.postgres.url : undefined;
      const { stored, team, runs, counted } = await office(store);
      const costUsd = expect.closeTo((counted.inputTokens + 2 * counted.outputTokens) / 1e6, 9);
      const [spent, nothing] = [
        { ...counted, costUsd },
        { modelCalls: 0, costUsd: 0 },
      ];
      const usage = () =>
        Promise.all((["person", "agent", "model", "day"] as const).map((by) => usageOf(stored, { by })));
      const before = await usage();
      expect(before).toMatchObject([
        [
          { key: "alice", runs: 4, ...spent },
          { key: FORMULA, runs: 1, ...nothing },
        ],
        [
          { key: "writer", runs: 2, ...spent },
          { key: "desk", runs: 5, ...nothing },
        ],
        [{ key: "openai/scripted", runs: 2, ...spent }],
        [{ key: today(), runs: 5, ...spent }],
      ]);
      expect(await usageOf(stored, { by: "day", person: FORMULA })).toMatchObject([{ runs: 1, ...nothing }]);
      expect(await usageOf(stored, { by: "person", since: Date.now() + 86_400_000 })).toEqual([]);

      expect(await usageOf(stored, { by: "person", until: Date.now() - 2 * 86_400_000 })).toEqual([]);
      expect(await usageOf(stored, { by: "person", ...spanOf({ until: today() }) })).toEqual(before[0]);

      await rateRun(stored, runs[1]!, { rating: "up" });
      await rateRun(stored, runs[1]!, { rating: "down", note: "Too short" }, "alice");
      await expect(rateRun(stored, runs[4]!, { rating: "up" }, "alice")).rejects.toMatchObject({
        code: "run_not_found",
      });
      await expect(rateRun(stored, "missing", { rating: "up" }, "alice")).rejects.toThrow("alice has no run missing.");
      const put = async (run: string, body: object) => {
        const headers = { authorization: "Bearer alice-token-0123456789", "content-type": "application/json" };
        const request = { method: "PUT", headers, body: JSON.stringify(body) };
        return (await fetch(`${team.url()}/runs/${run}/rating`, request)).status;
      };
      expect(await put(runs[3]!, { rating: "up", note: '{"rating":"down"' })).toBe(200);
      expect(await put(runs[3]!, { rating: "down", note: "x".repeat(2001) })).toBe(400);
      expect(await put(runs[4]!, { rating: "down" })).toBe(404);

      const found = async (query: Partial<RunQuery>) =>
        (await listRuns(stored, { limit: 10, ...query })).map(({ row }) => runs.indexOf(row.id));
      expect(await found({ basis: "none", limit: 2 })).toEqual([4, 2]);
      expect(await found({ basis: "none", limit: 2, before: runs[2] })).toEqual([0]);
      expect(await found({ basis: "none", person: "alice" })).toEqual([2, 0]);
      expect(await found({ basis: "model" })).toEqual([3, 1]);
      expect(await found({ rated: "down" })).toEqual([1]);
      expect(await found({ state: "failed" })).toEqual([]);
      const [, fourth] = await listRuns(stored, { limit: 2 });
      expect(await found({ since: fourth!.row.createdAt })).toEqual([4, 3]);
      expect(await found({ until: fourth!.row.createdAt })).toEqual([3, 2, 1, 0]);

      const advice = await adviceOn(stored, await listRuns(stored, { limit: 10 }), { reload: async () => stored });
      expect(advice.notes).toMatchObject([
        { cause: "unanswered", summary: expect.stringContaining('"parking?" (2 times)') },
      ]);
      expect(advice.thin).toMatchObject([
        { cause: "rating", runs: [runs[1]], summary: expect.stringContaining("Too short") },
      ]);

      await team.stop();
      const [writing, front] = [stored.agents.get("writer")!, stored.agents.get("desk")!];
      for (const hidden of [[["desk", { ...front, expose: false }] as const], []]) {
        const agents = new Map([["writer", { ...writing, expose: true }], ...hidden]);
        const changed = { ...stored, agents, settings: { ...stored.settings, clients: {} } };
        expect(await usageOf(changed, { by: "agent" })).toEqual(before[1]);
        expect(await listRuns(changed, { limit: 10 })).toHaveLength(5);
        expect((await readRun(changed, runs[0]!)).agent).toBe("desk");
        await requirePerson(changed, "alice");
      }
      const tasks = await openStore({ team: stored.settings.name, name: "desk", stateDir: stored.stateDir, store });
      onTestFinished(() => tasks.close());
      expect(await tasks.prune({ count: 0 })).toBe(5);
      expect(await tasks.records.list("ratings")).toEqual([]);
      expect(await usage()).toEqual(before);
    },
  );
});

test("the commands name the person and the cost, keep a name as text in a sheet, and refuse bad input", async () => {
  const { dir, runs } = await office();
  expect((await cli(dir, ["rate", runs[1]!, "down", "--note", "Too short"])).code).toBe(0);
  const [listed, shown, stats, sheet, stranger, apart, timed] = await Promise.all([
    cli(dir, ["runs", "--person", "alice", "--since", today(), "--rated", "down", "--json"]),
    cli(dir, ["show", runs[1]!]),
    cli(dir, ["runs", "--stats", "--json"]),
    cli(dir, ["usage", "--csv"]),
    cli(dir, ["usage", "--person", "alcie"]),
    cli(dir, ["runs", "--person", FORMULA.normalize("NFD")]),
    cli(dir, ["usage", "--since", "2026-12-01T00:00+09:00"]),
  ]);
  expect(listed.json).toMatchObject([{ run: runs[1], person: "alice", rating: { rating: "down", note: "Too short" } }]);
  expect(listed.json[0].costUsd).toBeGreaterThan(0);
  expect(shown.stdout).toContain("Asked by alice, who rated it down: Too short");
  expect(stats.json.persons[0]).toMatchObject({
    person: "alice",
    runs: 4,
    unanswered: 2,
    down: 1,
    costUsd: stats.json.costUsd,
  });
  expect(sheet.stdout.split("\n")[2]).toBe(`"'=HYPERLINK(""x""), 지수",1,0,0,0,0,0,0`);
  expect(stranger.stderr).toMatch(/person_unknown[\s\S]*Did you mean "alice"/);
  expect(apart.stderr).toContain("looks the same");
  expect([stranger.code, timed.code, timed.stderr]).toEqual([2, 2, expect.stringContaining("whole days of UTC")]);
});

test("a date is a real day of UTC, or a time", () => {
  expect(sinceOf("2028-02-29")).toBe(Date.UTC(2028, 1, 29));
  expect(sinceOf("2026-03-01T09:00+09:00")).toBe(Date.UTC(2026, 2, 1));
  for (const text of ["2026-02-30", "2026-13-01", "1", "", "yesterday", "03/01/2026", "2026-03-01T25:00"])
    expect(() => sinceOf(text), text).toThrow("is not a date");
  const day = { since: Date.UTC(2026, 10, 30), until: Date.UTC(2026, 11, 1) - 1 };
  expect(spanOf({ since: "2026-11-30", until: "2026-11-30" })).toEqual(day);
  expect(() => spanOf({ since: "2026-12-01", until: "2026-11-30" })).toThrow("is before --since");
});

test("each person of an OIDC client has its quota, and no one else", () => {
  const staff = { costUsd: 1, per: "day", setting: "clients.staff.quota" } as const;
  const found = ["staff/ann", "staff/a/b", "staffer", "/staff", "constructor"].map((name) => quotaFor({ staff }, name));
  expect(found).toEqual([staff, staff, undefined, undefined, undefined]);
});

test("what an earlier release's store holds is entered once, and `store copy` takes it along", async () => {
  const { stored, team, counted } = await office();
  await team.stop();
  const before = await usageOf(stored, { by: "person" });
  // The store as a migration leaves it, with no spending store beside it.
  const older = { ...stored, stateDir: folder() };
  cpSync(join(stored.stateDir, "agents"), join(older.stateDir, "agents"), { recursive: true });
  for (let times = 0; times < 2; times += 1) {
    const tasks = await openStore({ team: "", name: "desk", stateDir: older.stateDir });
    await tasks.records.put("spending", "unentered", "").finally(() => tasks.close());
    expect(await usageOf(older, { by: "person" })).toEqual(before);
  }
  expect(before[0]).toMatchObject(counted);
  if (noPostgres) return;
  const moved = { ...stored, settings: { ...stored.settings, store: started.postgres.url } };
  const tasks = await openStore({ team: "", name: "desk", stateDir: stored.stateDir });
  expect(await tasks.prune({ count: 3 }).finally(() => tasks.close())).toBe(2);
  await copyTeamStores(moved);
  expect(await usageOf(moved, { by: "person" })).toEqual(before);
});
