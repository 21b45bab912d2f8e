import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { type Agent, type AgentDefinition, defineAgent, embedTeam, type Task } from "../src/index.ts";
import { openStore } from "../src/store/open.ts";
import { type ErasureRequest, erase } from "../src/team/erasure/erase.ts";
import { loadTeam } from "../src/team/load.ts";
import { usageOf } from "../src/team/runs/usage.ts";
import { testTeam } from "../src/testing.ts";
import { noPostgres, servers, uniqueName } from "./scale/backends.ts";
import { cli, running } from "./support/cli.ts";
import { modelServer } from "./support/model-server.ts";
import { sql } from "./support/services.ts";
import { folder, freePorts, retry, rpc, teamFile, userMessage } from "./support/teams.ts";

const services = servers();
const MARK = "zqxmarker";
const clients = {
  alice: { token: "alice-token-0123456789abcdef" },
  bob: { token: "bob-token-0123456789abcdef" },
  root: { token: "root-token-0123456789abcdef", admin: true },
};
const bearer = (name: keyof typeof clients) => ({ authorization: `Bearer ${clients[name].token}` });
const file = (name: string, text: string) => ({ name, mediaType: "text/plain", bytes: Buffer.from(text) });

/** The files that hold the text. Another process reads them, since a read here would end this one's SQLite locks. */
function holding(dir: string, text = MARK): string[] {
  const script = `const [dir, text] = process.argv.slice(1);
    const has = (name) => fs.statSync(dir + "/" + name).isFile() && fs.readFileSync(dir + "/" + name).includes(text);
    JSON.stringify(fs.readdirSync(dir, { recursive: true }).filter(has).sort())`;
  return JSON.parse(execFileSync(process.execPath, ["-p", script, dir, text], { encoding: "utf8" }));
}

/** The tables that hold the marker, as text or as bytes. */
async function tablesHolding(url: string): Promise<string[]> {
  const tables = await sql(
    url,
    "SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables WHERE schemaname LIKE 'a2a%'",
  );
  const selects = tables.map(({ name }) => `SELECT '${name}' AS name FROM ${name} t WHERE t::text ~ $1`);
  const rows = await sql(url, selects.join(" UNION "), [`${MARK}|${Buffer.from(MARK).toString("hex")}`]);
  return rows.map(({ name }) => name);
}

async function start(dir: string, code: Record<string, Agent | AgentDefinition> = {}) {
  const stateDir = join(dir, ".a2a-team");
  const team = await testTeam(join(dir, "team.yaml"), code, { stateDir });
  onTestFinished(() => team.stop());
  const loaded = { ...(await loadTeam(join(dir, "team.yaml"), { needs: () => false })), stateDir };
  const addresses = new Map([...loaded.agents.keys()].map((name) => [name, team.url(name)]));
  const run = (subject: ErasureRequest["subject"], rest: Partial<ErasureRequest> = {}) =>
    erase(loaded, addresses, { subject, isConfirmed: true, ...rest });
  return { team, loaded, stateDir, erase: run };
}

const own = { run: "./unused.js" };

test.for(["SQLite", "Postgres"])(
  "on %s, a person goes from every agent, and nobody else does",
  async (on, { skip }) => {
    skip(on === "Postgres" && noPostgres);
    const url = on === "Postgres" ? await services.postgres.database() : undefined;
    const { model } = await modelServer(() => "Noted.");
    const agents = {
      top: { ...own, calls: ["inner", "library"], events_from: ["alice"] },
      inner: { ...own, model },
      library: { role: "docs" },
    };
    const dir = folder({ "team.yaml": teamFile(agents, { clients, name: uniqueName(), store: url }) });
    const top: Agent = (task) => task.call(task.input.files ? "library" : "inner", task.input);
    const inner: Agent = async (task) => {
      const { text } = task.input;
      await task.memory.set(text, text);
      await task.emit("said", text);
      if (text.startsWith("throw")) throw new Error(text);
      if (text.startsWith("ask")) await task.ask(`Really, ${text}?`);
      return (await task.generate(text)).text;
    };
    const { team, loaded, stateDir, erase } = await start(dir, { top, inner });
    const shared = file("shared.txt", "The canteen opens at nine.");
    const files = [file("med.txt", `The diagnosis is ${MARK}. `.repeat(500)), shared];
    const bobs = [await team.ask({ text: "Index these files", files: [shared] }, { as: "bob" })];
    for (const text of [`hello ${MARK}`, `throw ${MARK}`, `ask ${MARK}`]) await team.ask(text, { as: "alice" });
    await team.ask({ text: "Index these files", files }, { as: "alice" });
    await team.ask({ text: "What is the diagnosis?", files: [file("b.txt", `Once more ${MARK}.`)] }, { as: "alice" });
    await team.emit("paid", MARK, { to: "top" });
    bobs.push(await team.ask("hello", { as: "bob" }));
    const spent = await usageOf(loaded, { by: "person" });
    expect(spent[0]).toMatchObject({ key: "alice", runs: 5, modelCalls: 1 });
    const traces = async () => [...holding(stateDir), ...(url ? await tablesHolding(url) : [])];

    const listed = await erase({ person: "alice" }, { isConfirmed: false });
    expect(listed.agents).toEqual([
      { agent: "top", tasks: 5, files: 3, memory: 0, events: 1, kept: [] },
      { agent: "inner", tasks: 3, files: 0, memory: 3, events: 3, kept: [] },
      { agent: "library", tasks: 2, files: 3, memory: 0, events: 0, kept: ["b.txt", "shared.txt", "med.txt"] },
    ]);
    await expect(erase({ person: "alice" }, { only: "bob" })).rejects.toMatchObject({ code: "forbidden" });
    await expect(erase({ run: bobs[0]!.run }, { only: "alice" })).rejects.toMatchObject({ code: "run_not_found" });
    await expect(erase({ person: "alic" })).rejects.toMatchObject({ code: "person_unknown" });
    expect((await traces()).length).toBeGreaterThan(4);

    expect(await erase({ person: "alice" }, { only: "alice" })).toEqual({ ...listed, erased: true });
    expect(await traces()).toEqual([]);
    expect((await erase({ person: "alice" }, { isConfirmed: false })).agents).toEqual([]);
    expect(await usageOf(loaded, { by: "person" })).toEqual(spent);
    for (const run of bobs) expect(await team.result(run.run)).toEqual(run);
    const { result } = await rpc(team.url(), "GetTask", { id: bobs[0]!.run }, bearer("bob"));
    expect(result.history[0].parts[1].raw).toBe(shared.bytes.toString("base64"));
    const asked = await team.ask(
      { text: "When does the canteen open?", files: [file("x.txt", "Hello.")] },
      { as: "bob" },
    );
    expect(asked.text).toContain("nine");
    expect(await (await fetch(`${team.url("inner")}/memory`, { headers: bearer("bob") })).json()).toEqual({
      entries: [{ key: "hello", value: "hello" }],
    });
  },
);

test.skipIf(noPostgres)("on Postgres, a person also goes from an agent that the team no longer has", async () => {
  const settings = { clients, name: uniqueName(), store: await services.postgres.database() };
  const echo: Agent = async (task) => task.input.text;
  const dir = folder({ "team.yaml": teamFile({ former: own }, settings) });
  const before = await start(dir, { former: echo });
  await before.team.ask(MARK, { as: "alice" });
  await before.team.stop();
  writeFileSync(join(dir, "team.yaml"), JSON.stringify(teamFile({ present: own }, settings)));
  expect(await tablesHolding(settings.store)).not.toEqual([]);
  await (await start(dir, { present: echo })).erase({ person: "alice" });
  expect(await tablesHolding(settings.store)).toEqual([]);
});

test("a run takes its retries, the turns that saw it and what it wrote, and leaves the rest", async () => {
  const dir = folder({
    "graph.mjs": `import { MessagesAnnotation, StateGraph } from "@langchain/langgraph";
      export default new StateGraph(MessagesAnnotation)
        .addNode("count", ({ messages }) => ({ messages: [{ role: "ai", content: "seen " + messages.length }] }))
        .addEdge("__start__", "count").compile();`,
    "team.yaml": teamFile({ top: { ...own, calls: ["graph"] }, graph: { run: "./graph.mjs" } }),
  });
  symlinkSync(resolve("node_modules"), join(dir, "node_modules"));
  let failures = 1;
  const top: Agent = async (task) => {
    const [key = ""] = task.input.text.split(" ");
    await task.memory.set(key, task.input.text);
    await task.emit("said", task.input.text);
    const reply = await task.call("graph", task.input.text);
    if (key === "fail" && failures-- > 0) throw new Error(task.input.text);
    return reply;
  };
  const { team, stateDir, erase } = await start(dir, { top });
  const first = await team.ask("first turn");
  const failed = await team.ask(`fail ${MARK}`, { continue: first.run });
  const retried = await retry(team, failed.run, `fail ${MARK}`);
  const later = await team.ask(`later ${MARK}`, { continue: retried.run });
  const other = await team.ask("later on, in another conversation");
  const messages = [`fail ${MARK}`, "An answer that the page has edited.", "resent"].map((content, index) => ({
    role: index === 1 ? "assistant" : "user",
    content,
  }));
  const chat = await fetch(`${team.url()}/v1/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ model: "top", messages }),
  });
  expect(chat.status).toBe(200);

  const { runs, agents } = await erase({ run: retried.run });
  expect(runs.map(({ run }) => run)).toEqual([failed.run, retried.run, later.run, expect.any(String)]);
  expect(agents[0]).toMatchObject({ memory: 2, events: 3 });
  expect(holding(stateDir)).toEqual([]);
  expect([await team.result(first.run), await team.result(other.run)]).toEqual([first, other]);
  const { entries }: any = await (await fetch(`${team.url()}/memory`)).json();
  expect(entries.map(({ key }: any) => key)).toEqual(["first", "later"]);
  expect((await team.ask("again", { continue: first.run })).state).toBe("completed");
  await expect(erase({ run: retried.run })).rejects.toMatchObject({ code: "run_not_found" });
});

test("a running run is canceled, and what goes on in its function writes nothing back", async () => {
  const dir = folder({ "team.yaml": teamFile({ top: { ...own, calls: ["inner"] }, inner: own }) });
  const tasks: Task[] = [];
  const top: Agent = async (task) => {
    for (;;) await task.call("inner", task.input).catch(() => task.signal.throwIfAborted());
  };
  const inner: Agent = (task) => task.step("hang", () => new Promise<string>(() => tasks.push(task)));
  const { team, stateDir, erase } = await start(dir, { top, inner });
  const sent = rpc(team.url(), "SendMessage", { message: userMessage(MARK) });
  await expect.poll(() => tasks.length).toBe(1);

  await erase({ run: tasks[0]!.run });
  expect((await sent).result.task.status.state).toBe("TASK_STATE_CANCELED");
  expect(tasks.every(({ signal }) => signal.aborted)).toBe(true);
  const { id } = tasks[0]!;
  const store = await openStore({ team: "test", name: "inner", stateDir });
  await store.records.put("langgraph", "late", MARK, id);
  await store.records.writeOnce("memory", "late", MARK, { id: "receipt", taskId: id });
  expect(await store.counts()).toEqual([]);
  await store.close();
  expect(holding(stateDir)).toEqual([]);
});

test("an erasure that is cut off goes on at the next start, through the agent's own hook", async () => {
  const dir = folder({ "team.yaml": teamFile({ notes: own }) });
  const path = join(dir, ".a2a-team", "notes.txt");
  let isBroken = true;
  const notes = defineAgent({
    run: async (task) => writeFileSync(path, `${task.id} ${task.input.text}`),
    erasable: (_, { tasks }) => ({
      names: ["notes.txt"],
      async erase() {
        if (isBroken) throw new Error("The disk is away.");
        if (tasks.some((id) => readFileSync(path, "utf8").startsWith(id))) writeFileSync(path, "");
      },
    }),
  });
  const before = await start(dir, { notes });
  const { run } = await before.team.ask(MARK);
  await expect(before.erase({ run })).rejects.toMatchObject({ code: "erasure_unfinished" });
  await before.team.stop();
  expect(holding(before.stateDir)).toEqual([expect.stringContaining("tasks.db"), "notes.txt"]);

  isBroken = false;
  await (await start(dir, { notes })).team.stop();
  expect(holding(before.stateDir)).toEqual([]);
});

test("a program erases the people whom it has signed in, and only their own runs", async () => {
  const dir = folder({ "team.yaml": teamFile({ desk: own }) });
  const team = embedTeam(join(dir, "team.yaml"), { agents: { desk: (task) => task.input.text } });
  onTestFinished(() => team.stop());
  async function ask(person: string, text: string): Promise<string> {
    const body = JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method: "SendMessage",
      params: { message: userMessage(text) },
    });
    const headers = { "content-type": "application/json", "a2a-version": "1.0" };
    const handler = team.handler({ identify: () => person });
    const response = await handler(new Request("http://localhost/", { method: "POST", headers, body }));
    return ((await response.json()) as any).result.task.id;
  }
  const [run] = [await ask("7", MARK), await ask("8", "stays")];
  await expect(team.erase("8", run)).rejects.toMatchObject({ code: "run_not_found" });
  expect(await team.erase("7")).toMatchObject({ person: "/7", runs: [{ run }] });
  expect([holding(dir), holding(dir, "stays")]).toEqual([[], [".a2a-team/agents/desk/tasks.db"]]);
});

test("the command and the console erase under `up`, and the command with the team down", async () => {
  const port = await freePorts();
  const agents = { top: { run: "./top.mjs", calls: ["library"] }, library: { role: "docs" } };
  const dir = folder({
    "team.yaml": teamFile(agents, { clients, port }),
    "top.mjs": `export default (task) => (console.log(task.input.text), task.call("library", task.input));`,
    "med.txt": `The diagnosis is ${MARK}.`,
    "cases.yaml": { cases: [{ name: "copied", text: "wvkalice", as: "alice" }] },
  });
  const stateDir = join(dir, ".a2a-team");
  const command = (...args: string[]) => cli(dir, args);
  await command("eval", "cases.yaml");
  expect(readdirSync(join(stateDir, "evals"))).toHaveLength(1);
  const up = await running(dir, ["up"]);
  const url = `http://127.0.0.1:${port}`;
  const ask = async (as: keyof typeof clients, ...parts: object[]) =>
    (await rpc(`${url}/a2a`, "SendMessage", { message: userMessage("", { parts }) }, bearer(as))).result.task;
  const raw = readFileSync(join(dir, "med.txt"), "base64");
  const { id: run } = await ask("alice", { text: "Index this" }, { raw, filename: "med.txt" });
  expect(JSON.stringify(await ask("alice", { text: "Forget med.txt" }))).toContain("a2a-team erase RUN");
  await ask("alice", { text: "wvkalice" });

  const remove = (as: keyof typeof clients) =>
    fetch(`${url}/api/runs/${run}`, { method: "DELETE", headers: bearer(as) });
  expect((await remove("bob")).status).toBe(404);
  const listed = await command("erase", run, "--as", "alice");
  expect(listed.stdout).toMatch(/completed +Index this\n[\s\S]+Add --yes to erase 1 run of alice/);
  expect(holding(stateDir)).toContain("agents/library/documents.db-wal");
  expect(await (await remove("alice")).json()).toMatchObject({ erased: true, runs: [{ run }] });
  expect(holding(stateDir)).toEqual([]);

  const { id: bobs } = await ask("bob", { text: "Hello" });
  expect((await command("erase", "--person", "alice", "--as", "bob", "--yes")).stderr).toContain("forbidden");
  up.child.kill("SIGTERM");
  await up.finished;
  expect(holding(stateDir, "wvkalice").join()).toMatch(/top\/agent\.log.*evals/);
  const erased = await command("erase", "--person", "alice", "--as", "root", "--yes", "--json");
  expect(erased.json.runs).toHaveLength(3);
  expect(holding(stateDir, "wvkalice")).toEqual([]);
  expect((await command("runs", "--json")).json).toMatchObject([{ run: bobs }]);
});
