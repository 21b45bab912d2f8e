import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { propose } from "../../src/repository/proposal.ts";
import { scriptedModel, testTeam } from "../../src/testing.ts";
import { cli } from "../support/cli.ts";
import { git, keepsUntouched } from "../support/repositories.ts";
import { folder } from "../support/teams.ts";
import { missing } from "../support/tools.ts";

const manifest = (value: object) => ({ "package.json": JSON.stringify(value) });

test.for([
  [
    "vitest",
    { ...manifest({ devDependencies: { vitest: "4" } }), "package-lock.json": "{}" },
    /^npm ci\nnpx vitest run/,
  ],
  [
    "jest",
    { ...manifest({ scripts: { test: "jest" }, devDependencies: { vitest: "4" } }), "yarn.lock": "#" },
    /yarn install.*jest-junit/,
  ],
  [
    "node:test",
    manifest({
      scripts: { test: "npm run test:unit", "test:unit": "c8 --100 node --test --test-reporter=spec test/" },
    }),
    /^\nnode --test --test-reporter=junit --test-reporter-destination=\$REPORT test\/$/,
  ],
  [
    "pytest",
    { "pyproject.toml": '[project.optional-dependencies]\ntests = ["x"]', ...manifest({}) },
    /-e '\.\[tests\]' pytest\n/,
  ],
  [
    "pytest",
    { "pyproject.toml": "not toml", "requirements-dev.txt": "" },
    /install -q -r requirements-dev.txt pytest\n/,
  ],
  ["Maven", { "pom.xml": "" }, /\nmvn .* -o /],
  ["Go", { "go.mod": "", ...manifest({ devDependencies: { jest: "30" } }) }, /--junitfile \$REPORT/],
] as const)("a %s project gets its own setup and suite", ([kind, files, commands]) => {
  const proposal = propose(folder(files));
  expect(proposal?.kind).toBe(kind);
  expect(`${proposal?.setup ?? ""}\n${proposal?.suite}`).toMatch(commands);
});

describe.skipIf(missing("git") || missing("bwrap"))("init repo", () => {
  test("in a repository writes the proposal for both agents, and no sample", async () => {
    const dir = folder({ "pom.xml": "" });
    git(dir, "init", "-q");
    expect((await cli(dir, ["init", "repo"])).stdout).toContain("Found a Maven project");
    const { setup, suite } = propose(dir)!;
    expect(parse(readFileSync(join(dir, "team.yaml"), "utf8")).agents).toMatchObject({
      coder: { repo: ".", setup },
      critic: { repo: ".", setup, checks: [{ suite }, "strength"] },
    });
    expect(existsSync(join(dir, "shop"))).toBe(false);
  });

  test("elsewhere makes a sample, which passes `check`, and whose bug the team fixes with proof", async () => {
    const dir = folder();
    expect((await cli(dir, ["init", "repo"])).stdout).toContain("Try: a2a-team check");
    const shop = keepsUntouched(join(dir, "shop"));
    expect((await cli(dir, ["check"])).stdout).toContain(git(shop, "rev-parse", "--short=12", "HEAD"));
    const fix = {
      path: "cart.mjs",
      old: "{ cents }) => sum + cents",
      new: "{ cents, quantity }) => sum + cents * quantity",
    };
    const command = `echo 'test("counts", () => assert.equal(total([{ cents: 2, quantity: 3 }]), 6));' >> cart.test.mjs`;
    const model = scriptedModel([
      { toolCalls: [{ name: "edit", input: fix }] },
      "Fixed, with no test.",
      { toolCalls: [{ name: "shell", input: { command } }] },
      "Count the quantity\n\nThe total ignored it.",
    ]);
    const running = await testTeam(join(dir, "team.yaml"), {}, { model: { coder: model } });
    onTestFinished(() => running.stop());
    const { run, verdicts } = await running.ask("Fix the total");
    expect(verdicts).toMatchObject([{ outcome: "rejected" }, { outcome: "passed", verified: true }]);
    expect(git(shop, "log", "--format=%s", "--name-only", `main..a2a-team/${run}`)).toBe(
      "Count the quantity\n\ncart.mjs\ncart.test.mjs",
    );
  });
});
