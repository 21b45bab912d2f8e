import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Agent, TeamError } from "../../src/index.ts";
import { scriptedModel, testTeam } from "../../src/testing.ts";
import { folder, team, teamFile } from "../support/teams.ts";
import { file, lead, names, notes, plan, spy } from "./workers.ts";

const broken: Agent = async () => {
  throw new TeamError("search_failed", "The search failed.");
};
const fromDocs = { text: "15 days [1]", basis: "documents" as const, sources: [{ file: "hr.pdf", page: 3 }] };
const fromWeb = { text: "20 days [1], `a[1]`", basis: "web" as const, sources: [{ url: "https://example.com/" }] };

describe("a model's plan", () => {
  test("one step gets the person's own words, and its answer passes through", async () => {
    const a = spy(fromDocs);
    const model = scriptedModel([plan(["x", "a"])]);
    const office = await team({ lead: lead(["a", "b"]), a, b: broken }, {}, { model });
    expect(await office.ask("How much leave?")).toMatchObject({ ...fromDocs, usage: { modelCalls: 1 } });
    expect(a.tasks[0]?.input.text).toBe("How much leave?");
  });

  test("several answers are merged, with their sources and no invented citation", async () => {
    const model = scriptedModel([plan(["x", "a"], ["y", "b"]), "15 [1] or 20 [2][7]"]);
    const office = await team({ lead: lead(["a", "b"]), a: spy(fromDocs), b: spy(fromWeb) }, {}, { model });
    const result = await office.ask("Compare");
    expect(result).toMatchObject({ text: "15 [1] or 20 [2]", basis: "mixed" });
    expect(result.sources).toEqual([...fromDocs.sources, ...fromWeb.sources]);
    expect(model.prompts[1]?.text).toContain("20 days [2], `a[1]`");
    expect((await notes(office, result.run, "plan"))[0].steps).toHaveLength(2);
  });

  test("no worker's citation points at another's source", async () => {
    const model = scriptedModel([plan(["x", "a"], ["y", "b"], ["z", "c"]), ""]);
    const workers = { a: spy({ ...fromDocs, text: "15 days [2]" }), b: spy(fromWeb), c: spy("It gives [1, 2]") };
    const { text } = await (await team({ lead: lead(["a", "b", "c"]), ...workers }, {}, { model })).ask("Compare");
    expect(text).toBe("## a\n\n15 days [1]\n\n## b\n\n20 days [2], `a[1]`\n\n## c\n\nIt gives `[1, 2]`");
  });

  test("a warning is in the request's language", async () => {
    const model = scriptedModel([plan(["x", "a"]), plan(["y", "b"])]);
    const office = await team({ lead: lead(["a", "b"]), a: broken, b: spy("15일") }, {}, { model });
    expect((await office.ask("연차는 며칠인가요?")).warnings).toEqual([
      "a 실패로 계획을 다시 세웠습니다: The search failed.",
    ]);
  });

  test("a step gets text, data and files from those it needs, and only its own attachments", async () => {
    const a = spy({ ...fromDocs, data: { days: 15 }, files: [file("table.csv")] });
    const b = spy({ text: "Saved", files: [file("report.md")] });
    const steps = plan(["x", "a"], ["y", "b", ["x"], { attachments: ["logo.png"] }]);
    const model = scriptedModel([`<think>hm</think>\`\`\`json\n${JSON.stringify(steps.data)}\n\`\`\``]);
    const office = await team({ lead: lead(["a", "b"]), a, b }, {}, { model });
    const result = await office.ask({ text: "Report", files: [file("logo.png"), file("notes.txt")] });
    expect(names(a.tasks[0]?.input.files)).toEqual(["notes.txt"]);
    expect(names(b.tasks[0]?.input.files)).toEqual(["logo.png", "table.csv"]);
    expect(b.tasks[0]?.input).toMatchObject({ text: expect.stringContaining("[1] hr.pdf, p. 3"), data: { days: 15 } });
    expect(b.tasks[0]?.attached).toMatchObject({ instruction: "do y", findings: [{ agent: "a", ...fromDocs }] });
    expect(result).toMatchObject({ text: "Saved", basis: "documents", sources: fromDocs.sources });
    expect(names(result.files)).toEqual(["report.md", "table.csv"]);
  });

  test("only the request can call the work a refactoring", async () => {
    const a = spy(async ({ input }) => ({ text: "Done", data: { branch: "fix", refactor: !input.data } }));
    const b = spy("Done");
    const steps = [{ agent: "a" }, { agent: "b", needs: ["a"] }];
    const office = await team({ lead: lead(["a", "b"], { steps }), a, b });
    await office.ask("Fix it");
    await office.ask({ text: "Tidy it", data: { refactor: true } });
    expect(b.tasks.map(({ input }) => input.data)).toEqual([{ branch: "fix" }, { branch: "fix", refactor: true }]);
  });

  test("an unsound plan is sent back once with its faults, and then the cards decide", async () => {
    const model = scriptedModel([plan(["x", "ghost"]), plan(["x", "a", ["y"]], ["y", "b", ["x"]])]);
    const b = { code: spy("sunny"), description: "Forecasts the weather" };
    const office = await team({ lead: lead(["a", "b"]), a: broken, b }, {}, { model });
    const result = await office.ask("Weather in Busan?");
    expect(model.prompts[1]?.text).toMatch(/ghost.* is not among/);
    expect(result).toMatchObject({ text: "sunny", warnings: [expect.stringContaining("cycle")] });
  });

  test("a plan that the token limit cut short is not run", async () => {
    const a = spy("ran");
    const complete = async () => ({ text: '{"steps":[{"id":"x","agent":"a"', toolCalls: [], truncated: true });
    const office = await team({ lead: lead(["a", "b"]), a, b: a }, {}, { model: { ...scriptedModel([]), complete } });
    expect((await office.ask("Go")).error?.code).toBe("output_truncated");
    expect(a.tasks).toEqual([]);
  });

  test("a failed step is planned around, and finished steps are not done again", async () => {
    const [a, c] = [spy(fromDocs), spy("done")];
    const model = scriptedModel([plan(["x", "a"], ["y", "b", ["x"]]), plan(["z", "c", ["x"]])]);
    const office = await team({ lead: lead(["a", "b", "c"]), a, b: broken, c }, {}, { model });
    expect(await office.ask("Go")).toMatchObject({ state: "completed", text: "done" });
    expect(model.prompts[1]?.text).toContain("The search failed.");
    expect(a.tasks).toHaveLength(1);
    expect(c.tasks[0]?.input.text).toContain("15 days");
  });

  test("repeating a failed step stops the run, which keeps what it has", async () => {
    const b = spy(broken);
    const model = scriptedModel([plan(["x", "a"], ["y", "b"]), plan(["z", "b", [], { instruction: "Do Y!" }])]);
    const office = await team({ lead: lead(["a", "b"], { replans: 9 }), a: spy(fromDocs), b }, {}, { model });
    const result = await office.ask("Go");
    expect(result).toMatchObject({ error: { code: "plan_repeats" }, sources: fromDocs.sources });
    expect(result.text).toMatch(/^15 days.*Missing.*The search failed/s);
    expect(b.tasks).toHaveLength(1);
  });

  test("a model that always has another idea is stopped by replans", async () => {
    const model = scriptedModel([plan(["x", "a"]), plan(["y", "a"]), plan(["z", "a"])]);
    const office = await team({ lead: lead(["a", "b"], { replans: 2 }), a: broken, b: broken }, {}, { model });
    expect(await office.ask("Go")).toMatchObject({ error: { code: "search_failed" }, usage: { modelCalls: 3 } });
  });
});

describe("fixed steps", () => {
  test("a step starts when its own inputs are ready, while another branch still runs", async () => {
    let release = (): void => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    const steps = [{ agent: "slow" }, { agent: "quick" }, { agent: "next", needs: ["quick"] }];
    const office = await team({
      lead: lead(["slow", "quick", "next"], { steps }),
      slow: () => released.then(() => "S"),
      quick: spy("Q"),
      next: async () => `N${release() ?? ""}`,
    });
    expect((await office.ask("Go")).text).toBe("## slow\n\nS\n\n## next\n\nN");
  });

  test("a failure is never handed on as an answer, and the result says what is missing", async () => {
    const c = spy("never");
    const steps = [{ agent: "a" }, { agent: "b" }, { agent: "c", needs: ["a", "b"] }];
    const office = await team({ lead: lead(["a", "b", "c"], { steps }), a: spy(fromDocs), b: broken, c });
    const result = await office.ask("Go");
    expect(result).toMatchObject({ state: "failed", error: { code: "search_failed" } });
    expect(result.text).toMatch(/15 days.*- b .*The search failed.*- c .*not started/s);
    expect(c.tasks).toEqual([]);
  });

  test("the request is text, whatever it holds, and clashing files keep their bytes", async () => {
    const a = spy({ text: "A", files: [file("x.py", "1\r\n"), file("y.py")] });
    const steps = [{ agent: "a", instruction: "Do: {request}!" }, { agent: "b" }];
    const b = spy({ text: "B", files: [file("x.py", "2")] });
    const office = await team({ lead: lead(["a", "b"], { steps }), a, b });
    const files = await office.files((await office.ask("$& {request}")).run);
    expect(a.tasks[0]?.input.text).toBe("Do: $& {request}!");
    expect(files.map(({ name, bytes }) => `${name}=${bytes}`)).toEqual(["a/x.py=1\r\n", "a/y.py=y.py", "b/x.py=2"]);
  });

  test("a plan that waits for a person resumes after a restart, and repeats nothing", async () => {
    const steps = [{ agent: "a" }, { agent: "b" }, { agent: "c", needs: ["a", "b"] }];
    const code = { run: "./unused.js" };
    const dir = folder({
      "team.yaml": teamFile({ lead: lead(["a", "b", "c"], { steps }), a: code, b: code, c: code }),
    });
    const agents = { a: spy("A"), b: spy((task) => task.ask("Which?")), c: spy(async (task) => task.input.text) };
    const start = () => testTeam(join(dir, "team.yaml"), agents, { stateDir: join(dir, "state") });
    const before = await start();
    const { run } = await before.ask("Go").finally(before.stop);
    const after = await start();
    const result = await after.ask("This", { continue: run }).finally(after.stop);
    expect(result.text).toBe("Go\n\nResult from a:\nA\n\nResult from b:\nThis");
    expect(new Set(agents.a.tasks.map(({ id }) => id)).size).toBe(1);
  });
});

test.each([
  [{ steps: [{ agent: "ghost" }] }, /"ghost" is not among/],
  [{ steps: [{ agent: "a" }, { agent: "a" }] }, /Another step has the id "a"/],
  [{ steps: [{ agent: "a", needs: ["z"] }] }, /There is no step "z"/],
  [{ steps: [{ agent: "a", needs: ["a"] }] }, /cycle/],
  [{ fallback: ["ghost"] }, /"ghost" is not in calls/],
  [{ combine: "vote" }, /needs dispatch: all/],
  [{ dispatch: "all", combine: "vote", quorum: 2 }, /Only 1 in calls/],
])("the team file refuses %j", async (settings, message) => {
  await expect(team({ lead: lead(["a"], settings), a: broken })).rejects.toThrow(message);
});
