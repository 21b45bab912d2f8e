import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, onTestFinished, test } from "vitest";
import { isUp } from "../../src/team/client/operator.ts";
import { loadTeam } from "../../src/team/load.ts";
import { cli, running, start } from "../support/cli.ts";
import { sql } from "../support/services.ts";
import { folder, freePorts, teamFile } from "../support/teams.ts";
import { noPostgres, servers } from "./backends.ts";

const started = servers();

/** An idle agent whose own heartbeat is too rare to notice anything. */
async function served(settings: object = {}) {
  const port = await freePorts();
  const file = teamFile({ solo: { run: "./solo.mjs" } }, { port, lease: "1h", ...settings });
  const dir = folder({ "solo.mjs": "export default async () => String(process.pid);", "team.yaml": file });
  const { child } = await running(dir, ["serve", "solo"]);
  const url = `http://127.0.0.1:${port + 1}`;
  const health = async (): Promise<object> => {
    const response = await fetch(`${url}/health`);
    return { http: response.status, ...((await response.json()) as object) };
  };
  return { dir, url, health, pid: child.pid };
}

function refused(cause: RegExp): object {
  return { http: 503, error: { code: "store_unavailable", message: expect.stringMatching(cause) } };
}

function storeOf(dir: string) {
  const db = new DatabaseSync(join(dir, ".a2a-team/agents/solo/tasks.db"), { timeout: 10_000 });
  onTestFinished(() => db.close());
  return db;
}

test("/health and `status` say that a SQLite file is locked, until it is not", async () => {
  const { dir, health } = await served();
  const db = storeOf(dir);
  db.exec("BEGIN IMMEDIATE");
  await expect.poll(health).toMatchObject(refused(/lock|not answered/));
  expect((await cli(dir, ["status", "--json"])).json).toMatchObject([{ health: "unavailable" }]);
  db.exec("ROLLBACK");
  await expect.poll(health).toMatchObject({ http: 200, status: "ok" });
});

test("polling /health costs at most one write a second", async () => {
  const { dir, health } = await served();
  const db = storeOf(dir);
  db.exec(
    "CREATE TABLE writes (n); CREATE TRIGGER counted AFTER INSERT ON holders BEGIN INSERT INTO writes VALUES (1); END",
  );
  const began = Date.now();
  const writes = (): number => db.prepare("SELECT count(*) AS n FROM writes").get().n;
  while (writes() === 0) await Promise.all(Array.from({ length: 20 }, health));
  for (let poll = 0; poll < 100; poll += 1) await health();
  expect(writes()).toBeLessThanOrEqual(1 + (Date.now() - began) / 1000);
});

test.skipIf(noPostgres)("/health and `status` say that Postgres is read-only or away, and recover", async () => {
  const { postgres } = started;
  const store = await postgres.database();
  const { dir, url, health, pid } = await served({ store });
  const readOnly = async (value: string) => {
    await sql(postgres.url, `ALTER SYSTEM SET default_transaction_read_only = ${value}`);
    await sql(postgres.url, "SELECT pg_reload_conf()");
  };
  await readOnly("on");
  await expect.poll(health).toMatchObject(refused(/read-only/));
  const { stdout, stderr } = await cli(dir, ["status"]);
  expect(stdout).toMatch(/solo +unavailable/);
  expect(stderr).toContain("read-only");
  const asking = start(dir, ["ask", "go"]);
  await expect.poll(() => asking.output.stderr).toMatch(/read-only.* Trying again/);
  await readOnly("off");
  const answered = await asking.finished;
  expect(answered.stdout).toContain(String(pid));
  expect(answered.stderr.match(/Trying again/g)).toHaveLength(1);
  await expect.poll(health).toMatchObject({ http: 200 });

  await postgres.crash();
  await expect.poll(health).toMatchObject(refused(/ECONNREFUSED/));
  expect((await cli(dir, ["status", "--json"])).json).toMatchObject([{ health: "unavailable", pid, queue: null }]);
  // By this, `ask` knows not to start a second team.
  expect(await isUp(await loadTeam(join(dir, "team.yaml")), "solo", url)).toBe(true);
  await postgres.start();
  await expect.poll(health).toMatchObject({ http: 200 });
});
