import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLI, cli, type Finished } from "./support/cli.ts";
import { modelServer } from "./support/model-server.ts";
import { folder, freePorts, teamFile } from "./support/teams.ts";
import { missing } from "./support/tools.ts";

const AGENT = `
  import { type Agent, TeamError } from "a2a-team";
  const agent: Agent = async (task) => {
    const { text, files = [] } = task.input;
    if (text === "fail") throw new TeamError("no_luck", "It failed.", { hint: "Try again." });
    if (text === "throw") throw new Error("private detail");
    if (text === "ask") return "Hello, " + (await task.ask("Your name?")).text;
    if (text === "model") return (await task.generate("hi")).text;
    if (text === "escape") return { text, files: [{ name: "../outside.txt", mediaType: "text/plain", bytes: new Uint8Array(1) }] };
    if (task.input.data !== undefined) return { text, data: task.input.data };
    if (text === "slow") await new Promise((resolve) => setTimeout(resolve, 200));
    task.progress("working");
    return { text, basis: "documents", sources: [{ file: "a.pdf", page: 3 }], files: files.map((file) => ({ ...file, name: "sub/" + file.name })) };
  };
  export default agent;`;

function solo(settings: object = {}, files: Record<string, string> = {}, agent: object = {}): string {
  return folder({
    "agent.ts": AGENT,
    "team.yaml": teamFile({ solo: { run: "./agent.ts", ...agent } }, settings),
    ...files,
  });
}

test("the answer goes to standard output under its badge, and progress to standard error", async () => {
  const { code, stdout, stderr } = await cli(solo(), ["ask", "안녕"]);
  expect([code, stdout]).toEqual([0, "[문서 기반]\n안녕\n\n출처\n[1] a.pdf, p. 3\n"]);
  expect(stderr).toMatch(/solo: working\n[\s\S]*0 reworks · 0 model calls · 0 tokens · \$0\.00/);
});

test("a cost is also shown in the file's currency", async () => {
  const { model } = await modelServer(() => "one two");
  const settings = { model: { ...model, price: { input: 0, output: 1e6 } }, currency: { code: "KRW", rate: 1400 } };
  expect((await cli(solo(settings), ["ask", "model"])).stderr).toContain("$2.00 (₩2,800)");
});

test("exit codes tell failure, waiting and bad usage apart, with a remedy and no stack", async () => {
  const dir = solo();
  expect(await cli(dir, ["ask", "fail"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("error (no_luck): It failed.\nTry again."),
  });
  const thrown = await cli(dir, ["ask", "throw"]);
  expect(thrown.stderr).not.toContain("private detail");
  expect(readFileSync(join(dir, ".a2a-team/agents/solo/agent.log"), "utf8")).toContain("private detail");
  const waiting = await cli(dir, ["ask", "ask", "--json"]);
  expect(waiting.code).toBe(3);
  expect(await cli(dir, ["ask", "Kim", "--continue", waiting.json.run])).toMatchObject({
    code: 0,
    stdout: "Hello, Kim\n",
  });
  for (const args of [
    ["ask"],
    ["ask", "x", "--file", "nothing"],
    ["ask", "x", "--to", "sol"],
    ["show", "nothing"],
    ["nonsense"],
    ["check", "-f", "no.yaml"],
  ]) {
    const { code, stderr } = await cli(dir, args);
    expect([args, code]).toEqual([args, 2]);
    expect(stderr).not.toMatch(/\n\s+at /);
  }
  expect((await cli(dir, ["runs", "--json"])).json.map((run: any) => run.state)).toEqual([
    "completed",
    "failed",
    "failed",
  ]);
});

test("--file goes in and --out comes out, never outside its folder or over a file", async () => {
  const dir = solo({}, { "메모.txt": "내용" });
  const { json } = await cli(dir, ["ask", "copy", "--file", "메모.txt", "--out", "out", "--json"]);
  expect(readFileSync(join(dir, "out/sub/메모.txt"), "utf8")).toBe("내용");
  expect((await cli(dir, ["show", json.run, "--out", "out"])).stderr).toContain("file_exists");
  expect((await cli(dir, ["show", json.run, "--out", "out", "--force", "--json"])).json).toEqual({
    ...json,
    person: "local",
    rating: null,
  });
  expect((await cli(dir, ["ask", "escape", "--out", "out"])).stderr).toContain("file_name_unsafe");
  expect(existsSync(join(dir, "outside.txt"))).toBe(false);
});

test("a batch gives one result a line, in order, whatever is wrong with a line", async () => {
  const batch =
    '\uFEFF{"text":"slow"}\r\n\r\n{"text":"fail"}\r\nnot json\r\n{"text":"file","files":["a.txt"]}\r\n{"text":"x","files":["gone"]}';
  const { code, stdout } = await cli(solo({}, { "in/batch.jsonl": batch, "in/a.txt": "a" }), [
    "ask",
    "--batch",
    "in/batch.jsonl",
  ]);
  const results = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(code).toBe(0);
  expect(results.map(({ text, error }) => error?.code ?? text)).toEqual([
    "slow",
    "no_luck",
    "batch_line_invalid",
    "file",
    "usage",
  ]);
  expect(results[2].error.message).toContain("batch.jsonl:4");
});

function resultsOf({ stdout }: Finished): any[] {
  return stdout.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
}

test("data is sent from --data and from a batch line, and an unknown key fails its line", async () => {
  const lines = ['{"data":{"n":0}}', '{"text":"x","file":["a"]}', "{}", '{"data":[9007199254740993]}'];
  const dir = solo({}, { "batch.jsonl": lines.join("\n") });
  expect((await cli(dir, ["ask", "--data", '{"order":"A-17"}', "--json"])).json.data).toEqual({ order: "A-17" });
  expect(await cli(dir, ["ask", "--data", "{order:1}"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("not JSON"),
  });
  const results = resultsOf(await cli(dir, ["ask", "--batch", "batch.jsonl"]));
  expect(results.map(({ data, error }) => error?.message ?? data)).toEqual([
    { n: 0 },
    expect.stringMatching(/batch.jsonl:2: .*"file"/),
    expect.stringContaining("no text, data or files"),
    expect.stringContaining("too large"),
  ]);
});

test("a batch refuses a used folder before the work, and never lists a file that it did not write", async () => {
  const dir = solo({}, { "a.txt": "first", "batch.jsonl": '{"text":"x","files":["a.txt"]}\n{"text":"escape"}' });
  const args = ["ask", "--batch", "batch.jsonl", "--out", "out"];
  const first = await cli(dir, args);
  expect([first.code, ...resultsOf(first)]).toMatchObject([
    1,
    { state: "completed", files: [{ name: "sub/a.txt" }] },
    { state: "failed", files: [], error: { code: "file_name_unsafe" } },
  ]);
  writeFileSync(join(dir, "a.txt"), "second");
  expect(await cli(dir, args)).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("nothing was sent"),
  });
  expect((await cli(dir, ["runs", "--json"])).json).toHaveLength(2);
  await cli(dir, [...args, "--force"]);
  expect(readFileSync(join(dir, "out/1/sub/a.txt"), "utf8")).toBe("second");
  const single = await cli(dir, ["ask", "x", "--file", "a.txt", "--out", "a.txt/below", "--json"]);
  expect([single.code, single.json]).toMatchObject([1, { state: "failed", files: [], error: { code: "file_failed" } }]);
});

test("attachments whose names clash keep their folders, and a file that is named twice goes once", async () => {
  const [composed, decomposed] = [`a/${"메모".normalize("NFC")}`, `b/${"메모".normalize("NFD")}`];
  const names = ["a/util.py", "b/util.py", "c/d/UTIL.py", composed, decomposed];
  const dir = solo({}, Object.fromEntries([...names, "a/only.py"].map((name) => [name, name])));
  const files = [...names, "a/only.py", "./b/../a/util.py"].flatMap((name) => ["--file", name]);
  const { json } = await cli(dir, ["ask", "copy", ...files, "--out", "out", "--json"]);
  expect(json.files.map(({ name }: any) => name)).toEqual([...names, "only.py"].map((name) => `sub/${name}`));
  for (const name of names) expect(readFileSync(join(dir, "out/sub", name), "utf8")).toBe(name);
});

test("check prints who may call whom, and finds a busy port, a broken module and a failing example", async () => {
  const port = await freePorts();
  const dir = solo({ port }, {}, { skills: [{ id: "s", examples: ["fine", "fail"] }] });
  expect(await cli(dir, ["check"])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/solo +\.\/agent\.ts +\d+ +- +this account/),
  });
  expect(await cli(dir, ["check", "--examples"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('FAIL  solo: "fail": It failed.'),
  });
  const broken = await cli(solo({ port }, { "agent.ts": "export default 3" }), ["check"]);
  expect(broken).toMatchObject({ code: 2, stderr: expect.stringContaining("exports no agent") });
  const squatter = createServer((socket) => socket.destroy()).listen(port + 1, "127.0.0.1");
  onTestFinished(() => void squatter.close());
  await once(squatter, "listening");
  expect(await cli(dir, ["check"])).toMatchObject({ code: 2, stdout: expect.stringContaining("it is in use") });
  expect(await cli(dir, ["up"])).toMatchObject({ code: 2, stderr: expect.stringContaining("port_unavailable") });
});

test("init lists the models whose keys are set, and overwrites nothing", async () => {
  const dir = folder({ ".env": "ANTHROPIC_API_KEY=from-the-file" });
  await cli(dir, ["init"], { OPENAI_API_KEY: "from-the-shell" });
  const written = readFileSync(join(dir, "team.yaml"), "utf8");
  expect(written).toContain("\nmodel: [openai/gpt-6-luna, anthropic/claude-haiku-5-5, none]\n");
  expect(written).not.toContain("from-the");
  expect(written).not.toMatch(/^ *embeddings:/m);
  expect((await cli(dir, ["init"])).code).toBe(2);
  expect(readFileSync(join(dir, "team.yaml"), "utf8")).toBe(written);
});

test("init puts no sample into a folder that exists, even with --force, and what it says to try works", async () => {
  const dir = folder({ "docs/handbook.md": "Annual leave is 31 days." });
  const { stdout } = await cli(dir, ["init", "--force"]);
  expect(readdirSync(join(dir, "docs"))).toEqual(["handbook.md"]);
  expect(stdout).toContain("Try: a2a-team index\n");
  expect((await cli(dir, ["index"])).code).toBe(0);
  expect((await cli(dir, ["ask", "How many days of annual leave do I get?"])).stdout).toContain("31 days");

  const guides = folder({ "guides/mine.md": "Mine" });
  await cli(guides, ["init", "langgraph"]);
  expect(readdirSync(join(guides, "guides/food"))).toEqual([]);
  expect((await cli(guides, ["index"])).code).toBe(0);

  const code = folder({ "sub/sample/index.html": "Mine" });
  expect((await cli(code, ["init", "dev-roles", "-f", "sub/web.yaml"])).stdout).toContain(
    "Try: a2a-team ask --to critic --file sub/sample-2/index.html -f sub/web.yaml\n",
  );
  expect(readFileSync(join(code, "sub/sample/index.html"), "utf8")).toBe("Mine");
  expect(existsSync(join(code, "sub/sample-2/index.html"))).toBe(true);
});

test("check does not call a team valid when a line says FAIL", async () => {
  const team = teamFile({ handbook: { role: "docs", folder: "./gone" } }, { port: await freePorts() });
  const { code, stdout } = await cli(folder({ "team.yaml": team }), ["check"]);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/FAIL .*\nteam.yaml is not ready: 1 check failed.\n$/)]);
});

test.skipIf(missing("tmux"))("in a terminal, ask puts an agent's question to the person", async () => {
  const dir = solo();
  const tmux = (...args: string[]) => execFileSync("tmux", ["-S", join(dir, "tmux"), ...args], { encoding: "utf8" });
  tmux("new-session", "-d", "-c", dir, `"${process.execPath}" "${CLI}" ask ask; sleep 100`);
  onTestFinished(() => void tmux("kill-server"));
  await expect.poll(() => tmux("capture-pane", "-p")).toMatch(/Your name\?\n>/);
  tmux("send-keys", "Kim", "Enter");
  await expect.poll(() => tmux("capture-pane", "-p")).toMatch(/Hello, Kim\n\n0 reworks/);
});
