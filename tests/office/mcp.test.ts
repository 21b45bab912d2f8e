import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { cli, running } from "../support/cli.ts";
import { localServer } from "../support/local-server.ts";
import { type Answer, modelServer } from "../support/model-server.ts";
import { folder, freePorts, team, teamFile } from "../support/teams.ts";
import { missing } from "../support/tools.ts";

const SLOW = fileURLToPath(new URL("slow-server.mjs", import.meta.url));
const call = (name: string) => ({ toolCalls: [{ name, input: {} }] });
const said = (text: string) => ({ content: [{ type: "text", text }] });
const toolResults = ({ messages }: any): string[] =>
  messages.flatMap(({ role, content }: any) => (role === "tool" ? content : []));

/** An assistant whose model calls the tool that the request names, and answers with the result. */
async function assistant(server: object, beforeCall = () => {}) {
  const { model } = await modelServer((request): Answer => {
    const [result] = toolResults(request);
    if (result === undefined) beforeCall();
    return result ?? call((request as any).messages.at(-1).content);
  });
  return team({ clerk: { role: "assistant", mcp: { server } } }, { model });
}

/** A Streamable HTTP server with sessions, which unlike the SDK's does not check its own results. */
async function httpServer(results: Record<string, () => object | Promise<object>>) {
  const sessions = new Set<string | null>();
  const ran: string[] = [];
  const outputSchema = { type: "object", properties: { total: { type: "number" } }, required: ["total"] };
  const tools = Object.keys(results).map((name) => ({ name, inputSchema: { type: "object" }, outputSchema }));
  const url = await localServer(async (request) => {
    if (request.method !== "POST") return new Response(null, { status: 405 });
    const { id, method, params }: any = await request.json();
    const answer = (result: object, headers = {}) => Response.json({ jsonrpc: "2.0", id, result }, { headers });
    if (method === "initialize") {
      const session = crypto.randomUUID();
      sessions.add(session);
      const facts = { capabilities: { tools: {} }, serverInfo: { name: "sales", version: "1" } };
      return answer({ protocolVersion: "2025-11-25", ...facts }, { "mcp-session-id": session });
    }
    const session = request.headers.get("mcp-session-id");
    if (!sessions.has(session)) return new Response(null, { status: session ? 404 : 400 });
    if (id === undefined) return new Response(null, { status: 202 });
    if (method === "tools/list") return answer({ tools });
    ran.push(params.name);
    const result = await results[params.name]!();
    return result instanceof Response ? result : answer(result);
  });
  return { url, sessions, ran };
}

const sales = () => ({ ...said("Sales are up."), structuredContent: { total: 42 } });

test("the model gets a summary and its figures, and figures that the text repeats only once", async () => {
  const { url } = await httpServer({ sales, twice: () => ({ ...sales(), ...said('{ "total": 42 }') }) });
  const { ask } = await assistant({ url });
  expect((await ask("sales")).text).toBe('Sales are up.\n{"total":42}');
  expect((await ask("twice")).text).toBe('{ "total": 42 }');
});

test("a result that misses its schema reaches the model, which is told that the tool ran", async () => {
  const wrong = () => ({ ...said("Paid."), structuredContent: { total: "many" } });
  const { url } = await httpServer({ wrong, bare: () => said("Paid.") });
  const { ask } = await assistant({ url });
  for (const tool of ["wrong", "bare"]) expect((await ask(tool)).text).toMatch(/^Paid\.\n.*The tool ran/s);
});

test("a call on an expired session is sent again on a new one, and runs once", async () => {
  const { url, sessions, ran } = await httpServer({ sales });
  const { ask } = await assistant({ url }, () => sessions.clear());
  expect(await ask("sales")).toMatchObject({ text: expect.stringContaining("Sales are up."), warnings: [] });
  expect(ran).toEqual(["sales"]);
});

test("a call that fails otherwise is in doubt and not repeated, and another task's call goes on", async () => {
  let release = (): void => {};
  const { url, ran } = await httpServer({
    broken: () => new Response(null, { status: 502 }),
    huge: () => said("x".repeat(11 * 1024 * 1024)),
    held: () => new Promise((resolve) => (release = () => resolve(sales()))),
  });
  const { ask } = await assistant({ url });
  const held = ask("held");
  await expect.poll(() => ran).toEqual(["held"]);
  expect((await ask("broken")).text).toContain("may have taken effect");
  expect((await ask("huge")).text).toContain("larger than 10 MiB");
  release();
  expect((await held).text).toContain("Sales are up.");
  expect(ran).toEqual(["held", "broken", "huge"]);
});

test("progress keeps a call alive past its timeout, while a silent call and a huge reply fail alone", async () => {
  const { ask } = await assistant({ command: process.execPath, args: [SLOW], timeout: "2s" });
  const results = await Promise.all(["work", "huge", "silent"].map(async (tool) => (await ask(tool)).text));
  expect(results).toEqual([
    "worked",
    expect.stringContaining("larger than 10 MiB"),
    expect.stringContaining("timed out"),
  ]);
});

const noPs = missing("ps", spawnSync("ps").status === 0);

test.skipIf(noPs).for(["check", "down", "SIGKILL"])("a server behind `npm run` is gone after %s", async (ending) => {
  const { model } = await modelServer(() => "Hello.");
  const mcp = { slow: { command: "npm", args: ["run", "serve"], env: { npm_config_update_notifier: "false" } } };
  const dir = folder({
    "package.json": JSON.stringify({ scripts: { serve: `node "${SLOW}" --stubborn; true` } }),
    "team.yaml": teamFile({ clerk: { role: "assistant", mcp } }, { model, port: await freePorts() }),
  });
  // Where nothing reaps orphans, an ended one stays listed with the state Z.
  const isRunning = () => {
    const pids = readFileSync(join(dir, "pids"), "utf8").trim().split("\n").join();
    return /^\s*[^Z\s]/m.test(spawnSync("ps", ["-o", "stat=", "-p", pids], { encoding: "utf8" }).stdout);
  };
  if (ending === "check") expect((await cli(dir, ["check"])).stdout).toContain("huge");
  else {
    const up = await running(dir, ending === "down" ? ["up"] : ["serve", "clerk"]);
    await cli(dir, ["ask", "hi"]);
    expect(isRunning()).toBe(true);
    if (ending === "down") await cli(dir, ["down"]);
    else up.child.kill("SIGKILL");
  }
  await expect.poll(isRunning).toBe(false);
});
