// Each folder of stores/ is a team with the state that one release left, and the results that it gave at the time.

import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { resultOf } from "../../src/core/task/result.ts";
import type { RunResult } from "../../src/index.ts";
import { openStore } from "../../src/store/open.ts";
import { loadTeam } from "../../src/team/load.ts";
import { listRuns, readRun } from "../../src/team/runs/runs.ts";
import { usageOf } from "../../src/team/runs/usage.ts";
import { testTeam } from "../../src/testing.ts";
import { noPostgres, servers } from "../scale/backends.ts";
import { cli } from "../support/cli.ts";
import { folder, freePorts, rpc, teamFile, userMessage } from "../support/teams.ts";

const STORES = "tests/release/stores";
const started = servers();

async function restoredPostgres(dir: string): Promise<string> {
  const url = await started.postgres.database();
  const client = new pg.Client(url);
  await client.connect();
  await client.query(readFileSync(join(dir, "postgres.sql"), "utf8")).finally(() => client.end());
  return url;
}

describe.for(readdirSync(STORES))("what %s stored", (release) => {
  for (const kind of ["sqlite", "postgres"]) {
    test.skipIf(kind === "postgres" && noPostgres)(`in ${kind} opens whole, and its runs go on`, async () => {
      const dir = join(STORES, release);
      const [file, stateDir] = [join(dir, "team.yaml"), folder()];
      if (kind === "sqlite") cpSync(join(dir, "sqlite"), stateDir, { recursive: true });
      const env = {
        STORE: kind === "sqlite" ? "" : await restoredPostgres(dir),
        A2A_TEAM_SECRET: "fixture-".repeat(4),
      };
      const runs: Record<string, RunResult> = JSON.parse(readFileSync(join(dir, `${kind}.json`), "utf8"));

      const loaded = { ...(await loadTeam(file, { environment: env })), stateDir };
      for (const { durationMs, ...then } of Object.values(runs))
        expect(resultOf((await readRun(loaded, then.run)).task)).toMatchObject(then);

      const counted = await usageOf(loaded, { by: "person" });
      expect(counted.reduce((sum, row) => sum + row.runs, 0)).toBe((await listRuns(loaded, { limit: 1000 })).length);

      const team = await testTeam(file, {}, { stateDir, env });
      onTestFinished(() => team.stop());
      const [delivered] = await team.files(runs.reviewed!.run);
      expect(Buffer.from(delivered!.bytes!).toString()).toBe("export const one = 1;\n");
      expect((await team.ask("When does the merger close?", { to: "handbook" })).text).toContain("May");
      expect((await team.ask("Seoul", { continue: runs.graph!.run })).text).toBe("HELLO Seoul");
      const ticket = (await team.timeline(runs.approval!.run)).find((entry) => entry.type === "progress")?.text;
      expect((await team.ask("yes", { continue: runs.approval!.run })).text).toBe(`${ticket} true`);

      if (!runs.event) return;
      await team.emit("paid", { won: 5 }, { to: "keeper" });
      const drawn = (await team.timeline(runs.event.run)).flatMap((entry) =>
        entry.type === "progress" ? entry.text : [],
      );
      expect((await team.result(runs.event.run)).text).toBe(`${drawn.join()} {"won":5} 서울 lease`);
      expect(await usageOf(loaded, { by: "model" })).toMatchObject([{ modelCalls: 2, costUsd: 0.004 }]);
      expect((await listRuns(loaded, { rated: "down", limit: 9 })).map(({ row }) => row.id)).toEqual([runs.cited!.run]);
    });
  }
});

// with-files/ is a second team of 0.1.0, whose requests, answers and waiting calls hold files.
for (const kind of ["sqlite", "postgres"]) {
  test.skipIf(kind === "postgres" && noPostgres)(
    `the files that 0.1.0 kept in ${kind} events move out, and its calls keep their keys`,
    async () => {
      const [dir, stateDir] = ["tests/release/with-files", folder()];
      if (kind === "sqlite") cpSync(join(dir, "sqlite"), stateDir, { recursive: true });
      const env = {
        STORE: kind === "sqlite" ? "" : await restoredPostgres(dir),
        A2A_TEAM_SECRET: "fixture-".repeat(4),
      };
      const runs = JSON.parse(readFileSync(join(dir, `${kind}.json`), "utf8"));
      const team = await testTeam(join(dir, "team.yaml"), {}, { stateDir, env });
      onTestFinished(() => team.stop());

      const lease = Buffer.from("The lease ends in May.\n");
      expect((await team.ask("yes", { continue: runs.waiting })).text).toBe("c3RlcA== true red seal");
      for (const run of [runs.kept, runs.waiting])
        expect(await team.files(run)).toEqual([{ name: "계약.txt", mediaType: "text/plain", bytes: lease }]);
      expect((await team.timeline(runs.waiting)).filter(({ type }) => type === "call_started")).toHaveLength(2);

      const store = await openStore({ team: "fixture", name: "desk", stateDir, store: env.STORE || undefined });
      const events = await Promise.all(Object.values<string>(runs).map((run) => store.events(run)));
      await store.close();
      expect(JSON.stringify(events)).not.toContain(lease.toString("base64"));

      const message = userMessage("keep", { metadata: { "urn:a2a-team:v1": { retryOf: runs.failed } } });
      expect((await rpc(team.url(), "SendMessage", { message })).error.message).toContain(runs.retried);
    },
  );
}

// office/ is a team of built-in roles, in which 0.1.0 wrote a report and asked whether to save it.
test("`check` names a run of the roles that 0.1.0 left waiting; it ends with agent_changed, and `retry` does it", async () => {
  const run = "01a2c26d-6981-7789-8021-38378de740fa";
  const [port, written] = [await freePorts(), readFileSync("tests/release/office/team.yaml", "utf8")];
  const dir = folder({
    "files/notes.md": "# Notes",
    "docs/leave.md": "Annual leave is 15 days.",
    "team.yaml": `port: ${port}\n${written.replace("role: docs", "role: docs, folder: ./docs")}`,
  });
  cpSync("tests/release/office/sqlite", join(dir, ".a2a-team"), { recursive: true });
  const stored = () => readFileSync(join(dir, ".a2a-team/agents/lead/tasks.db"));
  const before = stored();
  const checked = await cli(dir, ["check"]);
  expect(checked.stdout.match(/^[\da-f-]{36} .*/gm)).toEqual(
    ["lead", "files"].map((agent) => expect.stringMatching(`^${run} +${agent} +\\S.* agent_changed`)),
  );
  expect([checked.code, stored().equals(before)]).toEqual([0, true]);

  const ended = await cli(dir, ["ask", "--json", "--continue", run, "yes"]);
  expect(ended.json.error.code).toBe("agent_changed");
  expect(readdirSync(join(dir, "files"))).toEqual(["notes.md"]);
  expect((await cli(dir, ["check"])).stdout).not.toContain("agent_changed");
  expect((await cli(dir, ["retry", "--json", run])).json).toMatchObject({ state: "input-required" });
});

test.skipIf(noPostgres)(
  "`check` names the run of an inner agent whose revision was raised, and migrates no schema",
  async () => {
    const release = join(STORES, "0.1.0");
    const store = await restoredPostgres(release);
    const defined = `import { defineAgent } from ${JSON.stringify(pathToFileURL("dist/index.js").href)};`;
    const agents = {
      desk: { run: "./desk.mjs", calls: ["clerk"] },
      clerk: { run: "./clerk.mjs" },
      added: { role: "docs" },
    };
    const dir = folder({
      "team.yaml": teamFile(agents, { name: "fixture", store, port: await freePorts() }),
      "desk.mjs": "export default async () => '';",
      "clerk.mjs": `${defined} export default defineAgent({ revision: 2, run: async () => "" });`,
    });
    const { approval } = JSON.parse(readFileSync(join(release, "postgres.json"), "utf8"));
    const { stdout } = await cli(dir, ["check"]);
    expect(stdout.match(/^[\da-f-]{36} .*/gm)).toEqual([expect.stringMatching(`^${approval.run} +clerk `)]);
    const client = new pg.Client(store);
    await client.connect();
    const { rows } = await client
      .query('SELECT version FROM "a2a:fixture:clerk".migrations')
      .finally(() => client.end());
    expect(rows).toEqual([{ version: 1 }]);
  },
);

// In review/, 0.1.0 rejected a first draft, and the writer asked a question in the second round.
test("a run that 0.1.0 left waiting under review resumes with nothing repeated", async () => {
  const [run, stateDir] = ["01a2c2c2-da7a-7be0-a4d8-fc6df3899d58", folder()];
  cpSync("tests/release/review/sqlite", stateDir, { recursive: true });
  const env = { A2A_TEAM_SECRET: "fixture-".repeat(4) };
  const team = await testTeam("tests/release/review/team.yaml", {}, { stateDir, env });
  onTestFinished(() => team.stop());
  const done = await team.ask("1", { continue: run });
  expect(done).toMatchObject({ state: "completed", review: "passed" });
  expect(done.verdicts.map(({ outcome, verified }) => [outcome, verified])).toEqual([
    ["rejected", true],
    ["passed", true],
  ]);
  const timeline = await team.timeline(run);
  const called = timeline.flatMap((entry) => (entry.type === "call_started" ? entry.peer : []));
  expect(called).toEqual(["writer", "critic", "critic"]);
  expect(timeline.filter((entry) => entry.type === "progress" && /^[\da-f-]{36}$/.test(entry.text))).toHaveLength(2);
});

// In approve/, 0.1.0 held one run before a step that `approve` lists, and another, past that step, before a call.
test.for([
  { rules: "the same rules", approve: ["pay *", "mailer"], policy: undefined, yeses: [3, 2] },
  { rules: "no rules", approve: [], policy: undefined, yeses: [1, 1] },
  {
    rules: "a policy that denies it",
    approve: [],
    policy: "rules: [{ action: [mailer, pay *], then: deny }]",
    yeses: [1, 1],
  },
])("runs that 0.1.0 left waiting for an `approve` go on under $rules", async ({ approve, policy, yeses }) => {
  const runs = ["01a2c5c6-5784-72d0-8cf8-323ff6af7cab", "01a2c5c6-57da-7626-bbe2-deb35c00990b"];
  const stateDir = folder();
  cpSync("tests/release/approve/sqlite", stateDir, { recursive: true });
  const module = (name: string) => join(process.cwd(), "tests/release/approve", name);
  const agents = {
    desk: { run: module("desk.mjs"), calls: ["mailer"], approve },
    mailer: { run: module("mailer.mjs") },
  };
  const written = teamFile(agents, { name: "fixture", policy: policy && "./policy.yaml" });
  const dir = folder({ "team.yaml": written, "policy.yaml": policy ?? "" });
  const team = await testTeam(join(dir, "team.yaml"), {}, { stateDir, env: { A2A_TEAM_SECRET: "fixture-".repeat(4) } });
  onTestFinished(() => team.stop());
  for (const [index, run] of runs.entries()) {
    for (let said = 0; said < yeses[index]!; said += 1) {
      expect((await team.result(run)).state).toBe("input-required");
      await team.ask("yes", { continue: run });
    }
    const receipts = (await team.timeline(run)).flatMap((entry) => (entry.type === "progress" ? entry.text : []));
    const outcome = policy ? { error: { code: "policy_denied" } } : { text: `${receipts.join()} sent tipped` };
    expect(await team.result(run)).toMatchObject(outcome);
  }
});
