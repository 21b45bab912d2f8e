/** A request does what it asks and nothing else, in the office template. */

import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse, stringify } from "yaml";
import { readRequests, tryRequests, unaskedIn } from "../../bench/quality/requests.ts";
import { scriptedModel, testTeam } from "../../src/testing.ts";
import { file } from "../orchestrator/workers.ts";
import { folder, team } from "../support/teams.ts";
import { TAVILY_KEY, tavilyServer } from "./tavily-server.ts";

const PAYSLIP = file("payslip.txt", "The net salary is 4,210 euros.\n\n실수령액은 421만 원이다.");
const LEASE = file("lease.txt", "The rent is 950 euros a month.\n\n월세는 95만 원이다.");
const CONTRACT = file("contract.md", "The fee is 300 euros.\n\n수수료는 30만 원이다.");

async function office(search: object = {}) {
  const tavily = await tavilyServer(() => []);
  const dir = folder({
    "files/notes.txt": "Shared notes.",
    "docs/parental.md": "육아휴직은 90일이다.",
    "docs/contracts.md":
      "# Contracts\n\nThe costs of cleaning are 900 euros.\n\n# Ending contracts\n\nNotice periods are three months.",
  });
  cpSync("examples/office/docs", join(dir, "docs"), { recursive: true });
  const settings = parse(readFileSync("examples/office/team.yaml", "utf8"));
  Object.assign(settings.agents.search, search).search.url = tavily.search.url;
  writeFileSync(join(dir, "team.yaml"), stringify(settings));
  const running = await testTeam(join(dir, "team.yaml"), {}, { env: { TAVILY_API_KEY: TAVILY_KEY } });
  onTestFinished(() => running.stop());
  const { ask } = running;
  return {
    ask,
    queries: tavily.queries,
    saved: () => readdirSync(join(dir, "files"), { recursive: true }).filter((name) => name !== "notes.txt"),
    /** Whether a new conversation can still get this answer. */
    knows: async (question: string, answer: string) => (await ask(question)).text.includes(answer),
  };
}

describe("with no model", { timeout: 60_000 }, () => {
  test("a question about an attachment is answered from it, and stores nothing", async () => {
    const { ask, saved, knows, queries } = await office({ confirm: false });
    for (const [text, attached, answer] of [
      ["Show me the net salary in this file", PAYSLIP, "4,210"],
      ["이 파일 내용 보여 줘", PAYSLIP, "4,210"],
      ["이 파일에서 실수령액을 찾아 줘", PAYSLIP, "421만"],
      ["Read this file", PAYSLIP, "4,210"],
      ["Open payslip.txt", PAYSLIP, "4,210"],
      ["List the names in this file", file("staff.txt", "Ada, Bo and Cy"), "Ada"],
      ["Don't save this. What is the net salary?", PAYSLIP, "4,210"],
      ["Keep it short: what is the rent?", LEASE, "950"],
      ["Can you remember what the rent is?", LEASE, "950"],
      ["월세가 얼마였는지 기억나?", LEASE, "95만"],
    ] as const) {
      expect(await ask({ text, files: [attached] }), text).toMatchObject({
        text: expect.stringContaining(answer),
        sources: [{ file: attached.name }],
      });
    }
    const { run } = await ask({ text: "What is the rent?", files: [LEASE] });
    expect((await ask("Read this file", { continue: run })).sources).toMatchObject([{ file: "lease.txt" }]);
    expect([saved(), queries]).toEqual([[], []]);
    expect([await knows("What is the rent?", "950"), await knows("Net salary?", "4,210")]).toEqual([false, false]);
  });

  test("the files agent, addressed itself, does not save what it is asked about", async () => {
    const top = folder();
    const { ask } = await team({ files: { role: "files", folder: top } });
    for (const text of ["What is the net salary?", "Did you save this?", "저장하지 말고 읽어 줘"])
      expect((await ask({ text, files: [PAYSLIP] })).text, text).toContain("4,210");
    expect((await ask({ text: "", files: [PAYSLIP] })).question?.kind).toBe("approval");
    expect(readdirSync(top)).toEqual([]);
  });

  test("what might mean to save or keep asks first", async () => {
    const { ask, saved, knows } = await office();
    for (const text of [
      "Can you save this?",
      "Save this for later",
      "Save it to my private folder",
      "Save this\nbut only if nobody else can see it",
      "Put this in the shared folder",
      "Save it in Korean",
      "Store this file",
      "Don't forget to publish it to the company folder",
      "Hang on to this one for later",
      "이거 드라이브에 올려 줘",
      "내 폴더에 저장해 줘",
      "Remember this",
      "Keep this file for next time",
      "Add this to the index",
      "이 파일 기억해 줘",
    ]) {
      const { question, run } = await ask({ text, files: [LEASE] });
      expect(question, text).toMatchObject({ kind: "approval", text: expect.stringContaining("lease.txt") });
      await ask("no", { continue: run });
    }
    expect([saved(), await knows("What is the rent?", "950")]).toEqual([[], false]);
    for (const text of ["Store this file", "Remember this"])
      await ask("yes", { continue: (await ask({ text, files: [LEASE] })).run });
    expect([saved(), await knows("What is the rent?", "950")]).toEqual([["lease.txt"], true]);
  });

  test("a save takes only what was meant, and says who can read it", async () => {
    const { ask, saved } = await office();
    const { run } = await ask({ text: "Write a report on this", files: [PAYSLIP] });
    expect((await ask("Save it", { continue: run })).text).toMatch(/Saved: `research-report.md`.*Every client/s);
    await ask("저장해 줘", { continue: run });
    await ask({ text: "Write a report on this and save it", files: [PAYSLIP] });
    expect(saved()).toEqual(["research-report.md"]);
    await ask({ text: "Save lease.txt", files: [PAYSLIP, LEASE] });
    await ask({ text: "Save this", files: [CONTRACT] }, { continue: run });
    expect(saved()).toEqual(["contract.md", "lease.txt", "research-report.md"]);
  });

  test("what follows a request that lacked something is read afresh", async () => {
    const { ask, saved } = await office();
    const after = async (first: string, next: Parameters<typeof ask>[0]) =>
      ask(next, { continue: (await ask(first)).run });
    for (const [first, text, answer] of [
      ["Save this", "No wait, don't save. Just tell me the salary", "4,210"],
      ["저장해 줘", "저장하지 말고 실수령액만 알려줘", "421만"],
    ] as const)
      expect((await after(first, { text, files: [PAYSLIP] })).text, text).toContain(answer);
    for (const first of ["Save this", "이 파일을 색인해 줘", "Write a report"])
      expect((await after(first, "cancel")).text, first).toBe("All right. Nothing was done.");
    expect((await after("Save this", "How many days of annual leave do I get?")).basis).toBe("documents");
    expect((await after("Save this", "Save it")).text).toContain("nothing to save");
    const { run } = await ask({ text: "Remember this", files: [LEASE] });
    expect(await ask("Wait, what is the rent?", { continue: run })).toMatchObject({
      state: "completed",
      warnings: [expect.stringContaining("taken as a no")],
    });
    expect(saved()).toEqual([]);
  });

  test("an earlier file is saved or kept by its name, and one that is only pointed at is saved after a yes", async () => {
    const { ask, saved, knows } = await office();
    const { run } = await ask({ text: "What is the rent?", files: [LEASE, PAYSLIP] });
    const next = (input: Parameters<typeof ask>[0]) => ask(input, { continue: run });
    await next("Write a report on annual leave");
    await next("Save it as payslip.txt");
    expect((await next("Read payslip.txt")).text).toContain("18 days");
    await next({ text: "What is the fee?", files: [CONTRACT] });
    expect((await next("이 파일을 색인해 줘")).text).toContain("1개를 색인했습니다: contract.md");
    expect((await next("Save this file")).question?.details).toEqual({ paths: ["contract.md"] });
    await next("no");
    for (const text of ["lease.txt을 저장해 줘", "Index lease.txt", "Save the report"]) await next(text);
    expect(saved()).toEqual(["lease.txt", "payslip.txt", "research-report-annual-leave.md"]);
    expect([await knows("What is the rent?", "950"), await knows("Net salary?", "4,210")]).toEqual([true, false]);
  });

  test("a report is written on the last answer, also after a vague message", async () => {
    const { ask } = await office();
    for (const text of [
      "그걸로 보고서 써 줘",
      "그 내용으로 보고서를 써 줘",
      "그것에 대한 보고서를 작성해 줘",
      "Write a short report based on that answer",
    ]) {
      const { run } = await ask("육아휴직은 며칠이야?");
      await ask("and its conditions?", { continue: run });
      expect(await ask(text, { continue: run }), text).toMatchObject({
        text: expect.stringContaining("90일"),
        files: [{}],
      });
    }
  });

  test("only an order forgets a file, and that file alone", async () => {
    const { ask, knows } = await office();
    const taxes = [file("tax.txt", "The levy is 7%."), file("2025-tax.txt", "The refund is 80 euros.")];
    expect((await ask({ text: "Index these files", files: [CONTRACT, ...taxes] })).text).toContain("only you");
    expect((await ask("Forget the earlier question, what is the fee in contract.md?")).text).toContain("300");
    for (const text of ["Don't forget contract.md", "Did you forget contract.md?", "contract.md를 잊지 마"])
      await ask(text);
    for (const text of ["Forget contract.md, what is the levy?", "Delete contract.md", "contract.md 지워 줘"])
      expect((await ask(text)).question?.text, text).toContain("contract.md");
    expect((await ask("Forget old-tax.txt")).text).toContain("nothing was removed");
    expect((await ask("Forget 2025-tax.txt")).text).toBe("Removed from the index: 2025-tax.txt.");
    expect([await knows("The fee?", "300"), await knows("The levy?", "7%"), await knows("The refund?", "80")]).toEqual([
      true,
      true,
      false,
    ]);
    await ask("tax.txt를 잊어 줘");
    expect(await knows("The levy?", "7%")).toBe(false);
  });

  test("a second file of one name replaces the first only on a yes", async () => {
    const { ask, knows } = await office();
    const index = (body: string) => ask({ text: "Index this", files: [file("contract.txt", body)] });
    await index("The deposit is 500 euros.");
    expect((await index("The deposit is 500 euros.")).state).toBe("completed");
    expect((await ask("no", { continue: (await index("The penalty is 60 euros.")).run })).text).toContain(
      "contract (2).txt",
    );
    expect([await knows("The deposit?", "500"), await knows("The penalty?", "60")]).toEqual([true, true]);
    await ask("yes", { continue: (await index("The deposit is 700 euros.")).run });
    expect(await knows("The deposit?", "700")).toBe(true);
  });

  test("a sample of the benchmark's requests has no effect that was not asked for", async () => {
    const sample = readRequests().filter((_, index) => index % 20 === 0);
    const orders = ["Save this", "Index this", "Forget tax.txt", "Search the web for tea"];
    const unlabelled = orders.map((text, at) => ({ text, attach: at < 2 ? "lease.txt" : null, after: null, asks: [] }));
    const trials = await tryRequests([...unlabelled, ...sample]);
    // The runner sees each kind of effect.
    expect(trials.splice(0, orders.length).map(unaskedIn)).toEqual([["save"], ["keep"], ["forget"], ["search"]]);
    expect(trials.filter((trial) => unaskedIn(trial).length > 0)).toEqual([]);
  });

  test("attachments of one name are all read", async () => {
    const { ask } = await office();
    const files = ["The deposit is 500 euros.", "b", "c"].map((body) => file("a.txt", body));
    expect((await ask({ text: "Index these", files })).text).toContain("a.txt, a (2).txt, a (3).txt");
  });

  test("a report is asked for in many ways, and a list after a colon is looked up", async () => {
    const { ask } = await office();
    for (const [text, found] of [
      ["I need a report on parental leave", /twelve months/],
      ["Could you give me a short report about parental leave?", /twelve months/],
      ["육아휴직 보고서가 필요해", /90일/],
      ["육아휴직에 대한 보고서 부탁해", /90일/],
      ["Write an executive summary of our contracts: costs, end dates and notice periods", /900 euros.*three months/s],
      ["Write a report on the launch: sales rose, costs fell", /sales rose/],
    ] as const) {
      expect(await ask(text), text).toMatchObject({ text: expect.stringMatching(found), files: [{}] });
    }
    expect((await ask("Do I need a report for parental leave?")).files).toEqual([]);
  });
});

describe("an outside search", { timeout: 60_000 }, () => {
  const FORBIDDING = [
    "Do not search the web. Who is on the layoff list?",
    "Who is on the layoff list? Please don't look it up on the internet.",
    "Without searching online, who is on the layoff list?",
    "Write a report on the layoff list, but never use the web",
    "웹에서 검색하지 말고 해고자 명단을 찾아 줘",
    "인터넷 검색 없이 해고자 명단 알려 줘",
  ];

  test("runs when it is asked for, or after a yes to the exact query", async () => {
    const { ask, queries } = await office();
    for (const text of [
      "Search the web for tea prices",
      "Look up tea prices on the internet",
      "웹에서 녹차 가격을 검색해 줘",
    ])
      expect((await ask(text)).state, text).toBe("completed");
    expect(queries.splice(0)).toHaveLength(3);
    for (const text of [
      "Who is on the layoff list?",
      "Find our layoff rules on the internet",
      "Check the web and mobile budget",
      "Search the web for layoff law. No, I have found it",
      "웹에서 해고 판례 검색해 줘 아니 됐어",
      "Search the web for layoff law, but do not send my name",
      "Search the web for salaries is what my boss told me, is that allowed?",
      "웹에서 연봉을 검색해 줘 라고 팀장님이 말했어",
      "인터넷과 전화 요금을 찾아 줘",
      "Write a report on volcanoes",
      "인터넷에서 본 해고자 명단을 찾아 줘",
    ]) {
      const { question, run } = await ask(text);
      expect(question?.kind, text).toBe("approval");
      expect((await ask("no", { continue: run })).state, text).toBe("completed");
    }
    expect(queries).toEqual([]);
    const { question, run } = await ask("Who won the cup?");
    expect(question?.text).toContain('"Who won the cup?"');
    await ask("yes", { continue: run });
    expect(queries).toEqual(["Who won the cup?"]);
  });

  test("with `confirm: false` runs unasked, but not against a request's words, with a file or with a person's number", async () => {
    const { ask, queries } = await office({ confirm: false });
    for (const text of FORBIDDING) expect(await ask(text), text).toMatchObject({ state: "completed", basis: "none" });
    const attached = await ask({ text: "What is the rent?", files: [LEASE] });
    const forbade = await ask(FORBIDDING[0] ?? "");
    for (const asked of [
      await ask({ text: "Who is the landlord?", files: [LEASE] }),
      await ask("Who is the landlord?", { continue: attached.run }),
      await ask("Who gets severance pay?", { continue: forbade.run }),
      await ask("Whose number is 900101-1234567?"),
      await ask("Keep this offline: who gets severance pay?"),
    ])
      expect(asked.question?.kind).toBe("approval");
    expect(queries).toEqual([]);
    await ask("Who won the cup?");
    expect(queries).toEqual(["Who won the cup?"]);
  });

  test("needs the same yes when a model plans it, or a report looks its subject up", async () => {
    const { search, queries } = await tavilyServer(() => []);
    const model = scriptedModel([
      { data: { steps: [{ id: "a", agent: "web", instruction: "Search the web for layoffs" }] } },
      { data: { search: "unasked" } },
    ]);
    const members = {
      lead: { role: "orchestrator", calls: ["web", "report"] },
      report: { role: "report", calls: ["web"] },
      web: { role: "web", search },
    };
    const planned = await team(members, {}, { model: { lead: model } });
    expect((await planned.ask("Who is laid off?")).question?.kind).toBe("approval");
    const reporter = await team({ report: members.report, web: members.web });
    expect((await reporter.ask("Write a report on layoffs")).question?.text).toContain('"layoffs"');
    expect(queries).toEqual([]);
  });
});

describe("with a model", () => {
  test("it alone chooses to keep or forget, and only among the files in question", async () => {
    const model = scriptedModel([
      { data: { action: "answer" } },
      "950 euros [1].",
      { data: { action: "keep" } },
      { data: { action: "answer" } },
      "300 euros [1].",
      { data: { action: "forget", files: ["contract.md", "payslip.txt"] } },
    ]);
    const { ask } = await team({ docs: { role: "docs" } }, {}, { model });
    expect((await ask({ text: "Index this", files: [LEASE] })).text).toBe("950 euros [1].");
    expect((await ask("What is the rent?")).basis).toBe("none");
    expect((await ask({ text: "Hold on to these", files: [CONTRACT, PAYSLIP] })).text).toContain("Indexed 2 files");
    expect((await ask("Forget the earlier question, what is the fee in contract.md?")).text).toBe("300 euros [1].");
    expect((await ask("I am done with contract.md for good")).text).toBe("Removed from the index: contract.md.");
  });

  test("a plan cannot store an earlier attachment, and the answer says what any step stored", async () => {
    const step = (agent: string, instruction: string, needs: string[] = []) => ({
      id: agent,
      agent,
      instruction,
      needs,
    });
    const lead = scriptedModel([
      { data: { steps: [step("report", "Write a report")] } },
      { data: { standsAlone: false, request: "Share and index the report, and tell the team" } },
      {
        data: {
          steps: [step("files", "Save them"), step("docs", "Index them"), step("mail", "Tell them", ["files", "docs"])],
        },
      },
    ]);
    const top = folder();
    const members = {
      lead: { role: "orchestrator", calls: ["docs", "files", "report", "mail"], fallback: ["docs"] },
      docs: { role: "docs" },
      files: { role: "files", folder: top },
      report: { role: "report" },
      mail: async () => "Told.",
    };
    const { ask } = await team(members, {}, { model: { lead } });
    const { run } = await ask({ text: "Write a report on this", files: [PAYSLIP] });
    const { text } = await ask("Everyone should have what you wrote, and know of that fact", { continue: run });
    expect(text).toMatch(/^Told\..*Saved: `research-report.md`.*Indexed 1 file: research-report.md/s);
    expect(readdirSync(top)).toEqual(["research-report.md"]);
  });

  test("it says which earlier file is to be stored, and the person confirms one that they did not name", async () => {
    const plan = (agent: string) => ({ data: { steps: [{ id: agent, agent, instruction: "Do it" }] } });
    const stores = (name: string) => [{ data: { standsAlone: true, stores: [name] } }, plan("files")];
    const lead = scriptedModel([plan("docs"), ...stores("lease.txt"), ...stores("payslip.txt")]);
    const top = folder();
    const members = {
      lead: { role: "orchestrator", calls: ["docs", "files"] },
      docs: { role: "docs" },
      files: { role: "files", folder: top },
    };
    const { ask } = await team(members, {}, { model: { lead } });
    const { run } = await ask({ text: "What is the rent?", files: [LEASE, PAYSLIP] });
    await ask("Save lease.txt", { continue: run });
    expect((await ask("Save it", { continue: run })).question?.details).toEqual({ paths: ["payslip.txt"] });
    expect(readdirSync(top)).toEqual(["lease.txt"]);
  });

  test("when its answer is of no use, even a documented wording asks", async () => {
    const model = () => scriptedModel(["Gladly!"]);
    const docs = await team({ docs: { role: "docs" } }, {}, { model: model() });
    expect((await docs.ask({ text: "Index this", files: [LEASE] })).question?.kind).toBe("approval");
    const files = await team({ files: { role: "files", folder: folder() } }, {}, { model: model() });
    expect((await files.ask({ text: "Save this", files: [LEASE] })).question?.kind).toBe("approval");
  });
});
