/** What commands tell a person whose shell, account or timing is not that of `up`. */

import { chmodSync, chownSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, running, start } from "../support/cli.ts";
import { folder, freePorts, teamFile } from "../support/teams.ts";
import { missing } from "../support/tools.ts";

const notRoot = missing(
  "root on Linux, to act as another account",
  process.platform === "linux" && !process.geteuid?.(),
);
/** The files stay readable to their owner, and root's right to read anyone's is gone. */
const UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"];

async function teamFolder(): Promise<string> {
  const file = teamFile({ solo: { run: "./solo.mjs" } }, { port: await freePorts() });
  return folder({ "solo.mjs": "export default async () => 'hello';", "team.yaml": file });
}

test("`status` says that a team is up and its keys differ, under another secret or none", async () => {
  const dir = await teamFolder();
  const own = { A2A_TEAM_SECRET: "a".repeat(32) };
  await running(dir, ["up"], own);
  for (const env of [{}, { A2A_TEAM_SECRET: "b".repeat(32) }]) {
    const { stdout, stderr } = await cli(dir, ["status"], env);
    expect(stdout).toMatch(/solo +up /);
    expect(stderr).toMatch(/keys differ.*A2A_TEAM_SECRET/);
  }
  expect((await cli(dir, ["status", "--json"], own)).json).toMatchObject([{ health: "up", error: null }]);
});

test.skipIf(notRoot || missing("setpriv"))("each command says when the team's state is another account's", async () => {
  const dir = await teamFolder();
  await cli(dir, ["status"]);
  chownSync(join(dir, ".a2a-team"), 54_321, 54_321);
  chmodSync(join(dir, ".a2a-team"), 0o700);
  const commands = [["down"], ["ask", "hi"], ["runs"], ["status"], ["up"]];
  for (const { code, stderr } of await Promise.all(
    commands.map((args) => start(dir, args, {}, UNPRIVILEGED).finished),
  )) {
    expect(stderr).toMatch(/belongs to another account.*\n.*as that account.*--to URL --token/);
    expect(code).toBe(1);
  }
});

test("`down` succeeds while the record of `up` goes, or before it is written", async () => {
  const dir = await teamFolder();
  const up = await running(dir, ["up"]);
  const downs = await Promise.all([1, 2, 3].map(() => cli(dir, ["down"])));
  expect(downs).toMatchObject(Array(3).fill({ code: 0 }));
  await up.finished;
  writeFileSync(join(dir, ".a2a-team/up.json"), "");
  expect(await cli(dir, ["down"])).toMatchObject({ code: 0, stderr: "The team is not up.\n" });
});
