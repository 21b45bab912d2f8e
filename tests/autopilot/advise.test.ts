import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Agent, Prompt } from "../../src/index.ts";
import { adviceOn } from "../../src/team/advice/advise.ts";
import { loadTeam } from "../../src/team/load.ts";
import { listRuns } from "../../src/team/runs/runs.ts";
import { scriptedModel, type TestTeam, type TestTeamOptions, testTeam } from "../../src/testing.ts";
import { cli } from "../support/cli.ts";
import { folder } from "../support/teams.ts";
import { missing } from "../support/tools.ts";

const HEAD = "# Kept as it is\nversion:   1\nname: test # this too\n";

const answering = (answer: (prompt: Prompt) => string) => ({ ...scriptedModel(Array(100).fill(answer)), unused: 0 });

function planted(
  yaml: string,
  agents: Record<string, Agent>,
  { files = {}, model }: TestTeamOptions & { files?: object } = {},
) {
  const dir = folder({ "team.yaml": HEAD + yaml, "a.js": "", ...files });
  const path = join(dir, "team.yaml");
  return {
    dir,
    read: (name = "team.yaml") => readFileSync(join(dir, name), "utf8"),
    async use<T>(work: (team: TestTeam) => Promise<T>): Promise<T> {
      const team = await testTeam(path, agents, { model, stateDir: (await loadTeam(path)).stateDir });
      return work(team).finally(team.stop);
    },
    async advice() {
      const team = await loadTeam(path);
      return adviceOn(team, await listRuns(team, { limit: 100 }), { reload: (texts) => loadTeam(path, { texts }) });
    },
    apply({ diff, dir: cwd }: { diff: string; dir: string }) {
      execFileSync("git", ["apply", "--unsafe-paths"], { cwd, input: diff });
    },
  };
}

async function thrice<T>(run: (index: number) => Promise<T>): Promise<T[]> {
  return [await run(0), await run(1), await run(2)];
}

const withGit = test.skipIf(missing("git"));

withGit("a limit: too thin at first, then a diff that git takes, and then nothing", async () => {
  const worker: Agent = async (task) => {
    for (let calls = 0; calls < 5; calls += 1) (await task.meter("own", ""))({ inputTokens: 1, outputTokens: 1 });
  };
  const yaml =
    "agents:\n  lead: { role: orchestrator, calls: [worker] }\n  worker:\n    run: ./a.js\n    limits: {model_calls: 2} # tight\n";
  const { dir, use, advice, read } = planted(yaml, { worker });
  const runs = await use(async ({ ask }) => {
    const first = await ask("Count");
    expect(await advice()).toMatchObject({ tooThin: true, diff: "", thin: [{ cause: "limit", runs: [first.run] }] });
    return [first, await ask("Count"), await ask("Count")].map(({ run }) => run).reverse();
  });
  const { stdout } = await cli(dir, ["advise"]);
  expect(stdout).toContain(`# limit: agents.worker.limits.model_calls ended 3 of the 3 tasks of worker.
# Change: Raise agents.worker.limits.model_calls.
# This allows more work and spending, up to 50 where it was 2.
# Runs: ${runs.join(", ")}`);
  expect(read()).toBe(HEAD + yaml);
  execFileSync("git", ["apply"], { cwd: dir, input: stdout });
  expect(read()).toBe(HEAD + yaml.replace(": 2", ": 50"));
  expect((await use(({ ask }) => ask("Count"))).state).toBe("completed");
  expect(await advice()).toMatchObject({ changes: [], notes: [], thin: [], tooThin: false });
});

withGit("a check that keeps failing, and a requirement that keeps being missed", async () => {
  const coder = answering(({ system = "" }) => {
    const [doc, unit] = [
      system.includes("doc comment") ? "/** Gives a length. */\n" : "",
      system.includes("in metres") ? "m" : "ft",
    ];
    return `=== FILE: a.js ===\n${doc}export function size() { return "1 ${unit}"; }`;
  });
  const critic = answering((prompt) =>
    JSON.stringify({ items: [{ number: 1, met: JSON.stringify(prompt).includes("1 m"), reason: "" }] }),
  );
  const yaml = `agents:
  lead: { role: orchestrator, calls: [coder], requirements: true }
  coder:
    role: assistant
    instruction: >-
      Write JavaScript.
    review: { by: [critic], reworks: 0 }
  critic: { role: reviewer, checks: [docstrings] }\n`;
  const { use, advice, apply, read } = planted(yaml, {}, { model: { coder, critic } });
  const request = "Write size()\n- Lengths are in metres";
  expect((await use(({ ask }) => thrice(() => ask(request)))).map(({ review }) => review)).toEqual(
    Array(3).fill("rejected"),
  );
  const given = await advice();
  expect(given.changes.map(({ cause, runs }) => [cause, runs.length])).toEqual([
    ["check", 3],
    ["requirement", 3],
  ]);
  apply(given);
  expect(read()).toContain("checks: [docstrings]");
  expect((await use(({ ask }) => ask(request))).review).toBe("passed");
  expect((await advice()).diff).toBe("");
});

withGit("a wrong route", async () => {
  const shipping: Agent = async (task) => (task.input.text.includes("invoice") ? task.reject("Not mine.") : "Shipped");
  const yaml = `agents:
  pilot: { role: autopilot, calls: [shipping, accounts] }
  shipping: { run: ./a.js, description: Sends parcels to customers }
  accounts: { run: ./a.js, description: Keeps the books }\n`;
  const { use, advice, apply } = planted(yaml, { shipping, accounts: async () => "Booked" });
  await use(({ ask }) =>
    ask("- Send the invoice to Kim\n- Send the parcel to Lee\n- Correct invoice 7\n- Send Choi a new invoice"),
  );
  const given = await advice();
  expect(given.changes).toMatchObject([{ cause: "route", allows: expect.stringMatching(/the words invoice$/) }]);
  apply(given);
  const { data } = await use(({ ask }) => ask("- Reissue the invoice for May\n- Send the parcel to Park"));
  expect(data).toMatchObject({ items: [{ agent: "accounts", attempts: 1 }, { agent: "shipping" }] });
});

withGit("an approval that is always given, and never one that was once refused or that code asks for", async () => {
  const desk: Agent = async (task) =>
    task.input.text === "own"
      ? String(await task.approve("own"))
      : task.act({ name: task.input.text }, async () => "Done");
  const policy =
    "# Rules\r\nrules:\r\n  - { action: wipe, then: deny }\r\n  - { action: [pay, own], then: ask } # money\r\n";
  const yaml = "policy: ./policy.yaml\nagents:\n  desk: { run: ./a.js, approve: [pay, mail] }\n";
  const { use, advice, apply, read } = planted(yaml, { desk }, { files: { "policy.yaml": policy } });
  await use(async ({ ask }) => {
    const answer = async (text: string, word = "yes") => ask(word, { continue: (await ask(text)).run });
    for (const action of ["pay", "mail", "own"]) await thrice(() => answer(action));
    await answer("mail", "no");
  });
  const given = await advice();
  expect(given.changes).toMatchObject([
    { cause: "approval", allows: expect.stringMatching(/^desk to do "pay" .* IRREVERSIBLE/) },
  ]);
  apply(given);
  expect(read("policy.yaml")).toBe(
    policy.replace("deny }\r\n", "$&  - { agent: desk, action: pay, risk: irreversible, then: allow }\r\n"),
  );
  const ends = await use(async ({ ask }) => [await ask("pay"), await ask("mail"), await ask("wipe")]);
  expect(ends.map(({ state }) => state)).toEqual(["completed", "input-required", "failed"]);
});

test("a healthy team gets no change, though its reviewer now and then sends work back", async () => {
  const coder: Agent = async ({ input: { text } }) => ({
    text: "Here",
    files: [{ name: "a.js", mediaType: "text/javascript", bytes: Buffer.from(text === "hard" ? "1 +" : "1;") }],
  });
  const yaml =
    "agents:\n  coder: { run: ./a.js, review: { by: critic } }\n  critic: { role: reviewer, checks: [syntax] }\n";
  const { use, advice } = planted(yaml, { coder });
  expect(await advice()).toMatchObject({ runs: 0, tooThin: true });
  await use(async ({ ask }) => {
    await thrice(() => ask("easy"));
    expect(await advice()).toMatchObject({ runs: 3, tooThin: false, diff: "", changes: [], notes: [], thin: [] });
    expect((await ask("hard")).verdicts).toHaveLength(2);
  });
  expect(await advice()).toMatchObject({ diff: "", changes: [], notes: [], thin: [{ cause: "check" }] });
});
