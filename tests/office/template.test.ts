/** The office template as `init` writes it, with only the addresses of outside services changed. */

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse, stringify } from "yaml";
import { testTeam } from "../../src/testing.ts";
import { localServer } from "../support/local-server.ts";
import { modelServer } from "../support/model-server.ts";
import { folder } from "../support/teams.ts";
import { driveServer, FOLDER, SERVICE_ACCOUNT, type StoredFile } from "./drive-server.ts";
import { TAVILY_KEY, tavilyError, tavilyServer } from "./tavily-server.ts";

const LAW = "By law, annual leave in Korea is at least 15 days.";

async function office({
  model = "none" as unknown,
  lead = {},
  search = {},
  env = { TAVILY_API_KEY: TAVILY_KEY } as Record<string, string>,
} = {}) {
  const site = await localServer(() => new Response(LAW));
  const pages = [
    { url: `${site}/law`, title: "Labour law", content: LAW, score: 0.9 },
    { url: `${site}/cup`, title: "World Cup", content: "France won the 1998 World Cup.", score: 0.9 },
  ];
  const tavily = await tavilyServer((query) => {
    if (query.includes("outage")) return tavilyError(432, "Over the plan");
    return pages.filter((_, index) => [/annual leave/i, /World Cup/][index]?.test(query));
  });
  const stored: StoredFile[] = [
    { id: "top", name: "Team", mimeType: FOLDER, driveId: "top" },
    { id: "site", name: "Facilities", mimeType: FOLDER, parent: "top", driveId: "top" },
    { id: "bikes", name: "bikes.txt", parent: "site", driveId: "top", body: "Bicycles are parked in basement B2." },
  ];
  const drive = await driveServer(stored);

  const dir = folder({ "google.json": SERVICE_ACCOUNT });
  cpSync("examples/office/docs", join(dir, "docs"), { recursive: true });
  const file = { ...parse(readFileSync("examples/office/team.yaml", "utf8")), model, allow_private: ["127.0.0.1"] };
  Object.assign(file.agents.search, search).search.url = tavily.search.url;
  Object.assign(file.agents.files, {
    folder: undefined,
    drive: { key_file: "google.json", folder: "top", url: drive.url },
  });
  Object.assign(file.agents.lead, lead);
  writeFileSync(join(dir, "team.yaml"), stringify(file));
  const running = await testTeam(join(dir, "team.yaml"), {}, { env });
  onTestFinished(() => running.stop());
  return {
    running,
    queries: tavily.queries,
    saved: () => stored.slice(3).map(({ name, body }) => [name, String(body)]),
  };
}

/** A Chat Completions server that answers each agent by how its system prompt begins. */
function officeModel(steps: object[], command: object) {
  const answers: [RegExp, string][] = [
    [/^Plan how/, JSON.stringify({ steps })],
    [/^You answer from documents/, "Staff get 18 days [1]."],
    [/web sources/, "The law sets 15 days [1]."],
    [/^Write a report/, "# Annual leave\n\n## Findings\n\nWe give 18 days [1], and the law asks for 15 [2]."],
    [/^Say what a person/, JSON.stringify({ search: "asked" })],
    [/^Decide what/, JSON.stringify({ action: "keep" })],
    [/^Turn the request into one action/, JSON.stringify(command)],
  ];
  return modelServer(
    ({ messages }) => answers.find(([system]) => system.test(messages[0].content))?.[1] ?? { status: 400 },
  );
}

test("with no model: documents, then the web, then an honest 'not found'", async () => {
  const { running, queries } = await office({ search: { confirm: false } });
  expect(await running.ask("How many days of annual leave do I get?")).toMatchObject({
    basis: "documents",
    sources: [{ file: "handbook.pdf", page: 2 }],
  });
  expect(queries).toEqual([]);
  expect(await running.ask("Who won the 1998 World Cup?")).toMatchObject({
    text: "France won the 1998 World Cup.",
    basis: "web",
    agents: ["lead", "handbook", "search"],
  });
  expect(await running.ask("화성의 위성은 몇 개인가요?")).toMatchObject({
    state: "completed",
    basis: "none",
    sources: [],
  });
  expect(await running.ask("What caused the outage?")).toMatchObject({
    state: "failed",
    error: { code: "search_failed" },
  });
});

test("with no model and no key: a report on a subject, and 'index that Drive folder'", async () => {
  const { running } = await office({ env: {} });
  expect(await running.ask("Write a research report on annual leave")).toMatchObject({
    text: expect.stringContaining("18 days"),
    sources: [{ file: "handbook.pdf", page: 2 }],
    files: [{ name: "research-report-annual-leave.md" }],
  });
  expect((await running.ask("Where are bicycles parked?")).basis).toBe("none");
  expect((await running.ask("Index that Drive folder")).agents).toEqual(["lead", "files", "handbook"]);
  expect((await running.ask("Where are bicycles parked?")).sources).toMatchObject([{ file: "Facilities/bikes.txt" }]);
});

test("a compound request is planned, researched, written and saved", async () => {
  const steps = [
    { id: "ours", agent: "handbook", instruction: "How many days of annual leave?" },
    { id: "law", agent: "search", instruction: "annual leave law Korea" },
    { id: "write", agent: "report", instruction: "Write a research report on annual leave", needs: ["ours", "law"] },
    { id: "save", agent: "files", instruction: "Save the report", needs: ["write"] },
  ];
  const server = await officeModel(steps, { action: "upload", target: "" });
  const { running, queries, saved } = await office({ model: server.model });
  const result = await running.ask(
    "Look up annual leave in our files and on the web, write a research report, and save it",
  );
  expect(result).toMatchObject({
    text: expect.stringMatching(/We give 18 days \[1\], and the law asks for 15 \[2\]\.\n\nSaved: `annual-leave\.md`/),
    basis: "mixed",
    sources: [{ file: "handbook.pdf", page: 2 }, { title: "Labour law" }],
    files: [{ name: "annual-leave.md" }],
    usage: server.counted,
  });
  expect(queries).toEqual(["annual leave law Korea"]);
  expect(saved()).toEqual([
    [
      "annual-leave.md",
      expect.stringMatching(/## References\n\n1\. handbook\.pdf, p\. 2\n2\. Labour law, <http.*\/law>\n$/),
    ],
  ]);
  expect(JSON.stringify(server.requests.at(-2).messages)).toMatch(
    /Staff get 18 days \[1\].*The law sets 15 days \[2\]/,
  );
});

test("fixed steps do the same with no model", async () => {
  const steps = [
    { id: "ours", agent: "handbook" },
    { id: "public", agent: "search" },
    { id: "write", agent: "report", instruction: "Write a research report on {request}", needs: ["ours", "public"] },
    { agent: "files", instruction: "Save it in reports", needs: ["write"] },
  ];
  const { running, saved } = await office({ lead: { steps, fallback: [] }, search: { confirm: false } });
  expect((await running.ask("annual leave")).text).toContain("Saved: `reports/research-report-annual-leave.md`");
  expect(saved().at(-1)?.[1]).toMatch(/18 days.* \[1\]\n\nBy law.* \[2\]\n\n## References/s);
});

test("a planned 'index that Drive folder' flows from files into docs", async () => {
  const steps = [
    { id: "fetch", agent: "files", instruction: "Fetch the Facilities folder" },
    { id: "index", agent: "handbook", instruction: "Index these files", needs: ["fetch"] },
  ];
  const server = await officeModel(steps, { action: "read", target: "Facilities" });
  const { running } = await office({ model: server.model });
  expect(await running.ask("Index the Facilities folder in Drive")).toMatchObject({
    text: expect.stringContaining("Indexed 1 file"),
    sources: [{ file: "Facilities/bikes.txt" }],
  });
});
