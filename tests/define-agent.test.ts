import { spawnSync } from "node:child_process";
import { readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import * as z from "zod";
import { type Agent, defineAgent } from "../src/index.ts";
import { up } from "./console/console.ts";
import { cli } from "./support/cli.ts";
import { folder, rpc, team, teamFile, userMessage } from "./support/teams.ts";

const doubler = defineAgent({
  description: "Doubles a number",
  options: z.object({ factor: z.number().default(2) }),
  input: z.object({ n: z.number().refine((n) => n !== 13, "is unlucky"), unit: z.string().default("kg") }),
  output: z.object({ result: z.number().positive(), unit: z.string() }),
  run: async ({ input: { data } }, { factor }) => ({ data: { result: data.n * factor, unit: data.unit } }),
});

test("options and input are parsed, output is checked, and the card has the schemas", async () => {
  const { ask, url } = await team({ solo: { code: doubler, with: { factor: 3 } } });
  expect((await ask({ text: "", data: { n: 2 } })).data).toEqual({ result: 6, unit: "kg" });
  expect((await ask({ text: "", data: { n: -1 } })).error?.code).toBe("skill_output_invalid");
  const card: any = await (await fetch(`${url()}/.well-known/agent-card.json`)).json();
  expect(card.description).toBe("Doubles a number");
  expect(card.capabilities.extensions[0].params.skills.solo.input.required).toEqual(["n"]);
});

test.for([
  [{ n: "two" }, "data/n"],
  [{ n: 13 }, "is unlucky"],
  [undefined, "there is no data"],
] as const)("the input %j is refused before a task is made", async ([data, cause]) => {
  const { ask, url } = await team({ solo: { code: doubler } });
  await expect(ask({ text: "go", data })).rejects.toThrow(cause);
  expect((await rpc(url(), "ListTasks", {})).result.totalSize).toBe(0);
});

test("a caller sees the agent's own description, and `output` checks its reply", async () => {
  const code: Agent = async (task) => {
    const { data } = await task.call(
      "math",
      { text: "", data: { n: 4 } },
      { output: z.object({ result: z.number() }) },
    );
    const wrong = await task
      .call("math", { text: "", data: { n: 4 } }, { output: z.string() })
      .catch((error) => error.code);
    return `${task.peers[0]?.description} ${data.result} ${wrong}`;
  };
  const { ask } = await team({ lead: { code, calls: ["math"] }, math: { code: doubler } });
  expect((await ask("go")).text).toBe("Doubles a number 8 peer_output_invalid");
});

test("resources open once, and close when the agent stops", async () => {
  const seen: string[] = [];
  const code = defineAgent({
    open: (_options, { name }) => ({ uses: seen.push(`open ${name}`) }),
    close: ({ uses }) => seen.push(`close after ${uses}`),
    run: async (_task, _options, pool) => String(pool.uses++),
  });
  const { ask, stop } = await team({ solo: { code } });
  expect([(await ask("a")).text, (await ask("b")).text]).toEqual(["1", "2"]);
  await stop();
  expect(seen).toEqual(["open solo", "close after 3"]);
});

test("a task of another revision ends with agent_changed, and `retry` starts it afresh with its keys", async () => {
  const keys: string[] = [];
  const at = (revision: number) => ({
    code: defineAgent({
      revision,
      async run(task) {
        const made = await task.step("make", async ({ idempotencyKey }) => keys.push(idempotencyKey) && revision);
        return revision === 1 ? task.ask("Go on?") : `made by ${made}`;
      },
    }),
  });
  const stateDir = folder();
  const first = await team({ solo: at(1) }, {}, { stateDir });
  const { run } = await first.ask("go");
  await first.stop();
  const { ask, url } = await team({ solo: at(2) }, {}, { stateDir });
  await ask("yes", { continue: run }).catch(() => {});
  const ended = async () => (await rpc(url(), "GetTask", { id: run })).result.metadata["urn:a2a-team:v1"].error?.code;
  await expect.poll(ended).toBe("agent_changed");
  const message = userMessage("go", { metadata: { "urn:a2a-team:v1": { retryOf: run } } });
  expect((await rpc(url(), "SendMessage", { message })).result.task.artifacts[0].parts[0].text).toBe("made by 2");
  expect([keys.length, new Set(keys).size]).toEqual([2, 1]);
});

test("the context guards downloads, and tells the team's own files", async () => {
  const code = defineAgent({
    open: (_options, context) => context,
    async run({ signal }, _options, { dir, download, privateFiles }) {
      const isPrivate = (name: string) =>
        privateFiles.matcher()(realpathSync(join(dir, name)), statSync(join(dir, name)));
      const fetched = await download(`${running.url()}/health`, { signal }).catch((error) => error.code);
      return JSON.stringify([fetched, ["team.yaml", "a.md"].map(isPrivate)]);
    },
  });
  const running = await team({ solo: { code } }, {}, { files: { "a.md": "A" } });
  expect(JSON.parse((await running.ask("go")).text)).toEqual(["address_not_allowed", [true, false]]);
});

test("`validate` and `variables` stop the start, with the line", async () => {
  const code = defineAgent({
    options: z.object({ boss: z.string() }),
    validate: ({ boss }, { calls }) =>
      calls.some(({ name }) => name === boss) ? [] : [{ path: ["boss"], message: "It is not in calls" }],
    variables: () => ["LEDGER_URL"],
    run: async () => "ok",
  });
  await expect(team({ solo: { code, with: { boss: "chief" } } })).rejects.toThrow(
    /team\.yaml:\d+:\d+: agents\.solo\.with\.boss: It is not in calls\n.*It reads LEDGER_URL/,
  );
  const solo = { code, with: { boss: "chief" }, calls: ["chief"], env: ["LEDGER_URL"] };
  expect((await (await team({ solo, chief: async () => "" })).ask("go")).text).toBe("ok");
});

const SHELF = `import { defineAgent } from ${JSON.stringify(pathToFileURL("dist/index.js").href)};
export default defineAgent({
  open: () => new Map(),
  documents: (held) => ({
    index: async () => ({ files: 7, changed: 2, warnings: [] }),
    add: async ({ name, bytes }) => void held.set(name, bytes),
    read: async (name) => held.get(name),
  }),
  run: async (_task, _options, held) => ({ text: "See it.", sources: [...held.keys()].map((file) => ({ file })) }),
});`;

test("`index` and the console use a module's `documents`", async () => {
  const { dir, url, port } = await up({ shelf: { run: "./shelf.mjs" } }, { files: { "shelf.mjs": SHELF } });
  expect((await cli(dir, ["index"])).stdout).toBe("shelf: 7 files, 2 changed\n");
  expect(await (await fetch(`${url}/api/status`)).json()).toMatchObject([{ documents: true }]);
  await fetch(`${url}/api/agents/shelf/documents?name=a.pdf`, { method: "PUT", body: "%PDF" });
  const { task } = (await rpc(`${url}/a2a`, "SendMessage", { message: userMessage("hi") })).result;
  expect(await (await fetch(`${url}/api/runs/${task.id}/sources/0`)).text()).toBe("%PDF");
  expect((await fetch(`http://127.0.0.1:${port + 1}/operator/documents?name=a.pdf`)).status).toBe(401);
});

const PROBED = `import { defineAgent } from "a2a-team";
import { z } from "zod";
export default defineAgent({
  options: z.object({ ceiling: z.number().default(1), limits: z.object({ days: z.number() }).optional() }),
  probe: ({ ceiling }) => [{ subject: "ledger", ok: ceiling < 100, detail: "ceiling " + ceiling }],
  run: async () => "ok",
});`;

const withOptions = (options: string) =>
  `version: 1\nname: shop\nport: 24810\nagents:\n  desk:\n    run: ./desk.ts\n    with:\n${options}`;

test("`check` gives the line of each mistake in `with`, and prints the agent's probe", async () => {
  const dir = folder({
    "desk.ts": PROBED,
    "team.yaml": withOptions("      celing: 5\n      limits:\n        days: many\n"),
  });
  const wrong = await cli(dir, ["check"]);
  expect(wrong.code).toBe(2);
  expect(wrong.stderr).toMatch(
    /team\.yaml:8:\d+: agents\.desk\.with\.celing: Unknown key "celing"\. Did you mean "ceiling"\?/,
  );
  expect(wrong.stderr).toMatch(/team\.yaml:10:\d+: agents\.desk\.with\.limits\.days: .*number/);
  writeFileSync(join(dir, "team.yaml"), withOptions("      ceiling: 500\n"));
  expect(await cli(dir, ["check"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("FAIL  desk: ledger: ceiling 500"),
  });
});

test("`run` may name an installed package, and a function takes no `with`", async () => {
  const dir = folder({
    "node_modules/@acme/greeter/package.json": '{"type":"module","exports":{"import":"./main.js"}}',
    "node_modules/@acme/greeter/main.js": 'export default async () => "hello";',
    "team.yaml": teamFile({ solo: { run: "@acme/greeter" } }),
    "with.yaml": teamFile({ solo: { run: "@acme/greeter", with: { loud: true } } }, { name: "with" }),
    "absent.yaml": teamFile({ solo: { run: "@acme/absent" } }),
  });
  expect((await cli(dir, ["ask", "hi"])).stdout).toContain("hello");
  expect((await cli(dir, ["ask", "hi", "-f", "with.yaml"])).stderr).toContain("takes no options");
  expect((await cli(dir, ["check", "-f", "absent.yaml"])).stderr).toContain("no such package");
});

test("the tools template is short, passes its own test, and does not compile with a misspelt field", async () => {
  const dir = folder({ "package.json": '{"type":"module"}' });
  await cli(dir, ["init", "tools"]);
  expect(spawnSync(process.execPath, ["--test"], { cwd: dir, encoding: "utf8" })).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/pass 1/),
  });

  const code = readFileSync(join(dir, "refunds.ts"), "utf8");
  expect(code.split("\n").length).toBeLessThan(60);
  const mistakes = {
    input: ["{ order } = task", "{ ordre } = task"],
    options: ["task, { ceiling }", "task, { ceiling, floor }"],
    model: ["data.refund &&", "data.refnud &&"],
    output: ["data: { refund } }", "data: { refunded: refund } }"],
    tool: ["({ order }) =>", "({ number: order }) =>"],
  };
  for (const [name, [right, wrong]] of Object.entries(mistakes))
    writeFileSync(join(dir, `${name}.ts`), code.replace(right!, wrong!));
  const files = ["refunds", ...Object.keys(mistakes)].map((name) => `${name}.ts`);
  const flags = ["--strict", "--noEmit", "--skipLibCheck", "--module", "nodenext", "--allowImportingTsExtensions"];
  const { stdout } = spawnSync(resolve("node_modules/.bin/tsc"), [...flags, ...files], { cwd: dir, encoding: "utf8" });
  expect(
    files.filter((file) => !stdout.includes(`${file}(`)),
    stdout,
  ).toEqual(["refunds.ts"]);
});

test("a misspelt key of a definition or of a nested option, and an `open` that throws, are named", async () => {
  const run = async () => "done";
  expect(() => defineAgent({ revison: 2, run } as never)).toThrow(/no "revison".*revision/);
  const options = z.object({ ledgers: z.array(z.object({ path: z.string().default("x") })) });
  await expect(
    team({ solo: { code: defineAgent({ options, run }), with: { ledgers: [{ pth: "y" }] } } }),
  ).rejects.toThrow(/ledgers\.0\.pth: Unknown key/);
  const open = () => Promise.reject(new Error("no such file"));
  await expect(team({ solo: { code: defineAgent({ open, run }) } })).rejects.toThrow(
    "solo cannot open its resources: no such file",
  );
});
