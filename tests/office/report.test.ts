import { expect, test } from "vitest";
import type { Agent } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing.ts";
import { team } from "../support/teams.ts";

const leave = { file: "hr/leave.pdf", page: 2 };
const law = { url: "https://example.com/law", title: "The [law]" };
const FINDINGS = [
  { agent: "handbook", text: "Staff get 15 days.", sources: [leave] },
  { agent: "search", text: "The law sets 15 days [2], as we do [1].", sources: [leave, law] },
  { agent: "archive", text: "Nothing on this.", basis: "none", sources: [] },
];

/** A report agent behind a caller that hands it findings, as an orchestrator does. */
async function reporter(findings: typeof FINDINGS, settings: object = {}, options: Parameters<typeof team>[2] = {}) {
  const code: Agent = (task) => task.call("report", task.input, { attached: { findings } });
  const running = await team(
    { lead: { code, calls: ["report"] }, report: { role: "report", ...settings } },
    {},
    options,
  );
  return async (input: Parameters<typeof running.ask>[0]) => {
    const result = await running.ask(input);
    const [file] = await running.files(result.run);
    return { ...result, markdown: String(file?.bytes).replace(/\d{4}-\d\d-\d\d/, "DATE") };
  };
}

test("with no model the findings are arranged under one list of references, and the rest is left out", async () => {
  const result = await (await reporter(FINDINGS))("Write a research report on annual leave");
  expect(result.markdown.split("\n\n")).toEqual([
    "# Research report: annual leave",
    "DATE",
    "## Findings",
    "Staff get 15 days. [1]",
    "The law sets 15 days [2], as we do [1].",
    "## Not found",
    "- archive: Nothing on this.",
    "## References",
    "1. hr/leave.pdf, p. 2\n2. The \\[law\\], <https://example.com/law>\n",
  ]);
  expect(result).toMatchObject({
    basis: "mixed",
    sources: [leave, law],
    files: [{ name: "research-report-annual-leave.md", mediaType: "text/markdown" }],
    warnings: [expect.stringContaining("Summary, Background, Analysis, Conclusion")],
  });
});

test("the kind is picked from the request, in either language, or named", async () => {
  const ask = await reporter(FINDINGS);
  for (const [request, title] of Object.entries({
    "Give me an executive summary": "Executive summary",
    "Write a technical report about the minutes of downtime": "Technical report: the minutes of downtime",
    "Write up the minutes": "Meeting minutes",
    "연차에 대한 기술보고서를 써 줘": "기술 보고서: 연차",
    "요약 보고서 작성": "요약 보고서",
    "Write a report": "Research report",
  })) {
    expect((await ask(request)).text.split("\n")[0]).toBe(`# ${title}`);
  }
  expect((await ask({ text: "", data: { template: "meeting-minutes" } })).text).toMatch(/^# Meeting minutes/);
  expect((await ask({ text: "", data: { template: "meeting-minute" } })).error?.hint).toContain("meeting-minutes");
});

test("notes are sorted into minutes by their labels, however they are typed", async () => {
  const ask = await reporter([]);
  const expected = "## Attendees\n\n- Sales\n\n## Discussion\n\nPrices rose.\n\n## Decisions\n\n- Launch in May.";
  for (const notes of [
    "Attendees: Sales\nPrices rose.\nDecision: Launch in May.",
    "Attendees:\nSales\n\nPrices rose. Decision: Launch in May.",
    "## ATTENDEES\r\n\r\n* Sales\r\n\r\nPrices rose.\r\n\r\n**Decisions:**\r\n1. Launch in May.",
    "참석자: Sales\nPrices rose.\n- 결정 사항： Launch in May.",
  ]) {
    expect((await ask(`Write meeting minutes:\n${notes}`)).markdown).toBe(`# Meeting minutes\n\nDATE\n\n${expected}\n`);
  }
  const files = [{ name: "memo.txt", mediaType: "text/plain", bytes: Buffer.from("\ufeff결정: 5월 출시\r\n") }];
  expect((await ask({ text: "회의록 작성해 줘", files })).markdown).toContain(
    "## 결정 사항\n\n- 5월 출시 [1]\n\n## 참고 자료\n\n1. memo.txt",
  );
});

test("the user's own template keeps its fixed text, and loses no finding", async () => {
  const weekly =
    "\ufeff# Weekly {{ Date }}\r\n\r\nInternal use.\r\n\r\n## Outlook\r\n\r\n### Next week\r\n\r\n{{what comes next}}\r\n";
  const ask = await reporter(
    FINDINGS.slice(0, 1),
    { templates: { "weekly-update": "w.md" } },
    { files: { "w.md": weekly } },
  );
  expect((await ask("Write the Weekly Update")).markdown).toBe(
    "# Weekly DATE\n\nInternal use.\n\n## Findings\n\nStaff get 15 days. [1]\n\n## References\n\n1. hr/leave.pdf, p. 2\n",
  );
  await expect(reporter([], { templates: { weekly: "absent.md" } })).rejects.toThrow("no file absent.md");
});

test("a model fills the template, and only real sources are listed", async () => {
  const model = scriptedModel([
    "```markdown\n# Leave\n\nIt is the law [2] [9].\n\n## Risks\n\n{{gaps}}\n\n## References\n\n1. Invented\n```",
  ]);
  const result = await (await reporter(FINDINGS, {}, { model }))("Write a technical report");
  expect(result.markdown).toBe(
    "# Leave\n\nIt is the law [1].\n\n## References\n\n1. The \\[law\\], <https://example.com/law>\n",
  );
  expect(result.basis).toBe("web");
  expect(model.prompts[0]?.text).toMatch(/## Technical details.*Staff get 15 days/);
});

test("with nothing to report there is no file, and a model is not asked to invent one", async () => {
  const empty = { basis: "none", files: [] };
  expect(await (await reporter([]))("Write a report on tea")).toMatchObject(empty);
  expect(await (await reporter(FINDINGS.slice(2), {}, { model: scriptedModel([]) }))("Write a report")).toMatchObject(
    empty,
  );
});

test("a model names the subject to look up, and a follow-up revises the last report, which keeps its sources", async () => {
  const model = scriptedModel([
    { data: { subject: "Urlaub" } },
    "# Leave\n\nA long text [1].",
    "# Leave\n\nShort [1].",
  ]);
  const agents = {
    report: { role: "report", calls: ["handbook"] },
    handbook: async () => ({ text: "15 days", sources: [leave] }),
  };
  const running = await team(agents, {}, { model: { report: model } });
  const { run } = await running.ask("Schreib einen Bericht über Urlaub");
  const revised = await running.ask({ text: "Make it shorter", files: await running.files(run) }, { continue: run });
  expect(revised).toMatchObject({ text: "# Leave\n\nShort [1].", sources: [leave], agents: ["report"] });
  expect(model.prompts[2]?.text).toContain("A long text [1].");
});
