import { spawnSync } from "node:child_process";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, test } from "vitest";
import { noPostgres, servers, uniqueName } from "../scale/backends.ts";
import { CLI, running } from "../support/cli.ts";
import { freePorts } from "../support/teams.ts";
import { connected, type Era, mcpClient, textOf } from "./clients.ts";
import { ALICE, LEAVE, office, openOffice, start, states } from "./office.ts";

const ERAS: Era[] = ["auto", "legacy"];
const backends = servers();

const ask = (text: string, rest: object = {}) => ({ name: "ask", arguments: { text, ...rest } });

function person(message: string): any {
  if (message.includes("Which city?")) return { action: "accept", content: { answer: "Busan" } };
  return message.includes("dismissed")
    ? { action: "cancel" }
    : { action: "accept", content: { approve: !message.includes("second") } };
}

describe.each(ERAS)("a client in %s mode", (era) => {
  test("has tools, structured results, files and progress", async () => {
    const { url, confirm, team } = await openOffice();
    const client = await connected(mcpClient(era), url, ALICE);
    expect(client.getNegotiatedProtocolVersion()).toBe(era === "auto" ? "2026-07-28" : "2025-11-25");
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["ask", "add_prices"]);
    const add = (prices: unknown) => client.callTool({ name: "add_prices", arguments: { prices } });
    expect((await add([1, 2])).structuredContent).toEqual({ total: 3 });
    expect(await add("none")).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining("skill_input_invalid") }],
    });
    await expect(client.callTool({ name: "other" })).rejects.toMatchObject({ code: -32602 });
    expect((await client.callTool(ask(LEAVE))).structuredContent).toMatchObject({
      basis: "documents",
      sources: [{ file: "leave.md" }],
    });

    const files = [
      { name: "a.png", base64: "AAEC" },
      { name: "메모.md", text: "안녕" },
      { name: "c.zip", base64: "AwQF" },
    ];
    expect((await client.callTool(ask("copy", { files }))).content.slice(1, 4)).toMatchObject([
      { type: "image", data: "AAEC", mimeType: "image/png" },
      { type: "resource", resource: { text: "안녕" } },
      { type: "resource", resource: { blob: "AwQF" } },
    ]);

    const onprogress = ({ message }: any) => void (message === "Waiting for the bank" && confirm("a"));
    expect(textOf(await client.callTool(ask("pay a"), { onprogress }))).toContain("Paid. Confirmed.");
    const waits: any = (await client.callTool(ask("later"))).structuredContent;
    await team.emit("shipped", { box: 3 });
    expect(textOf(await client.callTool(ask("", { continue: waits.continue })))).toContain("Shipped 3.");
  });

  test.skipIf(noPostgres)("is asked through forms and can cancel, whichever replica gets each request", async () => {
    const files = office({ name: uniqueName(), store: backends.postgres.url });
    const urls = [(await start(files)).url(), (await start(files)).url()];
    let requests = 0;
    const inTurn: typeof fetch = (_address, init) => fetch(`${urls[requests++ % 2]}/mcp`, init);
    const client = await connected(mcpClient(era, person), urls[0]!, ALICE, inTurn);
    const say = async (text: string) => textOf(await client.callTool(ask(text)));
    expect(await say("weather")).toContain("Sunny in Busan.");
    expect(await say("twice")).toContain("true false");
    expect(await say("refund dismissed")).toContain("Not refunded.");
    const leave = new AbortController();
    await expect(
      client.callTool(ask("pay a"), { signal: leave.signal, onprogress: () => leave.abort() }),
    ).rejects.toThrow();
    await expect.poll(() => states(urls[0]!)).toContain("canceled");
    files.confirm("a");
    expect(await say("pay a")).toContain("Confirmed.");
  });
});

test("a request that breaks the protocol is refused as the specification says", async () => {
  const { url } = await openOffice();
  const send = async (body: unknown, headers: object = {}) => {
    const init = {
      method: "POST",
      body: JSON.stringify(body),
      headers: { authorization: `Bearer ${ALICE}`, ...headers },
    };
    const response = await fetch(`${url}/mcp`, init);
    const { error, result }: any = await response.json();
    return [response.status, error?.code ?? result.protocolVersion];
  };
  const modern = (method: string, version = "2026-07-28", capabilities: unknown = {}) => {
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": version,
      "io.modelcontextprotocol/clientCapabilities": capabilities,
    };
    return [
      { jsonrpc: "2.0", id: 1, method, params: { _meta } },
      { "mcp-protocol-version": version, "mcp-method": method },
    ] as const;
  };
  expect(await send(modern("tools/list")[0], modern("tools/call")[1])).toEqual([400, -32020]);
  expect(await send(...modern("tools/list", "2099-01-01"))).toEqual([400, -32022]);
  expect(await send(...modern("tools/list", undefined, null))).toEqual([400, -32602]);
  expect(await send(...modern("prompts/list"))).toEqual([404, -32601]);
  expect(await send({ jsonrpc: "2.0", id: 1, method: "prompts/list" })).toEqual([200, -32601]);
  expect(await send([])).toEqual([400, -32600]);
  for (const protocolVersion of ["2024-11-05", "2025-03-26", "2025-06-18"]) {
    expect(await send({ jsonrpc: "2.0", id: 1, method: "initialize", params: { protocolVersion } })).toEqual([
      200,
      protocolVersion,
    ]);
  }
  expect((await fetch(`${url}/mcp`, { headers: { authorization: `Bearer ${ALICE}` } })).status).toBe(405);
});

test("an agent that stops does not take its closed connections for cancellations", async () => {
  const files = office();
  const first = await start(files, files.dir);
  const client = await connected(mcpClient("auto"), first.url(), ALICE);
  await new Promise((onprogress) => client.callTool(ask("pay a"), { onprogress }).catch(() => {}));
  await first.stop();
  files.confirm("a");
  const url = (await start(files, files.dir)).url();
  await expect.poll(() => states(url)).toEqual(["completed"]);
});

test("`a2a-team mcp` writes only the protocol, and goes on when the team goes down", async () => {
  const port = await freePorts(4);
  const { dir, paid, confirm } = office({ port }, { calls: [] });
  const server = await running(dir, ["serve", "desk"]);
  const lines = ["not JSON", JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: ask("recall") })];
  const piped = spawnSync(process.execPath, [CLI, "mcp"], { cwd: dir, input: lines.join("\n"), encoding: "utf8" });
  expect(
    piped.stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([{ error: { code: -32700 } }, { id: 1, result: { structuredContent: { text: "." } } }]);

  const clients = ERAS.map((era) => mcpClient(era, person));
  const command = { command: process.execPath, args: [CLI, "mcp"], cwd: dir, stderr: "ignore" as const };
  for (const [index, client] of clients.entries()) {
    await client.connect(new StdioClientTransport(command));
    expect(textOf(await client.callTool(ask("weather")))).toContain("Sunny in Busan.");
    const leave = new AbortController();
    await expect(
      client.callTool(ask(`pay ${index}`), { signal: leave.signal, onprogress: () => leave.abort() }),
    ).rejects.toThrow();
  }
  await expect
    .poll(() => states(`http://127.0.0.1:${port + 1}`))
    .toEqual(["canceled", "canceled", "completed", "completed", "completed"]);

  const onprogress = () => void (server.child.kill("SIGKILL") && confirm("last"));
  expect(textOf(await clients[0]!.callTool(ask("pay last"), { onprogress }))).toContain("Paid. Confirmed.");
  expect(paid()).toEqual(["0", "1", "last"]);
});
