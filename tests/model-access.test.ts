// How the command's own processes reach a model: a module, a proxy, and `check`.
import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { cli } from "./support/cli.ts";
import { modelServer } from "./support/model-server.ts";
import { providerServer } from "./support/providers/server.ts";
import { folder, freePorts, team, teamFile } from "./support/teams.ts";

const helper = { role: "assistant" };

function anthropicModule(url: string): string {
  const sdk = JSON.stringify(new URL("../node_modules/@ai-sdk/anthropic/dist/index.js", import.meta.url).pathname);
  return `import { createAnthropic } from ${sdk};
    export default createAnthropic({ baseURL: "${url}/v1" })("claude-haiku-5-5");`;
}

test("a module's model answers with its options, and check sees only the variables that the agent gets", async () => {
  const { url, seen } = await providerServer("anthropic", [{ text: "From the module." }]);
  const settings = { port: await freePorts(2), model: { name: "./model.ts", options: { effort: "low" } } };
  const dir = folder({
    "model.ts": anthropicModule(url),
    "team.yaml": teamFile({ helper: { ...helper, env: ["ANTHROPIC_API_KEY"] } }, settings),
    "bare.yaml": teamFile({ helper }, settings),
  });
  const env = { ANTHROPIC_API_KEY: "a-test-key" };
  const { json } = await cli(dir, ["ask", "hi", "--json"], env);
  expect(json).toMatchObject({ text: "From the module.", models: ["./model.ts"], usage: { costUsd: null } });
  expect(seen[0]!.body.output_config).toEqual({ effort: "low" });
  const checked = await cli(dir, ["check", "-f", "bare.yaml"], env);
  expect(checked).toMatchObject({ code: 1, stdout: expect.stringMatching(/FAIL.*ANTHROPIC_API_KEY.*`env`/) });
});

test("a model of AI SDK 5 answers too", async () => {
  const events = [
    { type: "text-delta", id: "1", delta: "Old and well." },
    { type: "finish", finishReason: "stop", usage: { inputTokens: 5, outputTokens: 3, totalTokens: 8 } },
  ];
  const source = `export default { specificationVersion: "v2", provider: "own", modelId: "old",
    doStream: async () => ({ stream: ReadableStream.from(${JSON.stringify(events)}) }) };`;
  const { ask } = await team({ helper }, { model: "./model.mjs" }, { files: { "model.mjs": source } });
  expect(await ask("hi")).toMatchObject({ text: "Old and well.", usage: { inputTokens: 5, outputTokens: 3 } });
});

test("a module that is missing, or that exports a name, is an error", async () => {
  await expect(team({ helper }, { model: "./gone.ts" })).rejects.toThrow("There is no file ./gone.ts");
  const files = { "model.mjs": 'export default "openai/gpt-6-luna";' };
  const { ask } = await team({ helper }, { model: "./model.mjs" }, { files });
  expect((await ask("hi")).error?.code).toBe("model_invalid");
});

test("check calls each distinct model once, and fails on a retired name or a refused key", async () => {
  const statuses: Record<string, number> = { retired: 404, locked: 401 };
  const server = await modelServer(({ model }) => ({ text: "ok", status: statuses[model] }));
  const named = (name: string) => ({ ...server.model, name: `openai/${name}` });
  const check = async (model: unknown) =>
    cli(
      folder({
        "team.yaml": teamFile({ one: helper, two: helper }, { port: await freePorts(3), model, entry: "one" }),
      }),
      ["check"],
    );
  const passed = await check(named("good"));
  expect(passed.code, passed.stdout).toBe(0);
  expect(passed.stdout.match(/one: model: .*/g)).toEqual(["one: model: openai/good answers."]);
  expect(server.requests.map(({ max_tokens }) => max_tokens)).toEqual([16]);
  const { code, stdout } = await check([named("retired"), named("locked"), named("good"), "none"]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/FAIL.*openai\/retired refused the request/);
  expect(stdout).toMatch(/FAIL.*openai\/locked refused the model's `key`/);
});

/** A forward proxy that sends every request to `target`, and opens no tunnel. */
async function proxyTo(target: string) {
  const hosts: string[] = [];
  const proxy = createServer((incoming, outgoing) => {
    const { host, pathname } = new URL(incoming.url!);
    hosts.push(host);
    const forwarded = request(new URL(pathname, target), { method: "POST", headers: incoming.headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode!, reply.headers)),
    );
    incoming.pipe(forwarded);
  });
  proxy.on("connect", ({ url }, socket) => {
    hosts.push(url!);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close().closeAllConnections());
  return { address: `127.0.0.1:${(proxy.address() as AddressInfo).port}`, hosts };
}

test("agents' processes use the proxy, but not for loopback or a host in NO_PROXY", async () => {
  const { url, model } = await providerServer("anthropic", Array(4).fill({ text: "fine" }));
  const proxy = await proxyTo(url);
  // The stand-in's own socket, under a spelling that is not exempt as loopback.
  const behind = url.replace("127.0.0.1", "[::ffff:7f00:1]");
  const { host } = new URL(behind);
  const ask = async (listed: unknown, more = {}) => {
    const dir = folder({
      "model.mjs": anthropicModule(behind),
      "team.yaml": teamFile({ helper: { ...helper, env: ["ANTHROPIC_API_KEY"] } }, { model: listed }),
    });
    const env = { HTTP_PROXY: proxy.address, HTTPS_PROXY: `http://${proxy.address}`, ANTHROPIC_API_KEY: "a-test-key" };
    const { json } = await cli(dir, ["ask", "hi", "--json"], { ...env, ...more });
    return [json.error?.code ?? json.text, ...proxy.hosts.splice(0)];
  };
  expect(await ask({ ...model, url: behind })).toEqual(["fine", host]);
  expect(await ask("./model.mjs")).toEqual(["fine", host]);
  expect(await ask(model)).toEqual(["fine"]);
  const once = { ...model, retries: 0 };
  expect(await ask({ ...once, url: `https://${host}` })).toEqual(["model_unavailable", host]);
  expect(await ask({ ...once, url: behind }, { NO_PROXY: host })).not.toContain(host);
});
