import { execFileSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { cli, running } from "../support/cli.ts";
import { folder, freePorts, teamFile } from "../support/teams.ts";
import { missing } from "../support/tools.ts";

const AGENT = `export default async ({ input }) => { if (input.text === "throw") throw new Error("the cause"); return input.text; };`;
const RELEASED = "tests/release/stores/0.1.0";

function solo(settings: object = {}): object {
  return teamFile({ solo: { run: "./agent.mjs" } }, settings);
}

async function runsOf(dir: string, file: string): Promise<string[]> {
  return (await cli(dir, ["runs", "--json", "-f", file])).json.map(({ run }: { run: string }) => run).sort();
}

test("two files in one folder are two teams, even with one name, and down needs no readable file", async () => {
  const port = await freePorts();
  const dir = folder({ "agent.mjs": AGENT, "team.yaml": solo({ port }), "hr.yaml": solo({ port: port + 4 }) });
  const [usual, hr] = await Promise.all([running(dir, ["up"]), running(dir, ["up", "-f", "hr.yaml"])]);
  const { run, error } = (await cli(dir, ["ask", "throw", "--json", "-f", "hr.yaml"])).json;
  expect(error.hint).toContain("(.a2a-team/teams/hr/agents/solo/agent.log)");
  expect(readFileSync(join(dir, ".a2a-team/teams/hr/agents/solo/agent.log"), "utf8")).toContain("the cause");
  expect(await Promise.all([runsOf(dir, "team.yaml"), runsOf(dir, "hr.yaml")])).toEqual([[], [run]]);
  const keyIn = (state: string) => readFileSync(join(dir, state, "keys/solo.pem"), "utf8");
  expect(keyIn(".a2a-team")).not.toBe(keyIn(".a2a-team/teams/hr"));

  writeFileSync(join(dir, "hr.yaml"), "{ broken");
  await cli(dir, ["down", "-f", "hr.yaml"]);
  expect((await hr.finished).code).toBe(0);
  expect(usual.child.exitCode).toBeNull();
});

test("a copy of a running team's folder is not that team, while a link to it and the moved folder are", async () => {
  const port = await freePorts();
  const agents = { solo: { run: "./agent.mjs", public_url: `http://localhost:${port + 1}` } };
  const base = folder({ "live/agent.mjs": AGENT, "live/team.yaml": teamFile(agents, { port }) });
  const [live, copy, link, moved] = [join(base, "live"), join(base, "copy"), join(base, "link"), join(base, "moved")];
  const up = await running(live, ["up"]);
  cpSync(live, copy, { recursive: true });
  symlinkSync(live, link);
  expect((await cli(copy, ["down"])).stderr).toContain("not up");
  const status = await cli(copy, ["status", "--json"]);
  const linked = await cli(base, ["status", "--json", "-f", "link/team.yaml"]);
  const [check, second] = await Promise.all([cli(copy, ["check"]), cli(copy, ["up"]), cli(copy, ["ask", "hello"])]);
  expect([status.json[0].health, linked.json[0].health]).toEqual(["down", "up"]);
  expect(check.stdout).toContain("FAIL  ports");
  expect(second.stderr).toContain("port_unavailable");
  expect(await runsOf(live, "team.yaml")).toEqual([]);
  renameSync(live, moved);
  await cli(moved, ["down"]);
  expect((await up.finished).code).toBe(0);
});

test("state follows a team's new names, and goes to no other team", async () => {
  const dir = folder({ "agent.mjs": AGENT, "first.yaml": solo() });
  const { run } = (await cli(dir, ["ask", "hello", "--json", "-f", "first.yaml"])).json;
  expect(existsSync(join(dir, ".a2a-team/agents/solo/tasks.db"))).toBe(true);
  const replace = (old: string, file: string, name: string) => {
    rmSync(join(dir, old));
    writeFileSync(join(dir, file), stringify(solo({ name })));
  };
  replace("first.yaml", "team.yaml", "test");
  expect(await runsOf(dir, "team.yaml")).toEqual([run]);
  replace("team.yaml", "team.yaml", "hr");
  expect(await runsOf(dir, "team.yaml")).toEqual([run]);
  renameSync(join(dir, "team.yaml"), join(dir, "hr.yaml"));
  writeFileSync(join(dir, "team.yaml"), stringify(solo({ name: "new" })));
  expect([await runsOf(dir, "team.yaml"), await runsOf(dir, "hr.yaml")]).toEqual([[], [run]]);
  replace("hr.yaml", "pub.yaml", "pub");
  const stranger = await cli(dir, ["runs", "--json", "-f", "pub.yaml"]);
  expect([stranger.json, stranger.stderr]).toEqual([[], expect.stringContaining("holds that of hr.yaml")]);
});

/** The team and the state that release 0.1.0 left, under this file name, beside other files. */
function released(file: string, others: (team: any) => Record<string, object>) {
  const team = parse(readFileSync(join(RELEASED, "team.yaml"), "utf8"));
  delete team.store;
  const dir = folder({ [file]: team, ...others(team) });
  cpSync(RELEASED, dir, { recursive: true, filter: (path) => !/sqlite|postgres|team\.yaml/.test(path) });
  cpSync(join(RELEASED, "sqlite"), join(dir, ".a2a-team"), { recursive: true });
  const runs: Record<string, { run: string }> = JSON.parse(readFileSync(join(RELEASED, "sqlite.json"), "utf8"));
  return { dir, runs };
}

test("state that teams shared is divided by what each run tells, and its runs go on", async () => {
  // Only `old` has the runs' client, though `team.yaml` has the first claim.
  const { dir, runs } = released("old.yaml", (team) => ({
    "team.yaml": { ...team, name: "other", clients: { bob: { token: "bob-has-a-token-of-his-own" } } },
  }));
  const [other, old] = await Promise.all([runsOf(dir, "team.yaml"), runsOf(dir, "old.yaml")]);
  expect(other).toEqual([]);
  const kept = join(dir, ".a2a-team/agents/desk");
  for (const file of readdirSync(kept)) expect(readFileSync(join(kept, file)).includes(runs.approval!.run)).toBe(false);
  expect(old).toEqual(expect.arrayContaining(Object.values(runs).map(({ run }) => run)));
  const answer = await cli(dir, ["ask", "yes", "--continue", runs.approval!.run, "--json", "-f", "old.yaml"]);
  expect(answer.json.state).toBe("completed");
  expect(answer.stderr).not.toContain("own state");
});

test("shared runs that tell nothing stay with team.yaml, which is said, and keys are no longer shared", async () => {
  const { dir, runs } = released("team.yaml", (team) => ({ "twin.yaml": { ...team, name: "twin" } }));
  const { privateKey, publicKey } = generateKeyPairSync("ed25519");
  mkdirSync(join(dir, ".a2a-team/keys"));
  writeFileSync(join(dir, ".a2a-team/keys/critic.pem"), privateKey.export({ type: "pkcs8", format: "pem" }));
  const twin = await cli(dir, ["runs", "--json", "-f", "twin.yaml"]);
  expect([twin.json, twin.stderr]).toEqual([[], expect.stringContaining("so they stay with team.yaml")]);
  expect(await runsOf(dir, "team.yaml")).toContain(runs.reviewed!.run);
  const old = publicKey.export({ type: "spki", format: "pem" });
  expect((await cli(dir, ["keys", "show", "critic"])).stdout).toBe(old);
  expect((await cli(dir, ["keys", "show", "critic", "-f", "twin.yaml"])).stdout).not.toBe(old);
  expect(readFileSync(join(dir, ".a2a-team/teams/twin/keys/retired/critic/00.pub"), "utf8")).toBe(old);
});

test.skipIf(missing("git"))("the state folder ignores itself in git and is closed, wherever it is made", async () => {
  const team = { "agent.mjs": AGENT, "team.yaml": solo({ port: await freePorts() }) };
  const [dir, earlier] = [folder(team), folder({ ...team, ".a2a-team/agents/solo/agent.log": "" })];
  chmodSync(join(earlier, ".a2a-team"), 0o755);
  await cli(dir, ["check"]);
  expect(existsSync(join(dir, ".a2a-team"))).toBe(false);
  await Promise.all([cli(dir, ["export", "solo", "slice"]), cli(earlier, ["runs"])]);
  for (const cwd of [dir, earlier, join(dir, "slice")]) {
    const git = (...args: string[]) => execFileSync("git", args, { cwd, encoding: "utf8" });
    git("init", "--quiet");
    expect(git("status", "--porcelain", "--untracked-files=all")).not.toContain(".a2a-team");
    expect(statSync(join(cwd, ".a2a-team")).mode & 0o077).toBe(0);
  }
});
