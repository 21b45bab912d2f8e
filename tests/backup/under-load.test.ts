import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Database } from "../../src/store/sqlite/database.ts";
import { takeMoment } from "../../src/store/sqlite/moment.ts";
import { loadTeam } from "../../src/team/load.ts";
import { listRuns } from "../../src/team/runs/runs.ts";
import { testTeam } from "../../src/testing.ts";
import { submit } from "../scale/backends.ts";
import { cli } from "../support/cli.ts";
import { folder, freePorts, teamFile } from "../support/teams.ts";

const LEAD = `export default (task) => (task.input.text.includes("alone") ? "done" : task.call("writer", task.input));`;
/** A run that is told to hold stays unfinished until its own folder has a file named "go". */
const WRITER = `import { existsSync } from "node:fs";
export default async (task) => {
  await task.step("think", async () => {
    while (task.input.text === "hold" && !existsSync(new URL("go", import.meta.url))) await new Promise((done) => setTimeout(done, 50));
  });
  return { text: task.input.text, files: [{ name: "one.mjs", bytes: Buffer.from("export const ONE = 1;\\n") }] };
};`;

test("a backup under load restores in another folder, where runs wait for its start, then end, and verify", async () => {
  const agents = {
    lead: { run: "lead.mjs", calls: ["writer"] },
    writer: { run: "writer.mjs", review: { by: ["critic"] } },
    critic: { role: "reviewer", checks: ["syntax"] },
  };
  const files = (settings = {}) => ({
    "lead.mjs": LEAD,
    "writer.mjs": WRITER,
    // Nothing resumes in time if it must wait for a lease of the original, which still runs.
    "team.yaml": teamFile(agents, { lease: "10m", ...settings }),
  });
  const start = async (dir: string) => {
    const started = await testTeam(join(dir, "team.yaml"), {}, { stateDir: join(dir, ".a2a-team") });
    onTestFinished(started.stop);
    return started;
  };
  const original = folder(files());
  const first = await start(original);
  const held = await submit(first.url(), "hold");
  const early = (await first.ask("write")).run;
  let isLoaded = true;
  const load = [1, 2].map(async () => {
    while (isLoaded) expect((await first.ask("write")).state).toBe("completed");
  });
  const archive = join(folder(), "team.tar.gz");
  const taken = await cli(original, ["backup", archive]);
  isLoaded = false;
  await Promise.all(load);
  expect(taken.code, taken.stderr).toBe(0);
  expect(statSync(archive).mode & 0o777).toBe(0o600);

  const triggers = { tick: { cron: "* * * * * *", text: "alone" } };
  const copy = folder({ ...files({ port: await freePorts(), triggers }), go: "" });
  const restored = await cli(copy, ["restore", archive]);
  expect(restored.code, restored.stderr).toBe(0);
  const team = await loadTeam(join(copy, "team.yaml"));
  const rows = async () => (await listRuns(team, { limit: 10_000 })).map(({ row }) => row);
  const before = await rows();
  expect(before.find(({ id }) => id === held)?.state).toBe("working");
  const { run } = (await cli(copy, ["ask", "alone", "--json"])).json;
  expect((await rows()).filter(({ id }) => id !== run)).toEqual(before);

  const second = await start(copy);
  for (const { id } of before)
    await expect.poll(async () => (await second.result(id)).state, { interval: 250 }).toBe("completed");
  await second.stop();
  for (const id of [early, held]) {
    await cli(copy, ["show", id, "--out", id]);
    const verified = await cli(copy, ["verify", id]);
    expect(verified.code, verified.stdout + verified.stderr).toBe(0);
  }
  writeFileSync(join(original, "go"), "");
  const key = (dir: string) => readFileSync(join(dir, ".a2a-team/keys/critic.pem"), "utf8");
  expect(key(copy)).toBe(key(original));
});

test("snapshots of databases that another process writes in turn are of one moment", async () => {
  const dir = folder();
  const paths = Array.from({ length: 6 }, (_, index) => join(dir, `${index}.db`));
  for (const path of paths) new Database(path, ["CREATE TABLE t (n); INSERT INTO t VALUES (0)"]).close();
  const code = `const { DatabaseSync } = require("@photostructure/sqlite");
    const all = process.argv.slice(1).map((path) => new DatabaseSync(path, { timeout: 60000 }));
    for (console.log("ready"); ; ) for (const db of all) db.exec("PRAGMA synchronous = OFF; UPDATE t SET n = n + 1");`;
  const writer = spawn(process.execPath, ["-e", code, ...paths], { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(writer, "exit");
  onTestFinished(async () => {
    writer.kill();
    await exited;
  });
  await once(writer.stdout, "data");
  const firsts = new Set<number>();
  for (let round = 0; firsts.size < 8; round += 1) {
    const { snapshots } = await takeMoment(() => paths);
    const counts: number[] = [];
    for (const [path, snapshot] of snapshots) {
      await snapshot.copyTo(`${path}.${round}`);
      snapshot.close();
      const copy = new Database(`${path}.${round}`, "as it is");
      counts.push(copy.get<{ n: number }>("SELECT n FROM t")!.n);
      copy.close();
    }
    expect(counts).toEqual(counts.toSorted((a, b) => b - a));
    expect(counts[0]! - counts[5]!).toBeLessThanOrEqual(1);
    firsts.add(counts[0]!);
  }
});
