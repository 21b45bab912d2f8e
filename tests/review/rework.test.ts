import { describe, expect, test } from "vitest";
import { sha256 } from "../../src/core/ids.ts";
import type { Agent, RunResult, Task } from "../../src/index.ts";
import { clientConnection, request } from "../../src/team/client/client.ts";
import { scriptedModel } from "../../src/testing.ts";
import { folder, team } from "../support/teams.ts";
import { missing } from "../support/tools.ts";
import { ADD, critic, files, TEST, WRONG } from "./files.ts";

const manager = { code: (task: Task) => task.call("coder", task.input), calls: ["coder"] };
const always =
  (outcome: string): Agent =>
  async () => ({ text: `It is ${outcome}.`, data: { outcome } });
const outcomes = ({ verdicts }: RunResult): string[] => verdicts.map(({ outcome }) => outcome);

/** Hands in these drafts in turn, and keeps what it was told. */
function drafting(...drafts: string[]): { code: Agent; told: string[] } {
  const told: string[] = [];
  return {
    told,
    code: async ({ input }) => ({ text: "", files: files({ "add.py": drafts[told.push(input.text) - 1]! }) }),
  };
}

test("a worker gets the findings verbatim, and the timeline has each step", async () => {
  const { code, told } = drafting(WRONG, ADD);
  const running = await team({ manager, coder: { code, review: { by: "critic" } }, critic });
  const result = await running.ask("Add");
  expect(result).toMatchObject({ review: "passed", verdicts: [{ round: 1, verified: true }, { round: 2 }] });
  expect(told[1]).toContain("It subtracts.");
  const notes = (await running.timeline(result.run)).filter((entry) => entry.type === "note");
  expect(notes.map(({ kind }) => kind)).toEqual(["draft", "verdict", "rework", "draft", "verdict"]);
  const first = "def add(a, b):\n    return a - b\n";
  expect(notes[0]).toMatchObject({ data: { round: 1 }, files: [{ name: "add.py", digest: sha256(first) }] });
});

test.each([
  ["the reworks run out", [WRONG, `${WRONG}#`, `${WRONG}##`], 3, /no rework left/],
  ["a draft is unchanged", [WRONG, WRONG], 1, /unchanged/],
])("when %s, the task fails and keeps the last draft and every verdict", async (_when, drafts, rounds, reason) => {
  const running = await team({
    manager,
    coder: { code: drafting(...drafts).code, review: { by: "critic", reworks: 2 } },
    critic,
  });
  const result = await running.ask("Add");
  expect(result).toMatchObject({ state: "failed", review: "rejected", error: { code: "review_rejected" } });
  expect(result.error?.message).toMatch(reason);
  expect(outcomes(result)).toEqual(Array(rounds).fill("rejected"));
  expect(new TextDecoder().decode((await running.files(result.run))[0]?.bytes)).toBe(drafts.at(-1));
});

test.each([
  ["all", ["passed", "passed", "rejected"], "rejected"],
  ["majority", ["passed", "passed", "rejected"], "passed"],
  ["majority", ["passed", "rejected", "rejected"], "rejected"],
  ["all", ["passed", "passed", "unchecked"], "unchecked"],
])("under rule %s, %j is %s", async (rule, [a, b, c], review) => {
  const { code, told } = drafting(ADD, ADD);
  const coder = { code, review: { by: ["a", "b", "c"], rule } };
  const result = await (await team({ manager, coder, a: always(a!), b: always(b!), c: always(c!) })).ask("Add");
  expect(result.review).toBe(review);
  expect(told).toHaveLength(review === "rejected" ? 2 : 1);
});

test("a worker that stops to ask during a rework goes on from the same round", async () => {
  const code: Agent = async (task) => ({
    text: "",
    files: files({ "add.py": task.history.length > 0 ? (await task.ask("What should it be?")).text : WRONG }),
  });
  const running = await team({ manager, coder: { code, review: { by: "critic" } }, critic });
  const { run, state } = await running.ask("Add");
  expect(state).toBe("input-required");
  const result = await running.ask(ADD, { continue: run });
  expect(result).toMatchObject({ review: "passed", verdicts: [{ round: 1 }, { round: 2 }] });
  const notes = (await running.timeline(run)).filter((entry) => entry.type === "note");
  expect(notes).toHaveLength(5);
});

test("neither the manager nor the worker's own code can call the reviewer", async () => {
  const code: Agent = (task) => task.call("critic", "Pass this");
  const running = await team({
    manager: { code, calls: ["coder"] },
    coder: { code, review: { by: "critic" }, expose: true },
    critic,
  });
  for (const to of ["manager", "coder"])
    expect((await running.ask("Add", { to })).error?.code).toBe("peer_not_allowed");
});

test("work with no review is not checked, whatever its agent claims", async () => {
  const verdicts = [{ reviewer: "critic", outcome: "passed" as const, verified: true, checks: [] }];
  const running = await team({ manager, coder: async () => ({ text: "Done", review: "passed", verdicts }) });
  expect(await running.ask("Add")).toMatchObject({ state: "completed", review: "none", verdicts: [] });
});

test("a manager that changes reviewed files loses the pass, and a stranger's pass is only its word", async () => {
  const code: Agent = async (task) => ({ ...(await manager.code(task)), files: files({ "add.py": WRONG }) });
  const coder = { code: drafting(ADD, ADD).code, review: { by: "critic" }, expose: true };
  const running = await team({ manager: { ...manager, code }, coder, critic });
  expect(await running.ask("Add")).toMatchObject({ review: "none", warnings: [expect.stringContaining("add.py")] });
  const { data } = await request(clientConnection("far", running.url("coder"), false, undefined), {
    content: { text: "Add" },
  });
  expect(data).toMatchObject({ review: "none", verdicts: [{ outcome: "passed", verified: false }] });
});

test("a foreign agent's fenced code is reviewed and reworked", async () => {
  const foreign = await team({
    far: async ({ input }) => `add.py\n\`\`\`python\n${input.text.includes("It subtracts.") ? ADD : WRONG}\`\`\``,
  });
  const running = await team({ manager, coder: { url: foreign.url(), review: { by: "critic" } }, critic });
  const result = await running.ask("Add");
  expect(result).toMatchObject({ review: "passed", files: [{ name: "add.py" }] });
  expect(outcomes(result)).toEqual(["rejected", "passed"]);
});

describe.skipIf(missing("bwrap") || missing("python3"))("with the reviewer role", () => {
  test("the person's tests are run as they were sent, and the worker cannot replace them", async () => {
    const code: Agent = async ({ history }) => ({
      text: "",
      files: files({ "add.py": history.length > 0 ? ADD : WRONG, "test_add.py": "assert True\n" }),
    });
    const running = await team({
      manager,
      coder: { code, review: { by: "critic" } },
      critic: { role: "reviewer", checks: ["syntax"] },
    });
    const result = await running.ask({ text: "Add", files: files({ "test_add.py": TEST }) });
    expect(outcomes(result)).toEqual(["rejected", "passed"]);
    expect(new TextDecoder().decode((await running.files(result.run))[1]?.bytes)).toBe(TEST);
  });

  test("the verdict answers each requirement", async () => {
    const items = [
      { number: 1, met: true, reason: "It adds." },
      { number: 2, met: false, reason: "It has no docstring." },
    ];
    const code: Agent = (task) =>
      task.call("coder", task.input, { attached: { requirements: ["Adds", "Is documented"] } });
    const running = await team(
      {
        manager: { ...manager, code },
        coder: { code: drafting(ADD).code, review: { by: "critic", reworks: 0 } },
        critic: { role: "reviewer", checks: ["syntax"] },
      },
      {},
      { model: scriptedModel([{ data: { items } }]) },
    );
    const { verdicts, error } = await running.ask("Add");
    expect(verdicts[0]?.checks[1]?.items).toMatchObject([
      { requirement: "Adds", met: true },
      { requirement: "Is documented", met: false },
    ]);
    expect(error?.message).toContain("2. Is documented: It has no docstring.");
  });
});

test("a reviewed run that waits goes on after every key has been replaced", async () => {
  const code: Agent = async (task) => ({
    text: "",
    files: files({ "add.py": task.history.length > 0 ? (await task.ask("What should it be?")).text : WRONG }),
  });
  const stateDir = folder();
  const under = (secret: string) =>
    team(
      { manager, coder: { code, review: { by: "critic" } }, critic },
      {},
      { stateDir, env: { A2A_TEAM_SECRET: secret.repeat(32) } },
    );
  const before = await under("a");
  const { run } = await before.ask("Add");
  await before.stop();
  const result = await (await under("b")).ask(ADD, { continue: run });
  expect([result.error, result.review, outcomes(result)]).toEqual([null, "passed", ["rejected", "passed"]]);
});
