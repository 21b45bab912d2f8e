// Each folder of stores/ is a team with the state that one release left, and the results that it gave at the time.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { resultOf } from "../../src/core/task/result.ts";
import type { RunResult } from "../../src/index.ts";
import { openStore } from "../../src/store/open.ts";
import { loadTeam } from "../../src/team/load.ts";
import { readRun } from "../../src/team/state/runs.ts";
import { testTeam } from "../../src/testing.ts";
import { noPostgres, servers } from "../scale/backends.ts";
import { folder, rpc, userMessage } from "../support/teams.ts";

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

      const team = await testTeam(file, {}, { stateDir, env });
      onTestFinished(() => team.stop());
      const [delivered] = await team.files(runs.reviewed!.run);
      expect(Buffer.from(delivered!.bytes!).toString()).toBe("export const one = 1;\n");
      expect((await team.ask("When does the merger close?", { to: "handbook" })).text).toContain("May");
      expect((await team.ask("Seoul", { continue: runs.graph!.run })).text).toBe("HELLO Seoul");
      const ticket = (await team.timeline(runs.approval!.run)).find((entry) => entry.type === "progress")?.text;
      expect((await team.ask("yes", { continue: runs.approval!.run })).text).toBe(`${ticket} true`);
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
test("a run of the built-in roles that 0.1.0 left waiting ends with agent_changed, and saves nothing", async () => {
  const dir = folder({ "files/notes.md": "# Notes" });
  cpSync("tests/release/office", dir, { recursive: true });
  const team = await testTeam(join(dir, "team.yaml"), {}, { stateDir: join(dir, "sqlite") });
  onTestFinished(() => team.stop());
  expect((await team.ask("yes", { continue: "01a2c26d-6981-7789-8021-38378de740fa" })).error?.code).toBe(
    "agent_changed",
  );
  expect(readdirSync(join(dir, "files"))).toEqual(["notes.md"]);
});
