import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { Database } from "../../src/store/sqlite/database.ts";
import { backUp } from "../../src/team/backup/backup.ts";
import { restoreFrom } from "../../src/team/backup/restore.ts";
import { loadTeam } from "../../src/team/load.ts";
import { listRuns } from "../../src/team/runs/runs.ts";
import { claimState } from "../../src/team/state/claim-state.ts";
import { testTeam } from "../../src/testing.ts";
import { noPostgres } from "../scale/backends.ts";
import { cli } from "../support/cli.ts";
import { postgresBin, startPostgres } from "../support/services.ts";
import { folder, teamFile } from "../support/teams.ts";
import { missing } from "../support/tools.ts";

const TEAM = teamFile({ docs: { role: "docs", folder: "docs" }, own: { run: "own.mjs" } });
const LONG_NAME = `docs/${"휴가 규정 ".repeat(12)}.txt`;

async function teamIn(files: Parameters<typeof folder>[0] = {}, file = "team.yaml") {
  const dir = folder({ "team.yaml": TEAM, "own.mjs": "export default () => '';", "docs/.keep": "", ...files });
  return loadTeam(join(dir, file));
}

function filesIn(dir: string): string[] {
  const names = readdirSync(dir, { recursive: true, encoding: "utf8" });
  return names.filter((name) => statSync(join(dir, name)).isFile()).sort();
}

async function archiveOf(files: Parameters<typeof folder>[0]): Promise<string> {
  const path = join(folder(), "team.tar.gz");
  await backUp(await teamIn(files), path);
  return path;
}

const inState = (names: string[]) => Object.fromEntries(names.map((name) => [`.a2a-team/${name}`, name.repeat(50)]));

test("it holds all of the state but caches, locks and other teams, and gives a folder back what it lacks", async () => {
  const kept = ["agents/own/tables/mine.csv", "agents/own/yarn.lock", "keys/docs.pem", "new/thing", "token"];
  const caches = ["models/setup/x", "agents/docs/tables/a.v1.db", "evals/1/x"];
  const local = ["up.json", "up.log", "migration.lock", "console-token", "teams/hr/keys/a.pem"];
  const documents = { [LONG_NAME]: "uploaded", "docs/b.txt": "old", "docs/.env": "KEY=1" };
  const archive = await archiveOf({ ...inState([...kept, ...caches, ...local]), ...documents });
  const team = await teamIn({ "docs/b.txt": "new" });
  await restoreFrom(team, archive);
  expect(filesIn(team.stateDir)).toEqual([...kept, ".gitignore", "team.json"].sort());
  expect(statSync(join(team.stateDir, "keys/docs.pem")).mode & 0o777).toBe(0o600);
  expect(filesIn(join(team.dir, "docs"))).toHaveLength(3);
  const read = (name: string) => readFileSync(join(team.dir, name), "utf8");
  expect([read(LONG_NAME), read("docs/b.txt")]).toEqual(["uploaded", "new"]);
  await expect(restoreFrom(team, archive)).rejects.toMatchObject({ code: "state_exists" });
});

test("a kept document is found again, by a team that shares its new folder with another", async () => {
  const team = await claimState(await teamIn(), () => {});
  const first = await testTeam(team.path, {}, { stateDir: team.stateDir });
  const files = [{ name: "parking.txt", bytes: Buffer.from("The parking fee is 40 dollars a month.") }];
  await first.ask({ text: "Index this", files });
  const archive = join(folder(), "team.tar.gz");
  await backUp(team, archive).finally(first.stop);
  const other = await teamIn({ "hr.yaml": TEAM }, "hr.yaml");
  await claimState(await loadTeam(join(other.dir, "team.yaml")), () => {});
  const hr = await loadTeam(other.path);
  await restoreFrom(hr, archive);
  const second = await testTeam(hr.path, {}, { stateDir: join(hr.dir, ".a2a-team/teams/hr") });
  expect((await second.ask("What is the parking fee?").finally(second.stop)).text).toContain("40 dollars");
});

test("a damaged or newer archive is refused, and changes nothing", async () => {
  const whole = readFileSync(await archiveOf({ ".a2a-team/token": "the-original-token" }));
  const edited = (from: string, to: string) =>
    gzipSync(Buffer.from(gunzipSync(whole).toString("latin1").replaceAll(from, to), "latin1"));
  const newer = await teamIn();
  const store = new Database(join(newer.stateDir, "agents/own/tasks.db"), "as it is");
  store.exec("PRAGMA user_version = 1000");
  store.close();
  await backUp(newer, join(newer.dir, "newer"));
  const cases: [Uint8Array, string, string][] = [
    [whole.subarray(0, whole.length >> 1), "backup_damaged", "unexpected end"],
    [whole.subarray(0, -4), "backup_damaged", "unexpected end"],
    [Buffer.from("some other file"), "backup_damaged", "not a backup"],
    [gzipSync(""), "backup_damaged", "manifest"],
    [gzipSync(gunzipSync(whole).subarray(0, 1024)), "backup_damaged", "state/token is missing"],
    [edited("the-original-token", "the-modified-token"), "backup_damaged", "state/token has the wrong checksum"],
    [edited('"state/token"', '"state/../ab"'), "backup_damaged", "manifest is not valid"],
    [edited('"format": 1', '"format": 2'), "backup_too_new", "newer version"],
    [edited('"version": "0', '"version": "9'), "backup_too_new", "newer version"],
    [readFileSync(join(newer.dir, "newer")), "backup_too_new", "newer version"],
  ];
  const team = await teamIn({ archive: "" });
  const before = readdirSync(team.dir, { recursive: true });
  for (const [bytes, code, words] of cases) {
    writeFileSync(join(team.dir, "archive"), bytes);
    const message = expect.stringContaining(words);
    await expect(restoreFrom(team, join(team.dir, "archive"))).rejects.toMatchObject({ code, message });
    expect(readdirSync(team.dir, { recursive: true })).toEqual(before);
  }
});

test("a restore that is killed half way leaves no state that can be used, and can be run again", async () => {
  const names = ["keys/docs.pem", "token"];
  const archive = await archiveOf(inState(names));
  const dies = `const fs = require("node:fs"), { linkSync } = fs;
    fs.linkSync = (from, to) => (to.endsWith("token") ? process.kill(process.pid, "SIGKILL") : linkSync(from, to));
    require("node:module").syncBuiltinESMExports();`;
  const team = await teamIn({ "dies.cjs": dies });
  await cli(team.dir, ["restore", archive], { NODE_OPTIONS: "--require ./dies.cjs" });
  await expect(claimState(team, () => {})).rejects.toThrow("has not finished");
  await restoreFrom(team, archive);
  expect(filesIn(team.stateDir)).toEqual([...names, ".gitignore", "team.json"].sort());
});

test("it is not written over a file, into the state, or where an agent would hand it out", async () => {
  const team = await teamIn({ ".a2a-team/token": "token", old: "old" });
  const before = filesIn(team.dir);
  for (const name of ["old", "docs", "docs/team.tar.gz", ".a2a-team/team.tar.gz", "nowhere/team.tar.gz"])
    await expect(backUp(team, join(team.dir, name)), name).rejects.toMatchObject({ code: "usage" });
  await expect(backUp(await teamIn(), join(team.dir, "new"))).rejects.toThrow("has no state");
  await backUp(team, join(team.dir, "old"), true);
  expect(filesIn(team.dir)).toEqual(before);
});

test.skipIf(missing("tar"))("tar reads it", async () => {
  const archive = await archiveOf({ ".a2a-team/token": "token", [LONG_NAME]: "uploaded" });
  const dir = folder();
  execFileSync("tar", ["-xzf", archive, "-C", dir]);
  expect(filesIn(dir)).toEqual([`folders/${LONG_NAME}`, "manifest.json", "state/token"]);
});

test.skipIf(noPostgres)("on Postgres it names pg_dump, and the two together give the team back", async (context) => {
  const postgres = await startPostgres();
  context.onTestFinished(postgres.close);
  const [from, to] = [await postgres.database(), await postgres.database()];
  const on = (store: string) => teamIn({ "team.yaml": { ...TEAM, store } });
  const [team, copy] = [await on(from), await on(to)];
  const running = await testTeam(team.path, {}, { stateDir: team.stateDir });
  const { run } = await running.ask("Anything?");
  const { stderr } = await cli(team.dir, ["backup", "team.tar.gz"]);
  const [, flags = ""] = /pg_dump (.+) STORE_URL/.exec(stderr) ?? [];
  execFileSync(join(postgresBin!, "pg_dump"), [...flags.split(" "), from], { cwd: team.dir });
  await running.stop();
  execFileSync(join(postgresBin!, "pg_restore"), ["--dbname", to, "team.dump"], { cwd: team.dir });
  expect(Object.keys((await restoreFrom(copy, join(team.dir, "team.tar.gz"))).files)).toContain("state/keys/docs.pem");
  expect((await listRuns(copy, { limit: 9 })).map(({ row }) => row.id)).toEqual([run]);
});
