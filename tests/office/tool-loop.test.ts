import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test, vi } from "vitest";
import * as z from "zod";
import { testTeam } from "../../src/testing.ts";
import { localServer } from "../support/local-server.ts";
import { type Answer, modelServer } from "../support/model-server.ts";
import { folder, team, teamFile } from "../support/teams.ts";
import { missing } from "../support/tools.ts";
import { tavilyError, tavilyServer } from "./tavily-server.ts";

const notes = { command: process.execPath, args: [fileURLToPath(new URL("notes-server.mjs", import.meta.url))] };
const call = (name: string, input: object = {}) => ({ toolCalls: [{ name, input }] });
const ASKED = JSON.stringify({ search: "asked" });

/** An assistant whose model gives these answers, and then the last one for ever. */
async function assistant(settings: object, answers: Answer[]) {
  const server = await modelServer((_, turn) => answers[turn - 1] ?? answers.at(-1) ?? "");
  const dir = folder({ "team.yaml": teamFile({ clerk: { role: "assistant", ...settings } }, { model: server.model }) });
  async function start() {
    const started = await testTeam(join(dir, "team.yaml"), {}, { stateDir: join(dir, "state") });
    onTestFinished(() => started.stop());
    return started;
  }
  const log = join(dir, "calls.log");
  return {
    server,
    start,
    running: await start(),
    calls: () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []),
    results: (): string[] =>
      server.requests.at(-1).messages.flatMap(({ role, content }: any) => (role === "tool" ? content : [])),
  };
}

test("a stdio server's tools are called, metered and noted, and it sees only the named environment", async () => {
  vi.stubEnv("UNNAMED_SECRET", "not for the server");
  onTestFinished(() => void vi.unstubAllEnvs());
  const both = { toolCalls: [...call("add_note", { title: "우유" }).toolCalls, ...call("environment").toolCalls] };
  const { running, server, calls, results } = await assistant(
    { mcp: { notes: { ...notes, env: { NOTEBOOK: "home" } } } },
    [both, call("picture"), "Noted."],
  );
  const result = await running.ask("Note milk");
  expect(result).toMatchObject({
    text: "Noted.",
    basis: null,
    usage: server.counted,
    files: [{ name: "picture-1.png", size: 3 }],
  });
  expect(calls()).toEqual(["add_note 우유"]);
  expect(results()[0]).toBe("add_note done: 우유");
  const { HOME, LOGNAME, PATH, SHELL, TERM, USER, __CF_USER_TEXT_ENCODING, ...rest } = JSON.parse(results()[1] ?? "");
  expect(rest).toEqual({ NOTEBOOK: "home" });
  expect(await running.timeline(result.run)).toContainEqual(
    expect.objectContaining({ kind: "tool", data: { name: "add_note", input: { title: "우유" } } }),
  );
});

test("HTTP servers get their headers, and tools of one name are told apart", async () => {
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: "sums", version: "1" });
    const inputSchema = z.object({ a: z.number(), b: z.number() });
    server.registerTool("add", { inputSchema }, ({ a, b }) => ({ content: [{ type: "text", text: `${a + b}` }] }));
    server.registerTool("hidden", {}, () => ({ content: [] }));
    return server;
  });
  const url = await localServer((request) =>
    request.headers.get("authorization") === "Bearer sesame"
      ? handler.fetch(request)
      : new Response(null, { status: 401 }),
  );
  const sums = { url, headers: { Authorization: "Bearer sesame" }, tools: ["add"] };
  const { running, server, results } = await assistant({ mcp: { one: sums, two: sums } }, [
    call("two__add", { a: 2, b: 3 }),
    "5",
  ]);
  expect((await running.ask("2 + 3")).state).toBe("completed");
  expect(server.requests[0].tools.map((tool: any) => tool.function.name)).toEqual(["one__add", "two__add"]);
  expect(results()).toEqual(["5"]);

  const refused = await assistant({ mcp: { sums: { url } } }, ["unused"]);
  expect((await refused.running.ask("2 + 3")).error).toMatchObject({
    code: "mcp_failed",
    hint: expect.stringContaining("mcp.sums"),
  });
});

test("the model is told of a wrong call, a tool's error and a crash, and the server is started again", async () => {
  const answers = [
    call("nothing"),
    call("add_note", { title: 1 }),
    call("locked"),
    call("crash"),
    call("add_note", { title: "a" }),
    "ok",
  ];
  const { running, results, calls } = await assistant({ mcp: { notes } }, answers);
  const result = await running.ask("go");
  expect(result).toMatchObject({
    text: "ok",
    warnings: ["MCP server notes failed", "crash took effect"].map((text) => expect.stringContaining(text)),
  });
  const causes = ["no tool nothing", "does not fit", "Error: the notebook is locked", "Error: The MCP server", "done"];
  expect(results()).toEqual(causes.map((cause) => expect.stringContaining(cause)));
  expect(calls()).toEqual(["add_note a"]);
});

test("a server that cannot start fails the task with its cause, before any model call", async () => {
  const broken = { command: process.execPath, args: ["-e", "console.error('NOTEBOOK is not set')"] };
  const { running, server } = await assistant({ mcp: { broken } }, ["unused"]);
  expect((await running.ask("go")).error?.message).toContain("NOTEBOOK is not set");
  expect(server.requests).toEqual([]);
});

test("a misspelt `approve` fails the task before the server's tool can run unasked", async () => {
  const { running, calls } = await assistant({ mcp: { notes }, approve: ["delete_nte"] }, [
    call("delete_note", { title: "all" }),
    "Deleted.",
  ]);
  expect((await running.ask("go")).error?.message).toContain("delete_note would run unasked");
  expect(calls()).toEqual([]);
});

test("a tool call that the token limit cut short is not run", async () => {
  const { running, calls } = await assistant({ mcp: { notes } }, [
    { ...call("delete_note", { title: "al" }), finish: "length" },
  ]);
  expect((await running.ask("go")).error?.code).toBe("output_truncated");
  expect(calls()).toEqual([]);
});

test("a repeating model is stopped with the reason, and the budget holds", async () => {
  const { search, queries } = await tavilyServer(() => []);
  const once = call("web_search", { query: "x" });
  const again = [once, ASKED, once];
  const { running } = await assistant({ tools: ["web_search"], search }, again);
  expect((await running.ask("go")).error).toMatchObject({
    code: "tool_loop",
    message: expect.stringContaining("web_search"),
  });
  expect(queries).toHaveLength(3);

  const limited = await assistant({ tools: ["web_search"], search, limits: { model_calls: 2 } }, again);
  expect((await limited.running.ask("go")).error?.code).toBe("budget_exceeded");
  expect(limited.server.requests).toHaveLength(2);
});

test("an approval waits across a restart, and nothing is called or paid for twice", async () => {
  const answers = [
    call("add_note", { title: "new" }),
    call("delete_note", { title: "old" }),
    call("delete_note", { title: "all" }),
    "ok",
  ];
  const { running, start, server, calls, results } = await assistant(
    { mcp: { notes }, approve: ["notes__delete*"] },
    answers,
  );
  const waiting = await running.ask("Tidy up");
  expect(waiting).toMatchObject({ state: "input-required", question: { kind: "approval", text: "delete_note" } });
  expect(calls()).toEqual(["add_note new"]);
  await running.stop();

  const restarted = await start();
  expect((await restarted.ask("yes", { continue: waiting.run })).state).toBe("input-required");
  expect((await restarted.ask("no", { continue: waiting.run })).text).toBe("ok");
  expect(calls()).toEqual(["add_note new", "delete_note old"]);
  expect(results()[2]).toContain("declined");
  expect(server.requests).toHaveLength(4);
});

test("web_search gives the cited pages as sources, and its failure is not 'nothing found'", async () => {
  const page = (id: string) => ({ url: `https://example.com/${id}`, title: id, content: `About ${id}`, score: 0.9 });
  const { search } = await tavilyServer((query) =>
    query === "bad" ? tavilyError(432, "Over the plan") : [page("a"), page("b")],
  );
  const answers = [
    call("web_search", { query: "bad" }),
    ASKED,
    call("web_search", { query: "good" }),
    "It is b [2], not c [9].",
  ];
  const { running, results } = await assistant({ tools: ["web_search"], search }, answers);
  expect(await running.ask("Which?")).toMatchObject({
    text: "It is b [1], not c.",
    basis: "web",
    sources: [{ url: "https://example.com/b", title: "b" }],
    warnings: [expect.stringContaining("HTTP 432")],
  });
  expect(results()[0]).toMatch(/^Error: The search at Tavily failed/);
});

test.skipIf(missing("bwrap") || missing("python3"))("run_code sees an attached CSV, and its files go out", async () => {
  const code =
    "import csv\ntotal = sum(int(r['n']) for r in csv.DictReader(open('sales.csv')))\nopen('total.txt', 'w').write(str(total))";
  const read = { language: "javascript", code: "console.log(require('fs').readFileSync('total.txt', 'utf8'))" };
  const { running, results } = await assistant({ tools: ["run_code"] }, [
    call("run_code", { code }),
    call("run_code", read),
    "42",
  ]);
  const files = [{ name: "sales.csv", mediaType: "text/csv", bytes: Buffer.from("item,n\na,40\nb,2\n") }];
  expect((await running.ask({ text: "Add them up", files })).files).toMatchObject([{ name: "total.txt", size: 2 }]);
  expect(results()[1]).toBe("Exit code 0.\n42\n");
});

test("a handoff ends the loop with the peer's answer, and the instruction stays behind", async () => {
  const server = await modelServer(() => call("handoff_to_billing", { reason: "a refund" }));
  const running = await team(
    {
      desk: { role: "assistant", instruction: "Private rules", tools: ["handoff"], calls: ["billing", "repairs"] },
      billing: async ({ input, attached }) => `billing got ${JSON.stringify([input, attached])}`,
      repairs: async () => "repairs",
    },
    { model: server.model },
  );
  const { text, agents } = await running.ask("Refund me");
  expect(text).toMatch(/^billing got .*Refund me/);
  expect(text).not.toContain("Private rules");
  expect(agents).toEqual(["desk", "billing"]);
  expect(server.requests.map(({ tools }) => tools.length)).toEqual([2]);
});
