import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import * as sdk from "@a2a-js/sdk";
import { GrpcTransportFactory } from "@a2a-js/sdk/client/grpc";
import { Agent, fetch as fetchWith } from "undici";
import { expect, onTestFinished, test } from "vitest";
import { certificate } from "../support/certificates.ts";
import { running } from "../support/cli.ts";
import { folder, freePorts, rpc, userMessage } from "../support/teams.ts";
import { missing } from "../support/tools.ts";
import { as, isAlive, live } from "./live.ts";

/** `hold NAME` stays in a step until the file NAME is there, and then takes a second step. */
const AGENT = `import { appendFileSync, existsSync } from "node:fs";
export default async (task) => {
  const [verb, ...rest] = task.input.text.split(" ");
  if (verb === "via") return (await task.call(rest[0], rest.slice(1).join(" "))).text;
  if (verb === "ask") await task.ask("Which?");
  if (verb !== "hold") return String(process.pid);
  await task.step("hold", async () => {
    appendFileSync(rest[0] + ".begun", "x");
    while (!existsSync(rest[0])) await new Promise((go) => setTimeout(go, 20));
    return null;
  });
  return task.step("send", async () => String(process.pid));
};`;

const begun = (dir: string, name: string) => expect.poll(() => existsSync(join(dir, `${name}.begun`))).toBe(true);

/** All that a stream sends, once it has ended in whatever way. */
async function stream(url: string, text: string, token: string): Promise<string> {
  const params = { message: userMessage(text) };
  const { body } = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", "a2a-version": "1.0", ...as(token) },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "SendStreamingMessage", params }),
  });
  const sent: Uint8Array[] = [];
  await body!.pipeTo(new WritableStream({ write: (chunk) => void sent.push(chunk) })).catch(() => {});
  return String(Buffer.concat(sent));
}

test("a withdrawn token stops at once everywhere, and every other stream goes on", async () => {
  const clients = { alice: { token: ["${NEW}", "old"] }, bob: { token: "bob" } };
  const files = { "agent.mjs": AGENT, ".env": "NEW=new\n" };
  const team = await live({ desk: { run: "./agent.mjs", replicas: 2 } }, { clients, drain: "10m" }, files);
  const page = `http://127.0.0.1:${team.port}`;
  const leaked = [stream(team.url, "hold a", "old"), stream(`${page}/a2a`, "hold b", "old")];
  const kept = [stream(team.url, "hold c", "new"), stream(`${page}/a2a`, "hold d", "bob")];
  for (const name of "abcd") await begun(team.dir, name);
  expect((await rpc(team.url, "ListTasks", {}, as("new"))).result.totalSize).toBe(3);
  expect((await fetch(`${page}/operator/reload`, { method: "POST", headers: as("new") })).status).toBe(401);

  // The streams are on processes that are already leaving when the token goes.
  expect((await team.run("reload", "--all")).stderr).toBe("Reloaded desk.\n");
  team.settings.clients.alice.token = "${NEW}";
  team.save();
  const [status, check] = await Promise.all([team.run("status", "--json"), team.run("check")]);
  expect(status.json).toMatchObject([{ health: "up", differs: ["clients"] }]);
  expect(status.stderr).toContain("differs from its files: desk (clients). Run `a2a-team reload`.");
  expect(check.stdout).toContain("is valid, and is not what the team is running.");
  expect((await team.run("reload")).stderr).toBe("Reloaded desk (clients).\n");

  for (const sent of await Promise.all(leaked)) expect(sent).not.toContain("COMPLETED");
  expect(await team.ask("hi", "old")).toContain('"status":401');
  expect((await fetch(`${page}/api/outline`, { headers: as("old") })).status).toBe(401);
  const pids = new Set(await Promise.all([1, 2, 3, 4, 5, 6].map(() => team.ask("hi", "new"))));
  for (const name of "abcd") team.write(name, "");
  for (const sent of await Promise.all(kept)) {
    const [, pid = ""] = /"text":"(\d+)".*COMPLETED/s.exec(sent) ?? [];
    expect([pid.length > 0, pids.has(pid)]).toEqual([true, false]);
    await expect.poll(() => isAlive(Number(pid))).toBe(false);
  }
});

test("agents come, move and go under running tasks, and a start that fails changes nothing", async () => {
  const agents = { desk: { run: "./agent.mjs", calls: ["back"] }, back: { run: "./agent.mjs", expose: true } };
  const files = { "agent.mjs": AGENT, "dies.mjs": "process.exit(1);", "policy.yaml": "default: allow\n" };
  const team = await live(agents, { policy: "./policy.yaml" }, files);
  const outline = async () => ((await (await fetch(`http://127.0.0.1:${team.port}/api/outline`)).json()) as any).agents;
  const before = await team.ask("hi");
  async function refused(cause: RegExp): Promise<void> {
    team.save();
    const { code, stderr } = await team.run("reload");
    expect([code === 0, stderr, await team.ask("hi")]).toEqual([false, expect.stringMatching(cause), before]);
  }

  // A new agent in the middle takes the port of the next, whose task is in flight.
  const moving = team.ask("via back hold a");
  await begun(team.dir, "a");
  const { back } = team.agents;
  delete team.agents.back;
  Object.assign(team.agents, { middle: { run: "./dies.mjs" }, back });
  await refused(/middle's process ended while it was starting/);
  await expect(fetch(`http://127.0.0.1:${team.port + 3}/health`)).rejects.toThrow();
  team.agents.middle.run = "./agent.mjs";
  const squatter = createServer().listen(team.port + 3, "127.0.0.1");
  onTestFinished(() => void squatter.close());
  await refused(/back cannot listen.*in use/);
  squatter.close();
  team.settings.name = "other";
  await refused(/`name` cannot change while the team runs/);
  expect(await outline()).toHaveLength(2);
  delete team.settings.name;
  team.save();
  expect((await team.run("reload")).stderr).toMatch(
    /back has moved from .* to .*\nReloaded desk .*middle \(added\), back/,
  );
  expect(await outline()).toHaveLength(3);
  team.write("a", "");
  expect(await moving).toMatch(/^\d+$/);
  expect(readFileSync(join(team.dir, "a.begun"), "utf8")).toBe("x");

  // A process that restarts loads the edited code, so the team differs from its files when the edit is undone.
  const crashed = await team.ask("hi");
  team.write("agent.mjs", 'export default () => "edited";');
  process.kill(Number(crashed), "SIGKILL");
  await expect.poll(() => team.ask("hi").catch(String)).toBe("edited");
  team.write("agent.mjs", AGENT);
  expect((await team.run("reload")).stderr).toBe("Reloaded desk (code).\n");

  // A new rule holds for the next step of a task that an old process is running.
  const ruled = team.ask("hold b");
  await begun(team.dir, "b");
  team.write("policy.yaml", "default: allow\nrules: [{ agent: desk, action: send, then: deny }]\n");
  expect((await team.run("reload")).stderr).toBe("Reloaded desk (policy).\n");
  team.write("b", "");
  expect(await ruled).toContain("policy_denied");

  const backUrl = `http://127.0.0.1:${team.port + 3}`;
  const last = team.ask("via back hold c");
  await begun(team.dir, "c");
  await rpc(backUrl, "SendMessage", { message: userMessage("ask") });
  delete team.agents.back;
  team.agents.desk.calls = [];
  team.save();
  expect((await team.run("reload")).stderr).toMatch(/back is removed with 1 waiting task/);
  team.write("c", "");
  const pid = Number(await last);
  expect(pid).toBeGreaterThan(0);
  await expect.poll(() => isAlive(pid)).toBe(false);
  await expect.poll(() => fetch(`${backUrl}/health`).catch(() => "closed")).toBe("closed");
});

test("until a reload, commands go to the running agents, and start no code that those have not taken up", async () => {
  const run = "./agent.mjs";
  const team = await live({ desk: { run, calls: ["back"] }, back: { run } }, {}, { "agent.mjs": AGENT });
  const pid = await team.ask("hi");
  team.agents.extra = { run, expose: true };
  team.settings.port += 5;
  team.save();
  const [status, asked, extra] = await Promise.all([
    team.run("status", "--json"),
    team.run("ask", "hi", "--json"),
    team.run("ask", "hi", "--to", "extra", "--json"),
  ]);
  expect(status.json.map(({ health }: any) => health)).toEqual(["up", "up", "down"]);
  expect(status.stderr).toContain("`port` cannot change while the team runs. Run `a2a-team down`");
  expect([asked.json.text, extra.json.error.code]).toEqual([pid, "unavailable"]);
});

test("`down` waits for a step in flight, begins no other, and the next start repeats nothing", async () => {
  const agents = { desk: { run: "./agent.mjs", calls: ["back"] }, back: { run: "./agent.mjs" } };
  const team = await live(agents, { drain: "5s" }, { "agent.mjs": AGENT });
  const [quick, slow] = [team.ask("via back hold a"), team.ask("hold b").catch(() => "cut")];
  for (const name of "ab") await begun(team.dir, name);
  const downs = [team.run("down"), team.run("down")];
  await expect.poll(async () => (await fetch(`${team.url}/health`)).status).toBe(503);
  const secondHalf = Date.now() + 2700;
  team.write("a", "");
  expect(await quick).toMatch(/^\d+$/);
  await expect.poll(() => Date.now() > secondHalf).toBe(true);
  team.write("b", "");
  for (const { stderr } of await Promise.all(downs)) expect(stderr).toMatch(/is down|is not up/);
  expect(await slow).toBe("cut");
  expect((await team.run("reload", "--json")).json.error.code).toBe("not_up");

  const [{ run }] = (await team.run("runs", "--json", "--search", "hold b")).json;
  await running(team.dir, ["up"]);
  await expect
    .poll(async () => (await rpc(team.url, "GetTask", { id: run })).result.status.state)
    .toBe("TASK_STATE_COMPLETED");
  expect(readFileSync(join(team.dir, "b.begun"), "utf8")).toBe("x");
});

test.skipIf(missing("openssl"))("`up --watch` takes up a certificate and code, over TLS and gRPC", async () => {
  const made = folder();
  const authority = certificate(made, "ca").cert;
  const [first, second] = ["first", "second"].map((name) => certificate(made, name, { by: "ca" }));
  const grpc_port = await freePorts(1);
  const tls = { cert: "cert.pem", key: "key.pem", ca: "ca.pem" };
  const agents = { desk: { run: "./agent.mjs", tls }, back: { run: "./agent.mjs", expose: true, grpc_port } };
  const files = { "agent.mjs": AGENT, "cert.pem": first!.cert, "key.pem": first!.key, "ca.pem": authority };
  const team = await live(
    agents,
    { clients: { alice: { token: "${A}" }, bob: { token: "bob" } } },
    { ...files, ".env": "A=a" },
    ["--watch"],
  );
  const names: string[] = [];
  const checkServerIdentity = (_: string, { subject }: any) => void names.push(subject.CN);
  const dispatcher = new Agent({ connect: { ca: authority, checkServerIdentity, maxCachedSessions: 0 } });
  onTestFinished(() => dispatcher.destroy());
  const health = async (port: number) => (await fetchWith(`https://127.0.0.1:${port}/health`, { dispatcher })).text();
  const grpc = await new GrpcTransportFactory().create(`127.0.0.1:${grpc_port}`, sdk.AgentCard.fromJSON({}));
  async function send(text: string, token: string): Promise<string> {
    const request = sdk.SendMessageRequest.fromJSON({ message: userMessage(text) });
    const task: any = sdk.Task.toJSON((await grpc.sendMessage(request, { serviceParameters: as(token) })) as sdk.Task);
    return task.artifacts[0].parts[0].text;
  }
  await health(team.port + 1);
  const before = await send("hi", "bob");
  const [kept, leaked] = [send("hold a", "bob"), send("hold b", "a").catch(String)];
  for (const name of "ab") await begun(team.dir, name);

  team.write(".env", "A");
  await expect.poll(() => team.up.output.stderr).toMatch(/\.env:1: Expected NAME=value[\s\S]*runs on as it was/);
  team.write("cert.pem", second!.cert);
  team.write("key.pem", second!.key);
  team.write(".env", "A=b");
  await expect.poll(async () => [await health(team.port + 1), names.at(-1)][1]).toBe("second");
  expect(await leaked).toMatch(/credentials/);
  await expect.poll(() => team.up.output.stderr).toContain("Reloaded desk (clients, code), back (clients).");
  await health(team.port);
  expect(names.at(-1)).toBe("second");
  expect(await send("hi", "b")).not.toBe(before);
  team.write("a", "");
  expect(await kept).toBe(before);
  expect((await team.run("reload")).stderr).toBe("Nothing has changed.\n");
});

test("a token is replaced though `.env` was copied into the environment, and one that cannot be is named", async () => {
  const clients = { kim: { token: "${KIM}" }, lee: { token: "${LEE}" } };
  const files = { "agent.mjs": AGENT, ".env": "KIM=leaked\nLEE=sample\n" };
  const team = await live({ desk: { run: "./agent.mjs" } }, { clients }, files, [], { KIM: "leaked", LEE: "real" });
  team.write(".env", "KIM=fresh\nLEE=edited\n");
  const { changes, warnings } = (await team.run("reload", "--json")).json;
  expect(changes).toEqual([{ agent: "desk", parts: ["clients"] }]);
  expect(warnings).toEqual([expect.stringMatching(/^LEE has changed in \.env/)]);
  expect((await team.run("status")).stderr).toContain(warnings[0]);
  const answers = await Promise.all(["leaked", "fresh", "real", "edited"].map((token) => team.ask("hi", token)));
  expect(answers.map((answer) => answer.includes('"status":401'))).toEqual([true, false, false, true]);
});
