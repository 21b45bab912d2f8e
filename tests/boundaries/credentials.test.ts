import { once } from "node:events";
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { loadTeam } from "../../src/team/load.ts";
import { cli, running } from "../support/cli.ts";
import { folder, freePorts, team, teamFile } from "../support/teams.ts";
import { missing } from "../support/tools.ts";
import { serve } from "./http.ts";

const WHO = "export default async (task) => 'for ' + task.person;";
const clients = { alice: { token: "alice-token-0123456789" }, bob: { token: "bob-token-0123456789" } };
const AS_BOB = { A2A_TEAM_TOKEN: clients.bob.token };

async function whoTeam(settings: object = {}) {
  const port = await freePorts();
  const dir = folder({ "who.mjs": WHO, "team.yaml": teamFile({ who: { run: "who.mjs" } }, { port, ...settings }) });
  return { dir, port };
}

test("A2A_TEAM_TOKEN goes to an address only if A2A_TEAM_URL names it, and --token always", async () => {
  const seen: unknown[] = [];
  const stranger = await serve(({ headers }, response) => {
    seen.push(headers.authorization);
    response.writeHead(404).end();
  });
  const { dir } = await whoTeam({ clients });
  const sent = async (env: object, ...args: string[]) => {
    await cli(dir, ["ask", "hi", "--to", `${stranger}/hr`, ...args], { ...AS_BOB, ...env });
    return [...new Set(seen.splice(0))];
  };
  expect(await sent({})).toEqual([undefined]);
  expect(await sent({ A2A_TEAM_URL: "https://agents.example.com" })).toEqual([undefined]);
  expect(await sent({ A2A_TEAM_URL: `${stranger}/h` })).toEqual([undefined]);
  expect(await sent({ A2A_TEAM_URL: stranger })).toEqual([`Bearer ${clients.bob.token}`]);
  expect(await sent({}, "--token", "given")).toEqual(["Bearer given"]);
  expect(await sent({}, "--as", "alice")).toEqual([]);
});

test("A2A_TEAM_TOKEN goes to the team file's own agent, by name or by address, and --as comes first", async () => {
  const { dir, port } = await whoTeam({ clients });
  await running(dir, ["serve", "who"]);
  const person = async (args: string[], env = {}) =>
    (await cli(dir, ["ask", "hi", "--json", ...args], { ...AS_BOB, ...env })).json.text;
  expect(await person([])).toBe("for bob");
  expect(await person(["--to", `http://localhost:${port + 1}`])).toBe("for bob");
  expect(await person(["--as", "alice"])).toBe("for alice");
  expect(await person([], { A2A_TEAM_URL: "https://agents.example.com" })).toBe("for alice");
});

test.for([{}, { clients }])("no token goes to a program that took the agent's port: %j", async (settings) => {
  const { dir, port } = await whoTeam(settings);
  await running(dir, ["serve", "who", "--port", String(port + 2)]);
  const seen: string[] = [];
  // It has the real agent answer for it, which is the best that it can do.
  const impostor = createServer((incoming, response) => {
    const { method, url: path, headers } = incoming;
    seen.push(`${method} ${headers.authorization}`);
    incoming.pipe(
      request({ host: "127.0.0.1", port: port + 2, method, path, headers }, (answer) => answer.pipe(response)),
    );
  });
  await once(impostor.listen(port + 1, "127.0.0.1"), "listening");
  onTestFinished(() => void impostor.close().closeAllConnections());
  expect((await cli(dir, ["ask", "hi", "--json"], AS_BOB)).json.state).toBe("completed");
  expect(new Set(seen)).toEqual(new Set(["GET undefined"]));
  await cli(dir, ["ask", "hi", "--to", `http://127.0.0.1:${port + 1}`], AS_BOB);
  expect(seen.join()).not.toContain("Bearer");
});

test("a key in a header follows a redirect within its origin, and to no other", async () => {
  const strayed: unknown[] = [];
  const elsewhere = await serve(({ headers }, response) => response.end(() => strayed.push(headers)));
  const arrived = new Set<unknown>();
  const url = await serve(({ url: path = "", headers }, response) => {
    const isMoved = path.startsWith("/moved");
    if (isMoved) arrived.add(headers["x-api-key"]);
    response.writeHead(307, { location: isMoved ? elsewhere : `/moved${path}` }).end();
  });
  const model = { name: "anthropic/claude-sonnet-4-5", url, key: "provider-key", retries: 0 };
  const tracing = { url, headers: { "x-api-key": "collector-key" } };
  const { ask, stop } = await team({ helper: { role: "assistant" } }, { model, tracing });
  expect((await ask("hi")).state).toBe("failed");
  await stop();
  expect([...arrived].sort()).toEqual(["collector-key", "provider-key"]);
  expect(strayed).toEqual([]);
});

test("work stays valid after A2A_TEAM_SECRET changes, by a key that was remembered or is named", async ({ skip }) => {
  skip(missing("python3") || missing("bwrap"));
  const agents = (critic = {}) => ({
    writer: { run: "writer.mjs", review: { by: ["critic"] } },
    critic: { role: "reviewer", checks: ["lint"], ...critic },
  });
  const dir = folder({
    "writer.mjs": `export default async () => ({ files: [{ name: "one.py", bytes: Buffer.from("ONE = 1\\n") }] });`,
    "team.yaml": teamFile(agents(), { port: await freePorts() }),
  });
  const [before, after] = ["a", "b"].map((letter) => ({ A2A_TEAM_SECRET: letter.repeat(32) }));
  const asked = await cli(dir, ["ask", "Write it", "--out", "out"], before);
  expect(asked.code, asked.stdout + asked.stderr).toBe(0);
  const verify = async () => (await cli(dir, ["verify", "out"], after)).code;
  expect(await verify()).toBe(0);

  writeFileSync(join(dir, "old.pub"), (await cli(dir, ["keys", "show", "critic"], before)).stdout);
  rmSync((await loadTeam(join(dir, "team.yaml"))).stateDir, { recursive: true });
  expect(await verify()).toBe(1);
  const name = (path: string) =>
    writeFileSync(join(dir, "team.yaml"), stringify(teamFile(agents({ retired_keys: [path] }))));
  name("old.pub");
  expect(await verify()).toBe(0);
  cpSync(join(dir, "old.pub"), join(dir, "out/.DS_Store"));
  name("out/.DS_Store");
  expect(await verify()).toBe(2);
});

test.for(["/agents/급여", "/health", "/rest"])("an agent is served under %s of its public_url too", async (path) => {
  const { url, ask } = await team({ who: { code: async () => "hello", public_url: `https://example.com${path}/` } });
  const { run } = await ask("hi");
  for (const base of [url(), url() + path]) {
    for (const route of ["/health", "/.well-known/agent-card.json", `/rest/tasks/${run}`, "/notifications/a/b"]) {
      expect((await fetch(base + route)).status, base + route).toBe(200);
    }
  }
  expect((await fetch(`${url()}${path}x/health`)).status).toBe(404);
});

test("a team works behind a proxy that keeps the path of public_url", async () => {
  const port = await freePorts();
  const proxy = await serve((incoming, response) => {
    const { method, url: path = "", headers } = incoming;
    const target = { host: "127.0.0.1", port: port + (path.startsWith("/team/lead") ? 1 : 2), method, path, headers };
    const passed = request(target, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    incoming.pipe(passed.on("error", () => response.destroy()));
  });
  const agents = {
    lead: { run: "lead.mjs", calls: [{ agent: "who", delivery: "push" }], public_url: `${proxy}/team/lead` },
    who: { run: "who.mjs", public_url: `${proxy}/team/who` },
  };
  const dir = folder({
    "lead.mjs": "export default (task) => task.call('who', 'hi');",
    "who.mjs": WHO,
    "team.yaml": teamFile(agents, { port, clients, allow_private: ["127.0.0.1"] }),
  });
  await running(dir, ["up"]);
  const env = { ...AS_BOB, A2A_TEAM_URL: `${proxy}/team` };
  expect((await cli(folder(), ["ask", "hi", "--json", "--to", `${proxy}/team/lead`], env)).json.text).toBe("for bob");
  expect((await cli(dir, ["status", "--json"])).json.map(({ health }: any) => health)).toEqual(["up", "up"]);
});
