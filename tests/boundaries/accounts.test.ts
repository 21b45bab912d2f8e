import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { AgentCard, ListTasksRequest } from "@a2a-js/sdk";
import { GrpcTransportFactory } from "@a2a-js/sdk/client/grpc";
import { expect, onTestFinished, test } from "vitest";
import { loadTeam } from "../../src/team/load.ts";
import { ask, expectState } from "../console/console.ts";
import { noBrowser, visit } from "../support/browser.ts";
import { cli, running, start } from "../support/cli.ts";
import { folder, freePorts, rpc, team, teamFile, userMessage } from "../support/teams.ts";
import { missing } from "../support/tools.ts";
import { bearer, envelope, post } from "./http.ts";

const notLinux = missing("Linux", process.platform === "linux");
const notRoot = notLinux || missing("root, to act as another account", process.geteuid?.() === 0);
const OTHER = { uid: 54_321, gid: 54_321, cwd: "/" };
/** A system that cannot say whose a connection is. */
const WITHOUT_PROC = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", "/proc", "--die-with-parent"];
const WHO = "export default async (task) => 'for ' + task.person;";

async function localTeam(agent: object = {}, settings: object = {}) {
  const port = await freePorts();
  const skills = [{ id: "who", examples: ["Who am I?"] }];
  const agents = { who: { run: "who.mjs", grpc_port: port + 2, skills, ...agent } };
  const dir = folder({ "who.mjs": WHO, "team.yaml": teamFile(agents, { port, ...settings }) });
  const { stateDir } = await loadTeam(join(dir, "team.yaml"));
  return { dir, port, stateDir, token: () => readFileSync(join(stateDir, "token"), "utf8") };
}

function asOtherAccount(script: string) {
  const child = spawn(process.execPath, ["-e", script], { ...OTHER, env: {}, stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => void child.kill());
  return child;
}

/** Another account's process that passes bytes on unchanged, so that any client can call as that account. */
async function proxyTo(port: number): Promise<number> {
  const { stdout } = asOtherAccount(`
    const net = require("node:net");
    const server = net.createServer((near) => {
      const far = net.connect(${port}, "127.0.0.1").on("error", () => near.destroy());
      near.on("error", () => far.destroy()).pipe(far).pipe(near);
    });
    server.listen(0, "127.0.0.1", () => process.stdout.write(String(server.address().port)));`);
  return Number(String((await once(stdout, "data"))[0]));
}

/** What each way in answers, given the ports of the console, the agent and its gRPC. */
async function doors([page, agent, grpc]: number[], headers: Record<string, string> = {}): Promise<number[]> {
  const get = async (port: unknown, path: string) =>
    (await fetch(`http://127.0.0.1:${port}${path}`, { headers })).status;
  const client = await new GrpcTransportFactory().create(`127.0.0.1:${grpc}`, AgentCard.fromJSON({}));
  return Promise.all([
    rpc(`http://127.0.0.1:${agent}`, "ListTasks", {}, headers).then(({ status }) => status),
    rpc(`http://127.0.0.1:${page}/a2a`, "ListTasks", {}, headers).then(({ status }) => status),
    get(agent, "/rest/tasks"),
    get(agent, "/metrics"),
    get(page, "/api/outline"),
    client.listTasks(ListTasksRequest.fromJSON({}), { serviceParameters: headers }).then(
      () => 200,
      (error) => (/Only the account that started/.test(error.message) ? 401 : Promise.reject(error)),
    ),
  ]);
}

test.skipIf(notRoot).for([{}, { anonymous: "local", clients: { alice: { token: "alice-token-0123456789" } } }])(
  "another account is refused at every door, unless it has the token: %j",
  async (settings) => {
    const { dir, port, token } = await localTeam({}, settings);
    const { output } = await running(dir, ["up"]);
    const own = [port, port + 1, port + 2];
    const proxied = await Promise.all(own.map(proxyTo));
    expect(await doors(own)).toEqual(Array(6).fill(200));
    expect(await doors(proxied)).toEqual(Array(6).fill(401));
    expect(await doors(proxied, bearer(token()))).toEqual(Array(6).fill(200));
    expect(output.stderr).not.toContain("#token=");
  },
);

test.skipIf(notRoot)("a socket that its account has closed, which shows as root's, does not get in", async () => {
  const { dir, port } = await localTeam();
  const { child } = await running(dir, ["serve", "who"]);
  const body = envelope("SendMessage", { message: userMessage("hello") });
  const request = `POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
  child.kill("SIGSTOP");
  const sender = asOtherAccount(`
    const socket = require("node:net").connect(${port + 1}, "127.0.0.1");
    socket.write(${JSON.stringify(request)}, () => socket.destroy());`);
  await once(sender, "exit");
  child.kill("SIGCONT");
  await cli(dir, ["ask", "mine"]);
  expect((await rpc(`http://127.0.0.1:${port + 1}`, "ListTasks", {})).result.totalSize).toBe(1);
});

test.skipIf(notLinux)("this account gets in over IPv4, IPv6 and mapped addresses", async () => {
  const { dir, port } = await localTeam({ host: "::" }, { anonymous: "local" });
  await running(dir, ["serve", "who"]);
  for (const hostname of ["127.0.0.1", "127.8.9.10", "::1", "::ffff:127.0.0.1"]) {
    const { text } = await post(`http://localhost:${port + 1}`, { hostname, headers: { host: "localhost" } });
    expect(text, hostname).toContain("for local");
  }
  for (const host of ["127.0.0.1", "[::1]"]) {
    const client = await new GrpcTransportFactory().create(`${host}:${port + 2}`, AgentCard.fromJSON({}));
    expect((await client.listTasks(ListTasksRequest.fromJSON({}))).totalSize).toBe(4);
  }
});

test.skipIf(notLinux)("no connection of a burst is overlooked while sockets come and go", async () => {
  const { url } = await team({ who: async () => "hello" });
  const idle = Array.from({ length: 200 }, () =>
    connect(Number(new URL(url()).port), "127.0.0.1").on("error", () => {}),
  );
  const statuses = idle.map(async (socket) => {
    const { status } = await post(url(), {}, envelope("ListTasks", {}));
    socket.destroy();
    return status;
  });
  expect(new Set(await Promise.all(statuses))).toEqual(new Set([200]));
});

async function upWithoutProc(dir: string) {
  const up = start(dir, ["up"], {}, WITHOUT_PROC);
  await expect.poll(() => up.output.stderr).toContain("console is at");
  return /console is at (\S+)/.exec(up.output.stderr)?.[1] ?? "";
}

test.skipIf(missing("bwrap"))("where the system cannot say, the token gets in, and commands use it", async () => {
  const { dir, port, token } = await localTeam();
  const command = (...args: string[]) => start(dir, args, {}, WITHOUT_PROC).finished;
  expect((await command("ask", "hi", "--json")).json.text).toBe("for local");
  expect(await command("check", "--examples")).toMatchObject({ code: 0, stdout: expect.stringContaining("Who am I?") });
  await upWithoutProc(dir);
  const url = `http://127.0.0.1:${port + 1}`;
  expect(await doors([port, port + 1, port + 2])).toEqual(Array(6).fill(401));
  expect((await post(url, { headers: bearer(token()) })).text).toContain("for local");
  expect((await command("ask", "hi", "--json")).json.text).toBe("for local");
  expect((await command("ask", "hi", "--json", "--to", url)).json.text).toBe("for local");
  const card: any = await (
    await fetch(`${url}/.well-known/agent-card.json`, { headers: { "a2a-version": "1.0" } })
  ).json();
  expect(card.securityRequirements).toEqual([{ schemes: { local: { list: [] } } }]);
});

test.skipIf(noBrowser || missing("bwrap"))("there, the address that `up` prints signs a browser in", async () => {
  const { dir, port } = await localTeam();
  const address = await upWithoutProc(dir);
  const { page: stranger } = await visit(`http://127.0.0.1:${port}`);
  await stranger.getByText("Only the account that started this team").waitFor();
  const { page } = await visit(address);
  await ask(page, "Who am I?");
  await expectState(page, "Completed");
  expect(page.url()).not.toContain("token");
  // What a tab holds is of no use to whoever takes the console's port later.
  expect((await post(`http://127.0.0.1:${port + 1}`, { headers: bearer(address.split("=")[1]!) })).status).toBe(401);
});

test("the tokens are their owner's alone", async () => {
  const { dir, stateDir } = await localTeam();
  await running(dir, ["up", "--single-process"]);
  expect(["token", "console-token"].map((name) => statSync(join(stateDir, name)).mode & 0o777)).toEqual([0o600, 0o600]);
});
