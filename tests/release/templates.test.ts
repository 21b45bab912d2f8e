import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadTeam } from "../../src/team/load.ts";
import { CLI, cli } from "../support/cli.ts";
import { folder } from "../support/teams.ts";

const TEMPLATES = readdirSync("examples").filter(
  (name) =>
    existsSync(`examples/${name}/team.yaml`) && readFileSync(`examples/${name}/team.yaml`, "utf8").includes("# Try: "),
);

test.for(TEMPLATES)("with no key, what `init %s` says to try works", async (name) => {
  const dir = folder();
  const command = /^Try: (.+)$/m.exec((await cli(dir, ["init", name])).stdout)?.[1];
  const script = `a2a_team() { "${process.execPath}" "${CLI}" "$@"; }; ${command?.replace("a2a-team", "a2a_team")} --json`;
  const stdout = await new Promise<string>((done) =>
    execFile("sh", ["-c", script], { cwd: dir }, (_error, text) => done(text)),
  );
  const result = JSON.parse(stdout);
  // A development team shows its worth with no model by rejecting the buggy file that comes with it.
  if (name.startsWith("dev")) expect(["rejected", "unchecked"]).toContain(result.review);
  else expect(result).toMatchObject({ state: "completed", error: null });
  expect(result.basis).not.toBe("none");
  expect(result.text).not.toBe("");
});

test("all templates can run at once", async () => {
  const teams = await Promise.all(TEMPLATES.map((name) => loadTeam(`examples/${name}/team.yaml`, { environment: {} })));
  const ports = teams.flatMap(({ settings, agents }) => [
    settings.port,
    ...[...agents.values()].flatMap(({ port }) => port ?? []),
  ]);
  expect(new Set(ports).size).toBe(ports.length);
});
