import { expect, test } from "vitest";
import { type ScriptedReply, scriptedModel } from "../../src/testing.ts";
import { modelServer } from "../support/model-server.ts";
import { folder, team } from "../support/teams.ts";
import { lines, pdf } from "./files.ts";

const chapter = (at: number) => `## Chapter ${at}\n\n${`Rule ${at} is about topic${at} and nothing else. `.repeat(40)}`;
const HANDBOOK = `# Handbook\n\n${Array.from({ length: 45 }, (_, at) => chapter(at + 1)).join("\n\n")}`;
const INVOICES = `Invoice;Status\n${Array.from({ length: 3000 }, (_, at) => `A-${at};${at % 3 ? "paid" : "late"}`).join("\n")}`;

const call = (name: string, input: object): ScriptedReply => ({ toolCalls: [{ name, input: input as never }] });
const last = (prompt: any) => JSON.parse(prompt.text ?? prompt.messages.at(-1).text);

async function docs(files: Record<string, string | Uint8Array>, replies: Parameters<typeof scriptedModel>[0]) {
  const model = scriptedModel(replies);
  return { model, ...(await team({ docs: { role: "docs", folder: folder(files) } }, {}, { model })) };
}

test("a plain question costs one call, whose prompt has whole sections of every part of it", async () => {
  const { ask, model } = await docs({ "Employee Handbook.md": HANDBOOK }, ["Rule 40 [1]."]);
  const { sources } = await ask("Report on topic3, topic11, topic22, topic31 and topic40");
  const { passages, partly_shown } = last(model.prompts[0]);
  expect(
    passages
      .slice(0, 5)
      .map(({ text }: any) => text)
      .sort(),
  ).toEqual([11, 22, 3, 31, 40].map((at) => chapter(at).slice(3).replace("\n\n", "\n").trim()));
  expect(JSON.stringify(passages).length).toBeLessThan(33_000);
  expect(partly_shown).toEqual(["Employee Handbook.md"]);
  expect(sources).toMatchObject([{ file: "Employee Handbook.md" }]);
});

test("a count over an attached sheet takes every row, cites the sheet and shows the query", async () => {
  const sql = "SELECT count(*) AS late FROM invoices WHERE Status = 'late'";
  const { ask, model } = await docs({}, [
    { data: { action: "answer" } },
    call("query", { sql: "DELETE FROM invoices" }),
    call("query", { sql }),
    (prompt) => `${last(prompt).rows[0][0]} are late [${last(prompt).cite_as}].`,
  ]);
  const files = [{ name: "invoices.csv", mediaType: "text/csv", bytes: Buffer.from(INVOICES) }];
  expect(await ask({ text: "How many are late?", files })).toMatchObject({
    text: `1000 are late [1].\n\n\`\`\`sql\n${sql}\n\`\`\``,
    sources: [{ file: "invoices.csv", query: sql }],
    warnings: [],
  });
  expect(last(model.prompts[1]).tables).toMatchObject([{ name: "invoices", rows: 3000 }]);
  expect(last(model.prompts[2]).error).toContain("SELECT");
});

test("a summary says what it left out, unless the model reads on to the end", async () => {
  const readOn = (prompt: any) =>
    last(prompt).next ? call("read", { file: "employee handbook", part: last(prompt).next }) : "All [1].";
  const lazy = await docs({ "Employee Handbook.md": HANDBOOK }, ["Some [1]."]);
  expect((await lazy.ask("Summarise the handbook")).warnings).toEqual([
    expect.stringMatching(/part.*Employee Handbook\.md \(\d\d%\)/),
  ]);
  const { ask } = await docs({ "Employee Handbook.md": HANDBOOK }, [
    call("read", { file: "Employee Handbook.md" }),
    ...Array(6).fill(readOn),
  ]);
  expect(await ask("Summarise the handbook")).toMatchObject({ text: "All [1].", warnings: [] });
});

test("the model can list, search again and open a page, and cites what those gave", async () => {
  const pages = ["Opening words.", "Middle words.", "The vault closes at nine."].map((text) => lines(text));
  const { ask, model } = await docs({ "a.pdf": pdf(pages), "b.md": HANDBOOK }, [
    call("list", {}),
    call("search", { query: "topic44", file: "b.md" }),
    call("read", { file: "a.pdf", page: 3 }),
    (prompt) => `At nine [${last(prompt).passages[0].number}].`,
  ]);
  expect((await ask("금고는 언제 닫나요?")).sources).toEqual([
    { file: "a.pdf", sha256: expect.any(String), page: 3, quote: "The vault closes at nine." },
  ]);
  expect(last(model.prompts[1]).files.map(({ name }: any) => name)).toEqual(["a.pdf", "b.md"]);
  expect(last(model.prompts[2]).passages[0].text).toContain("topic44");
});

test("an older version is marked in the prompt, and named beside the answer", async () => {
  const files = { "rates 2024.txt": "Mileage is 30 cents.", "rates 2026.txt": "Mileage is 42 cents." };
  const { ask, model } = await docs(files, ["42 cents [1]."]);
  expect((await ask("What is the mileage rate?")).text).toMatch(/^42 cents \[1\]\.\n\n.*rates 2024\.txt/);
  expect(last(model.prompts[0]).passages).toMatchObject([
    { from: "rates 2026.txt" },
    { replaced_by: "rates 2026.txt" },
  ]);
});

test("a small window gets less", async () => {
  const server = await modelServer(() => "Rule [1].");
  const { ask } = await team(
    { docs: { role: "docs", folder: folder({ "a.md": HANDBOOK }) } },
    { model: { ...server.model, context: 4096 } },
  );
  await ask("What is rule 7 about?");
  const { content } = server.requests[0].messages.at(-1);
  expect(content).toContain("topic7");
  expect(content.length).toBeLessThan(5500);
});
