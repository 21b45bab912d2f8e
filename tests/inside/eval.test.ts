import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { runCases } from "../../src/cli/run-cases.ts";
import type { Tape } from "../../src/core/model/providers.ts";
import { counterparts, withoutPassing } from "../../src/models/tape/passing-values.ts";
import { readCases } from "../../src/team/eval/cases.ts";
import { isNeededByEval } from "../../src/team/eval/scratch.ts";
import { loadTeam } from "../../src/team/load.ts";
import { modelServer } from "../support/model-server.ts";
import { folder, teamFile } from "../support/teams.ts";
import { missing } from "../support/tools.ts";

async function evaluate(dir: string, mode?: Tape["mode"]) {
  const tape = mode && { mode, dir: join(dir, "recordings") };
  const team = await loadTeam(join(dir, "team.yaml"), { environment: {}, needs: (path) => isNeededByEval(path, tape) });
  const options = { concurrency: 4, processes: false, tape, signal: new AbortController().signal, onResult() {} };
  const results = await runCases(team, readCases(join(dir, "evals.yaml"), team), options);
  return results.map(({ failures }) => failures);
}

const TOOLS: Record<string, string[]> = {
  autopilot: ["git"],
  dev: ["python3", "bwrap"],
  "dev-large": ["python3", "bwrap"],
  repo: ["git", "bwrap"],
};

test.for(readdirSync("examples"))(
  "the cases of the template %s pass with no model",
  { timeout: 120_000 },
  async (name, { skip }) => {
    skip(!!TOOLS[name]?.some((tool) => missing(tool)));
    const dir = folder();
    cpSync(join("examples", name), dir, {
      recursive: true,
      filter: (path) => !/node_modules|\.next$|\.a2a-team/.test(path),
    });
    symlinkSync(resolve("node_modules"), join(dir, "node_modules"));
    const git = (...args: string[]) => String(execFileSync("git", args, { cwd: join(dir, "shop") }));
    if (readdirSync(dir).includes("shop")) {
      git("init", "-q");
      git("add", ".");
      git("-c", "user.name=Test", "-c", "user.email=test@localhost", "commit", "-qm", "Start");
    }
    expect((await evaluate(dir)).flat()).toEqual([]);
  },
);

const CLERK = `export default async (task) => {
  const day = await task.step("day", () => new Date().toISOString());
  const look = { name: "look_up", description: "Looks up", input: { type: "object" }, run: ({ run }) => run === task.run ? "180" : "another run" };
  const { text } = await task.generate({ text: task.input.text + " Run " + task.run + " at " + day, tools: [look] });
  return { text, data: { days: 180, unit: "day" } };
};`;

test("every expectation can pass and fail, with a tool loop, ids, dates and a judge that replay", async () => {
  const server = await modelServer(({ messages }) => {
    const { role, content } = messages.at(-1);
    if (content.includes("criterion"))
      return JSON.stringify({ reason: "So it reads.", pass: content.includes("gives days") });
    if (role === "tool") return `It is ${content}.`;
    return { toolCalls: [{ name: "look_up", input: { run: /Run (\S+)/.exec(content)![1] } }] };
  });
  const right = {
    contains: 180,
    data: { days: 180 },
    agents: "clerk",
    tools: "look_up",
    review: "none",
    max_cost_usd: 1,
  };
  const wrong = { state: "failed", contains: "18", source: "a.pdf", basis: "web", data: { days: 18 }, agents: "idle" };
  const cases = [
    { text: "Leave?", expect: { ...right, judge: "It gives days." } },
    { text: "Leave?", expect: { ...wrong, tools: [], review: "passed", max_cost_usd: 0 } },
    { text: "Leave!", expect: { judge: "It rhymes." } },
  ];
  const agents = { clerk: { run: "./clerk.mjs", calls: ["idle"] }, idle: { role: "assistant" } };
  const dir = folder({
    "team.yaml": teamFile(agents, { model: server.model }),
    "clerk.mjs": CLERK,
    "evals.yaml": { cases },
  });
  const recorded = await evaluate(dir, "record");
  expect(recorded[0]).toEqual([]);
  expect(recorded[1]?.map(({ key }) => key)).toEqual(Object.keys(cases[1]!.expect));
  expect(recorded[1]).toContainEqual({ key: "contains", expected: "18", got: "It is 180." });
  const asked = server.requests.length;
  expect(await evaluate(dir, "replay")).toEqual(recorded);
  expect(server.requests).toHaveLength(asked);
  expect(recorded[2]).toMatchObject([{ key: "judge", expected: "It rhymes." }]);
});

test("embeddings replay, and a question or a document that was not recorded fails", async () => {
  let requests = 0;
  const server = createServer(async (request, response) => {
    const { input } = (await json(request)) as { input: string[] };
    requests += 1;
    const data = input.map((text, index) => ({ index, embedding: [1, text.length % 7, 0.5] }));
    response.setHeader("content-type", "application/json").end(JSON.stringify({ data }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const embeddings = { name: "openai/vectors", url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1` };
  const dir = folder({
    "team.yaml": teamFile({ handbook: { role: "docs", folder: "./docs", embeddings } }),
    "docs/leave.md": "# Leave\n\nAnnual leave is 18 days.\n",
    "evals.yaml": "cases: [{ text: How long is annual leave?, expect: { source: leave.md } }]",
  });
  expect(await evaluate(dir, "record")).toEqual([[]]);
  const recorded = requests;
  expect(await evaluate(dir, "replay")).toEqual([[]]);
  writeFileSync(join(dir, "evals.yaml"), "cases: [{ text: How many days is annual leave? }]");
  expect(await evaluate(dir, "replay")).toMatchObject([[{ key: "replay" }]]);
  writeFileSync(join(dir, "docs/leave.md"), "# Leave\n\nAnnual leave is 20 days.\n");
  await expect(evaluate(dir, "replay")).rejects.toMatchObject({ code: "recording_missing" });
  expect([recorded > 0, requests]).toEqual([true, recorded]);
});

test("an eval saves to a copy of the folder, and the next one remembers nothing", async () => {
  const counter = `export default async (task) => {
    const seen = (await task.memory.get("seen")) ?? 0;
    await task.memory.set("seen", seen + 1);
    return "seen " + seen;
  };`;
  const cases = [
    { text: "Hi", expect: { contains: "seen 0" } },
    {
      to: "files",
      turns: [{ text: "Save this file", files: "note.txt" }, "List my files"],
      expect: { contains: ["old.txt", "note.txt"] },
    },
  ];
  const agents = { counter: { run: "./counter.mjs", calls: ["files"] }, files: { role: "files", folder: "./saved" } };
  const files = { "counter.mjs": counter, "saved/old.txt": "Old", "note.txt": "New" };
  const dir = folder({ "team.yaml": teamFile(agents), "evals.yaml": { cases }, ...files });
  expect([await evaluate(dir), await evaluate(dir)].flat(2)).toEqual([]);
  expect([readdirSync(join(dir, "saved")), readFileSync(join(dir, "saved/old.txt"), "utf8")]).toEqual([
    ["old.txt"],
    "Old",
  ]);
});

test.for([
  ["2026-03-01", "2027-11-20", true],
  ["Sunday, March 1, 2026 at 9:05 AM", "Saturday, November 20, 2027 at 11:40 PM", true],
  ["2026년 3월 1일", "2027년 11월 20일", true],
  ["Ran 3 tests in 0.012s", "Ran 3 tests in 0.3s", true],
  ["due 2026-06-01", "due 2026-07-01", false],
  ["due 2026-03-01", "due 2026-07-01", false],
] as const)("%s, recorded in March 2026, stands for %s in November 2027: %s", ([then, now, stands]) => {
  expect(withoutPassing(then)).toBe(withoutPassing(now));
  const pairs = counterparts({ text: then, at: Date.parse("2026-03-01") }, { text: now, at: Date.parse("2027-11-20") });
  expect(pairs !== undefined).toBe(stands);
});
