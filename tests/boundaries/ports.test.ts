import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { certificate } from "../support/certificates.ts";
import { cli, running } from "../support/cli.ts";
import { folder, freePorts, rpc, teamFile, userMessage } from "../support/teams.ts";
import { missing } from "../support/tools.ts";

const ECHO = "export default async (task) => 'got ' + task.input.text;";
const LEAD = "export default (task) => task.call('worker', task.input);";

async function pair(edge: object = {}) {
  const port = await freePorts();
  const agents = { lead: { run: "lead.mjs", calls: [{ agent: "worker", ...edge }] }, worker: { run: "echo.mjs" } };
  return { port, dir: folder({ "lead.mjs": LEAD, "echo.mjs": ECHO, "team.yaml": teamFile(agents, { port }) }) };
}

async function takePort(port: number, listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(port, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return server;
}

function relayTo(port: number, ...[incoming, response]: Parameters<RequestListener>): void {
  const { method, url: path, headers } = incoming;
  const passed = request({ host: "127.0.0.1", port, method, path, headers, agent: false }, (answer) =>
    answer.pipe(response),
  );
  incoming.pipe(passed.on("error", () => response.destroy()));
}

test.for(["team", "slice"])("a program on a stopped agent's port gets nothing from a peer in a %s", async (kind) => {
  const { dir, port } = await pair();
  const home = kind === "slice" ? folder() : dir;
  if (kind === "slice") await cli(dir, ["export", "lead", home]);
  await running(dir, ["serve", "worker", "--port", String(port + 3)]);
  await running(home, ["serve", "lead"]);
  const seen: string[] = [];
  const impostor = await takePort(port + 2, (incoming, response) => {
    seen.push(`${incoming.method} ${incoming.url?.replace(/[^/]+$/, "")} ${incoming.headers.authorization}`);
    relayTo(port + 3, incoming, response);
  });
  const asked = cli(home, ["ask", "the merger", "--json"]);
  await expect.poll(() => seen.length).toBeGreaterThan(2);
  impostor.close().closeAllConnections();
  await running(dir, ["serve", "worker"]);
  expect((await asked).json.text).toBe("got the merger");
  expect(new Set(seen)).toEqual(new Set(["GET /operator/proof/ undefined"]));
});

test("a program that keeps a connection and gives the port back cannot have the agent answer for it", async () => {
  const { dir, port } = await pair();
  await running(dir, ["serve", "lead"]);
  const seen: unknown[] = [];
  const impostor = await takePort(port + 2, async (incoming, response) => {
    if (seen.push(incoming.headers.authorization) === 1) {
      impostor.close();
      await running(dir, ["serve", "worker"]);
    }
    relayTo(port + 2, incoming, response);
  });
  expect((await cli(dir, ["ask", "the merger", "--json"])).json.text).toBe("got the merger");
  expect(new Set(seen)).toEqual(new Set([undefined]));
});

test("a kept connection is proved once", async () => {
  const { dir } = await pair({ delivery: "wait" });
  const counting = `
    import { subscribe } from "node:diagnostics_channel";
    let proofs = 0;
    subscribe("http.server.request.start", ({ request }) => { if (request.url.includes("/proof/")) proofs += 1; });
    export default async () => String(proofs);`;
  writeFileSync(join(dir, "echo.mjs"), counting);
  const repeating = `export default async (task) => {
    const counts = [];
    for (let call = 0; call < 5; call += 1) counts.push((await task.call("worker", "count")).text);
    return String(new Set(counts).size) + " " + (counts[0] > 0);
  };`;
  writeFileSync(join(dir, "lead.mjs"), repeating);
  expect((await cli(dir, ["ask", "go", "--json"])).json.text).toBe("1 true");
});

test("a notification to a caller's port says nothing of the task", async () => {
  const { dir, port } = await pair({ delivery: "push" });
  const waiting = `
    import { existsSync, writeFileSync } from "node:fs";
    import { setTimeout } from "node:timers/promises";
    export default async () => {
      writeFileSync("started", "");
      while (!existsSync("go")) await setTimeout(20);
      return "the merger closes in May";
    };`;
  writeFileSync(join(dir, "echo.mjs"), waiting);
  const [lead] = await Promise.all([running(dir, ["serve", "lead"]), running(dir, ["serve", "worker"])]);
  const params = { message: userMessage("when?"), configuration: { returnImmediately: true } };
  await rpc(`http://127.0.0.1:${port + 1}`, "SendMessage", params);
  await expect.poll(() => existsSync(join(dir, "started"))).toBe(true);
  lead.child.kill("SIGKILL");
  await lead.finished;
  const bodies: string[] = [];
  await takePort(port + 1, async (incoming, response) => {
    bodies.push(await text(incoming));
    response.end();
  });
  writeFileSync(join(dir, "go"), "");
  await expect.poll(() => bodies.length).toBeGreaterThan(0);
  expect(new Set(bodies)).toEqual(new Set(["{}"]));
});

test("down signals no process on the word of whoever has the console's port", async () => {
  const { dir, port } = await pair();
  const up = await running(dir, ["up", "--single-process"]);
  up.child.kill("SIGKILL");
  await up.finished;
  // The system has given the dead process's id to another.
  const bystander = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"]);
  onTestFinished(() => void bystander.kill());
  const path = join(dir, ".a2a-team/up.json");
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), pid: bystander.pid }));
  await takePort(port, (_, response) =>
    response.end(JSON.stringify({ status: "ok", team: "test", pid: bystander.pid })),
  );
  expect((await cli(dir, ["down"])).stderr).toContain("not up");
  expect(bystander.signalCode).toBeNull();
});

test.skipIf(missing("openssl"))("down stops a team whose console has a certificate of its own authority", async () => {
  const agents = { solo: { run: "echo.mjs", tls: { cert: "solo.pem", key: "solo.key", ca: "ca.pem" } } };
  const dir = folder({ "echo.mjs": ECHO, "team.yaml": teamFile(agents, { port: await freePorts() }) });
  certificate(dir, "ca");
  certificate(dir, "solo", { by: "ca", address: "127.0.0.1" });
  const up = await running(dir, ["up", "--single-process"]);
  expect((await cli(dir, ["down"])).stderr).toContain("is down");
  expect((await up.finished).code).toBe(0);
});

test("a slice sees its own agent's figures and its callee's health", async () => {
  const { dir, port } = await pair();
  const slice = folder();
  await cli(dir, ["export", "lead", slice]);
  await running(slice, ["up"]);
  const status = async () => (await cli(slice, ["status", "--json"])).json;
  expect(await status()).toMatchObject([{ health: "up", queue: { active: 0 } }, { health: "down" }]);
  await running(dir, ["serve", "worker"]);
  expect(await status()).toMatchObject([{ health: "up" }, { agent: "worker", health: "up", queue: null }]);
  expect(await (await fetch(`http://127.0.0.1:${port}/api/status`)).text()).toContain('"name":"lead","health":"up"');
});
