import { execFile } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "rolldown";
import { afterAll, beforeAll, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import type { LoggedEvent } from "../../src/core/task/events.ts";
import { SqliteStore } from "../../src/store/sqlite/sqlite-store.ts";
import { folder, teamFile } from "../support/teams.ts";

// Inside the project, so that it finds the project's packages.
const BUILT = resolve(".a2a-team", "scenario");

beforeAll(async () => {
  // As in the package, zod is bundled, which each of the many processes loads faster.
  const outside = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter(
    (name) => name !== "zod",
  );
  await build({
    input: "tests/durability/scenario.ts",
    platform: "node",
    external: (id) => outside.some((name) => id === name || id.startsWith(`${name}/`)),
    logLevel: "silent",
    output: { dir: BUILT },
  });
});
afterAll(() => rmSync(BUILT, { recursive: true }));

function scenario(...args: (string | number)[]): Promise<{ killed: boolean; stdout: string; stderr: string }> {
  return new Promise((done) => {
    execFile(process.execPath, [join(BUILT, "scenario.js"), ...args.map(String)], (error, stdout, stderr) =>
      done({ killed: error?.signal === "SIGKILL", stdout, stderr }),
    );
  });
}

async function eventsOf(dir: string, agent: string): Promise<LoggedEvent[][]> {
  const store = new SqliteStore(join(dir, "state", "agents", agent, "tasks.db"));
  const owner = agent === "lead" ? "client:local" : "agent:lead:local";
  const logs = await Promise.all((await store.list({ owner, limit: 10 })).map((row) => store.events(row.id)));
  await store.close();
  return logs;
}

// The seed says on which side of each commit the run is cut. CASES=2 tries both.
test.for([1, 2].slice(0, Number(process.env.CASES ?? 1)))(
  "a run that is cut at every commit in turn ends rightly (seed %i)",
  { timeout: 600_000 },
  async (seed) => {
    let cuts = 0;
    for (; ; cuts += 1) {
      const side = (seed + cuts) % 2 ? "before" : "after";
      const where = `cut ${side} commit ${cuts + 1}`;
      const dir = folder({ "team.yaml": teamFile({ lead: { run: "-", calls: ["worker"] }, worker: { run: "-" } }) });
      const first = await scenario(dir, seed, cuts + 1, side);
      expect(first.stderr, where).toBe("");
      if (!first.killed) break;
      const stored = [...(await eventsOf(dir, "lead")), ...(await eventsOf(dir, "worker"))].flat();
      const finished = stored.flatMap((event) => (event.type === "operation_finished" ? [event.outcome.value] : []));

      const resumed = await scenario(dir, seed);
      expect(resumed.stderr, where).toBe("");
      const task = JSON.parse(resumed.stdout);
      expect(task.status.state, `${where}: ${JSON.stringify(task.status)}`).toBe("TASK_STATE_COMPLETED");
      expect(task.artifacts[0].parts, where).toEqual([{ text: "one left right Kim last" }]);

      const trace = existsSync(join(dir, "trace")) ? readFileSync(join(dir, "trace"), "utf8").split("\n") : [];
      const lines = (start: string) => trace.filter((line) => line.startsWith(`${start} `));
      expect(new Set(lines("acknowledged")), where).toEqual(new Set([`acknowledged ${task.id}`]));
      expect(new Set(lines("winner")).size, where).toBe(1);
      for (const step of ["left", "right", "hare", "tortoise", "last"]) {
        if (finished.includes(step)) expect(lines(`ran ${step}`), where).toHaveLength(1);
        else expect(new Set(lines(`ran ${step}`)).size, `${where}: one idempotency key`).toBeLessThanOrEqual(1);
      }
      const [log = [], ...others] = await eventsOf(dir, "lead");
      expect([others.length, (await eventsOf(dir, "worker")).length], where).toEqual([0, 2]);
      expect(log.map((event) => (event.type === "text_written" ? event.text : "")).join(""), where).toBe(
        "one left right Kim last",
      );
      expect(
        log.filter((event) => event.type === "question_asked"),
        where,
      ).toHaveLength(1);
    }
    expect(cuts).toBeGreaterThan(12);
  },
);

test("a tool loop that is killed after each commit in turn repeats nothing, and keeps its reasoning", {
  timeout: 600_000,
}, async () => {
  let cuts = 0;
  for (; ; cuts += 1) {
    const dir = folder({ "team.yaml": teamFile({ lead: { run: "-", calls: ["worker"] }, worker: { run: "-" } }) });
    if (!(await scenario(dir, "loop", cuts + 1, "after")).killed) break;
    const stored = (await eventsOf(dir, "lead")).flat();
    const finished = stored.flatMap((event) =>
      event.type === "operation_finished" ? [(event.outcome.value as any).text] : [],
    );
    const task = JSON.parse((await scenario(dir, "loop")).stdout);
    expect(task.artifacts[0].parts, `cut ${cuts + 1}`).toEqual([{ text: "thought1,thought2" }]);
    const trace = readFileSync(join(dir, "trace"), "utf8").split("\n");
    for (const name of ["turn1", "a1", "b1", "turn2", "a2", "b2"]) {
      const runs = trace.filter((line) => line.startsWith(`ran ${name} `));
      expect(finished.includes(name) ? runs.length : new Set(runs).size, `cut ${cuts + 1}, ${name}`).toBe(1);
    }
    if (stored.some(({ type }) => type === "task_ended")) expect(finished).toHaveLength(7);
  }
  expect(cuts).toBeGreaterThan(7);
});
