import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Agent, TeamError } from "../../src/index.ts";
import { scriptedModel, testTeam } from "../../src/testing.ts";
import { folder, team, teamFile } from "../support/teams.ts";
import { card, file, lead, names, plan, spy } from "./workers.ts";

const nothing = { text: "Not here.", basis: "none" as const };
const found = { text: "15 days", basis: "documents" as const };
const failing: Agent = async () => {
  throw new TeamError("search_failed", "The search failed.");
};

describe("fallback", () => {
  const chain = (a: Agent, b: Agent) => team({ lead: lead(["a", "b"], { fallback: ["a", "b"] }), a, b });

  test("goes down the list, saying so, and ends in none", async () => {
    const office = await chain(spy(nothing), async ({ input }) =>
      input.text === "Rain?" ? { text: "Yes", basis: "web" } : nothing,
    );
    const result = await office.ask("Rain?");
    expect(result).toMatchObject({ text: "Yes", basis: "web", agents: ["lead", "a", "b"] });
    expect(await office.timeline(result.run)).toContainEqual(
      expect.objectContaining({ text: "a found nothing; asking b" }),
    );
    expect(await office.ask("비가 오나요?")).toMatchObject({
      basis: "none",
      text: expect.stringContaining("찾지 못했습니다"),
    });
  });

  test("a failed search is never shown as nothing found", async () => {
    const result = await (await chain(spy(nothing), failing)).ask("Rain?");
    expect(result).toMatchObject({ state: "failed", basis: null, text: "", error: { code: "search_failed" } });
  });

  test("a failure is passed over with a warning", async () => {
    const result = await (await chain(failing, spy(found))).ask("Rain?");
    expect(result).toMatchObject({ ...found, warnings: [expect.stringContaining("The search failed.")] });
  });

  test("skips an agent that is left out", async () => {
    const b = { role: "assistant", enabled_if: "UNSET" };
    const office = await team({ lead: lead(["a", "b"], { fallback: ["a", "b"] }), a: spy(nothing), b });
    expect(await office.ask("Rain?")).toMatchObject(nothing);
  });
});

test("a greeting is answered directly, and a question after one is not", async () => {
  const office = await team({ lead: lead(["a"]), a: spy(found) });
  for (const text of ["Hello!", "hi there", "안녕하세요~", "Thanks a lot", "감사합니다"]) {
    expect(await office.ask(text)).toMatchObject({ state: "completed", agents: ["lead"], basis: null });
  }
  expect(await office.ask(`${"안녕".repeat(50_000)} 연차는?`)).toMatchObject(found);
  expect(await office.ask("Hello, how much leave do I get?")).toMatchObject(found);
});

describe("a follow-up", () => {
  test.each(["and its conditions?", "그럼 그 조건은?", "why?"])(
    "%s is asked about when there is no model",
    async (text) => {
      const a = spy(found);
      const office = await team({ lead: lead(["a"]), a });
      const asked = await office.ask(text, { continue: (await office.ask("Parental leave?")).run });
      expect(asked).toMatchObject({ state: "completed", basis: "none", agents: ["lead"] });
      await office.ask("Conditions of parental leave?", { continue: asked.run });
      expect(a.tasks.map(({ input }) => input.text)).toEqual(["Parental leave?", "Conditions of parental leave?"]);
    },
  );

  test.each(["And how many sick days do I get?", "Is it allowed to smoke?", "Parking"])(
    "%s stands alone",
    async (text) => {
      const a = spy(found);
      const office = await team({ lead: lead(["a"]), a });
      await office.ask(text, { continue: (await office.ask("Parental leave?")).run });
      expect(a.tasks[1]?.input.text).toBe(text);
    },
  );

  test("is rewritten by a model, which leaves alone what stands alone", async () => {
    const a = spy(found);
    const model = scriptedModel([
      { data: { standsAlone: false, request: "Conditions of parental leave?" } },
      { data: { standsAlone: true, request: "Parking during parental leave?" } },
    ]);
    const office = await team({ lead: lead(["a"]), a }, {}, { model });
    const { run } = await office.ask("Parental leave?");
    await office.ask("and its conditions?", { continue: run });
    await office.ask("Parking?", { continue: run });
    expect(a.tasks.slice(1).map(({ input }) => input.text)).toEqual(["Conditions of parental leave?", "Parking?"]);
  });
});

test("beside documents, a change goes to the worker and a question to the documents", async () => {
  const coder = spy({ text: "Done", files: [file("mail.py")] });
  const members = {
    lead: lead(["docs", "coder"], { fallback: ["docs"] }),
    docs: { role: "docs", folder: "docs" },
    coder: { code: coder, description: "Writes Python code" },
  };
  const office = await team(members, {}, { files: { "docs/leave.md": "Annual leave is 15 days." } });
  const { run } = await office.ask("Write a function that validates e-mail addresses");
  for (const text of ["now allow plus signs", "Can you also reject empty names?", "더하기 기호도 허용해 줘"]) {
    expect((await office.ask(text, { continue: run })).agents).toEqual(["lead", "coder"]);
    expect(names(coder.tasks.at(-1)?.input.files)).toEqual(["mail.py"]);
  }
  expect((await office.ask("How many days is annual leave?", { continue: run })).sources).toMatchObject([
    { file: "leave.md" },
  ]);
});

test("a revision goes to the same worker with the earlier files, after a restart too", async () => {
  const python = spy({ text: "py", files: [file("mail.py")] });
  const java = spy({ text: "java", files: [file("Mail.java"), file("MailTest.java")] });
  const members = {
    lead: lead(["python", "java"]),
    python: { run: "./unused.js", ...card("Writes Python functions", ["python"]) },
    java: { run: "./unused.js", ...card("Writes Java classes", ["java"]) },
  };
  const dir = folder({ "team.yaml": teamFile(members) });
  const start = () => testTeam(join(dir, "team.yaml"), { python, java }, { stateDir: join(dir, "state") });
  const before = await start();
  const { run } = await before
    .ask({ text: "Validate e-mail in Java", files: [file("AcceptTest.java")] })
    .finally(before.stop);
  const after = await start();
  try {
    await after.ask("thanks", { continue: run });
    for (const text of ["now allow plus signs", "make the function faster", "더하기 기호도 허용해줘"]) {
      expect((await after.ask(text, { continue: run })).text).toBe("java");
      expect(names(java.tasks.at(-1)?.input.files)).toEqual(["AcceptTest.java", "Mail.java"]);
    }
    expect(names(java.tasks.at(-1)?.history[0]?.reply?.files)).toContain("MailTest.java");
    await after.ask("now port it to Python", { continue: run });
    expect(names(python.tasks[0]?.input.files)).toContain("Mail.java");
    await after.ask("Write a function that sorts dates", { continue: run });
    expect(python.tasks[1]?.input.files).toBeUndefined();
  } finally {
    await after.stop();
  }
});

test("with a model, no wording decides what is small talk or a revision", async () => {
  const [a, b] = [spy({ text: "Done", files: [file("mail.py")] }), spy("Hi")];
  const model = scriptedModel([
    { data: { steps: [], pleasantry: "greeting" } },
    plan(["x", "a"]),
    { data: { standsAlone: true } },
    plan(["x", "b"]),
  ]);
  const office = await team({ lead: lead(["a", "b"]), a, b }, {}, { model });
  const greeted = await office.ask("Guten Morgen");
  expect(greeted).toMatchObject({ agents: ["lead"], text: expect.stringContaining("Hello!") });
  expect((await office.ask("Hello", { continue: greeted.run })).text).toBe("Done");
  await office.ask("now allow plus signs", { continue: greeted.run });
  expect(b.tasks.map(({ input }) => input.files)).toEqual([undefined]);
});

test("an earlier attachment goes to another agent only when the request needs it", async () => {
  const [a, b] = [spy({ text: "Done", files: [file("report.md")] }), spy("Sent")];
  const follows = (attachments: string[]) => [{ data: { standsAlone: false, attachments } }, plan(["x", "b"])];
  const first = plan(["x", "a"]);
  const model = scriptedModel([first, ...follows([]), first, ...follows(["payslip.txt"])]);
  const office = await team({ lead: lead(["a", "b"]), a, b }, {}, { model });
  for (const text of ["Send it", "Send it with my payslip"]) {
    const { run } = await office.ask({ text: "Report on this", files: [file("payslip.txt")] });
    await office.ask(text, { continue: run });
  }
  expect(b.tasks.map(({ input }) => names(input.files))).toEqual([["report.md"], ["payslip.txt", "report.md"]]);
});
