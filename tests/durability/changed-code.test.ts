import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Annotation, interrupt, StateGraph } from "@langchain/langgraph";
import { describe, expect, test } from "vitest";
import { type Agent, type Task, TeamError } from "../../src/index.ts";
import { taskOf } from "../../src/langgraph/index.ts";
import { scriptedModel, type TestTeam } from "../../src/testing.ts";
import { noPostgres, servers, uniqueName } from "../scale/backends.ts";
import { cli } from "../support/cli.ts";
import { folder, freePorts, retry, rpc, team, teamFile, userMessage } from "../support/teams.ts";

const services = servers();

/** Each call stops the team, and starts it on the same state with this code. Each agent may call the next. */
function deployments(settings: object = {}) {
  const stateDir = folder();
  let running: TestTeam | undefined;
  return async (agents: Record<string, Agent>): Promise<TestTeam> => {
    await running?.advance("1ms");
    await running?.stop();
    const names = Object.keys(agents);
    const members = names.map((name, at) => [name, { code: agents[name], calls: names.slice(at + 1, at + 2) }]);
    running = await team(Object.fromEntries(members), settings, { stateDir });
    return running;
  };
}

const step = (task: Task, name: string) => task.step(name, async () => name);
const relay: Agent = (task) => task.call(task.peers[0]!.name, "go");
const diverging: Agent = (task) => step(task, "something else");

/** Gives the new run once it has come to rest. */
async function beginRetry(running: TestTeam, retryOf: string, headers: Record<string, string> = {}): Promise<string> {
  const message = userMessage("go", { metadata: { "urn:a2a-team:v1": { retryOf } } });
  const { result } = await rpc(
    running.url(),
    "SendMessage",
    { message, configuration: { returnImmediately: true } },
    headers,
  );
  await running.advance("1m");
  return result.task.id;
}

describe("patched", () => {
  test("is false where a task has been, and true where it has not, for good", async () => {
    const code =
      (has: (task: Task, name: string) => boolean): Agent =>
      async (task) => {
        const said = [has(task, "top")];
        await step(task, "first");
        const beside = step(task, "beside").then(() => has(task, "branch"));
        said.push(has(task, "before"));
        await Promise.all([task.ask("Who?"), beside]);
        said.push(await beside, has(task, "after"), has(task, "top"));
        await task.ask("Sure?");
        return said.join();
      };
    const deploy = deployments();
    const { run } = await (await deploy({ solo: code(() => false) })).ask("go");
    const patched = code((task, name) => task.patched(name));
    const second = await deploy({ solo: patched });
    await second.ask("me", { continue: run });
    const fresh = await second.ask("go");
    const third = await deploy({ solo: patched });
    expect((await third.ask("yes", { continue: run })).text).toBe("false,false,false,true,false");
    await third.ask("me", { continue: fresh.run });
    expect((await third.ask("yes", { continue: fresh.run })).text).toBe("true,true,true,true,true");
  });

  test("is false in a retry for the places that the failed run had passed", async () => {
    let isDown = true;
    const code =
      (has: (task: Task, name: string) => boolean): Agent =>
      async (task) => {
        await step(task, "first");
        const passed = has(task, "passed");
        await task
          .step("send", async () => isDown && Promise.reject(new TeamError("down", "It is down.")))
          .catch((error) => step(task, "clean up").then(() => Promise.reject(error)));
        return `${passed},${has(task, "not reached")}`;
      };
    const deploy = deployments();
    const { run } = await (await deploy({ solo: code(() => false) })).ask("go");
    const patched = await deploy({ solo: code((task, name) => task.patched(name)) });
    const fresh = await patched.ask("go");
    isDown = false;
    expect((await retry(patched, run)).text).toBe("false,true");
    expect((await retry(patched, fresh.run)).text).toBe("true,true");
  });

  test("in a graph is false above where its node waits", async () => {
    const graph = (has: (task: Task, name: string) => boolean) =>
      new StateGraph(Annotation.Root({ input: Annotation<string>, output: Annotation<string> }))
        .addNode("wait", async ({ input }, config) => {
          const task = taskOf(config);
          const above = has(task, "above");
          await (input === "ask" ? task.ask("Who?") : interrupt("Who?"));
          await task.memory.set("seen", input);
          return { output: `${above},${has(task, "below")},${await task.memory.get("seen")}` };
        })
        .addEdge("__start__", "wait")
        .compile() as never as Agent;
    const deploy = deployments();
    const old = await deploy({ solo: graph(() => false) });
    const runs = { ask: (await old.ask("ask")).run, interrupt: (await old.ask("interrupt")).run };
    const patched = await deploy({ solo: graph((task, name) => task.patched(name)) });
    for (const [how, run] of Object.entries(runs)) {
      expect((await patched.ask("me", { continue: run })).text).toBe(`false,true,${how}`);
      expect((await patched.ask("me", { continue: (await patched.ask(how)).run })).text).toBe(`true,true,${how}`);
    }
  });
});

describe("a run that diverges", () => {
  test.each(["top", "leaf"])("at %s goes on with every answer and approval that it was given", async (changed) => {
    const paid: string[] = [];
    const agents: Record<string, Agent> = {
      top: async (task) => `${await task.approve("begin")} ${(await task.call("middle", "go")).text}`,
      middle: relay,
      async leaf(task) {
        const late = await task.ask("Quick?", { timeout: "1m" }).catch((error) => error.code);
        const said = [late, await task.approve("pay", 5)];
        await task.step("pay", async () => paid.push(task.id));
        return [...said, await task.approve("pay", 5), await task.approve("pay", 5)].join();
      },
    };
    const deploy = deployments();
    const old = await deploy(agents);
    const { run } = await old.ask("go");
    await old.ask("yes", { continue: run });
    await old.advance("2m");
    await old.ask("yes", { continue: run });

    const failed = await (await deploy({ ...agents, [changed]: diverging })).ask("yes", { continue: run });
    expect(failed.error).toMatchObject({ code: "replay_diverged", hint: expect.stringContaining("task.patched") });
    const mended = await deploy(agents);
    const retried = await retry(mended, run);
    expect((await mended.ask("no", { continue: retried.run })).text).toBe("true no_answer,true,true,false");
    expect(paid).toHaveLength(1);
  });

  test("keeps its deadline through a second divergence, and takes the old side of a later patch", async () => {
    const code =
      (change: (task: Task) => unknown): Agent =>
      async (task) => {
        const approved = await task.approve("begin");
        const changed = await change(task);
        await Promise.all([task.sleep("3d"), task.ask("Who?")]);
        return `${approved},${changed}`;
      };
    const deploy = deployments();
    const old = await deploy({ solo: code(() => false) });
    const { run } = await old.ask("go");
    await old.ask("yes", { continue: run });
    await old.advance("1ms");
    const { waiting } = await old.result(run);
    const broken = await deploy({ solo: code((task) => task.ask("New?")) });
    expect((await broken.ask("me", { continue: run })).error?.code).toBe("replay_diverged");

    const second = await retry(broken, run);
    const mended = await deploy({ solo: code((task) => task.patched("new") && task.ask("New?", { key: "new" })) });
    expect((await mended.ask("x", { continue: second.run })).error?.code).toBe("replay_diverged");
    const id = await beginRetry(mended, run);
    expect((await mended.result(id)).waiting).toEqual({ kind: "sleep", until: waiting!.until });
    await mended.advance("3d");
    expect((await mended.result(id)).text).toBe("true,false");
  });

  test("keeps a group's decisions and its say over a repeat, and an open approval keeps its id", async () => {
    const token = (name: string) => `${name}-token-0123456789abcdef`;
    const clients = { kim: { token: token("kim") }, boss: { token: token("boss"), groups: ["staff"] } };
    const approve = (task: Task, action: string) => task.approve(action, null, { by: "staff" });
    const desk: Agent = async (task) => {
      const decisions = await Promise.all([approve(task, "refund"), approve(task, "gift")]);
      const pay = () => task.step("pay", () => Promise.reject(new Error("Cut off.")), { idempotent: false });
      return [
        ...decisions,
        await pay()
          .catch(pay)
          .catch((error) => error.code),
      ].join();
    };
    const deploy = deployments({ clients });
    const old = await deploy({ top: relay, desk });
    const { run } = await old.ask("go");
    await old.advance("1ms");
    const asked = await old.approvals({ as: "boss" });
    const [refund = "", gift = ""] = ["refund", "gift"].map((name) => asked.find(({ action }) => action === name)?.id);
    const broken = await deploy({ top: relay, desk: diverging });
    await broken.approve(refund, { as: "boss" });
    await expect.poll(async () => (await broken.result(run)).error?.code).toBe("replay_diverged");

    const mended = await deploy({ top: relay, desk });
    const kim = { authorization: `Bearer ${clients.kim.token}` };
    const id = await beginRetry(mended, run, kim);
    expect(await mended.approvals({ as: "boss" })).toMatchObject([{ id: gift, run: id }]);
    const again = await deploy({ top: relay, desk: diverging });
    await again.deny(gift, { as: "boss" });
    await expect.poll(async () => (await again.result(id)).error?.code).toBe("replay_diverged");

    const last = await deploy({ top: relay, desk });
    const third = await beginRetry(last, id, kim);
    const [repeat] = await last.approvals({ as: "boss" });
    expect(repeat?.action).toContain('Repeat step "pay"');
    await last.deny(repeat!.id, { as: "boss" });
    await expect.poll(async () => (await last.result(third)).text).toBe("true,false,outcome_unknown");
  });

  test("keeps the event that woke it, which no other run takes meanwhile", async () => {
    const desk: Agent = async (task) => JSON.stringify(await task.waitFor("paid", { timeout: "1d" }));
    const deploy = deployments();
    const { run } = await (await deploy({ desk })).ask("go");
    const broken = await deploy({ desk: diverging });
    await broken.emit("paid", 5);
    await expect.poll(async () => (await broken.result(run)).error?.code).toBe("replay_diverged");
    const mended = await deploy({ desk });
    const other = await mended.ask("go");
    await mended.advance("2d");
    expect([(await retry(mended, run)).text, (await mended.result(other.run)).text]).toEqual(["5", "null"]);
  });

  test("fails the tool loop above it, whose model could only start the work again", async () => {
    const model = scriptedModel([{ toolCalls: [{ name: "ask_desk", input: { request: "go" } }] }, "Done."]);
    let desk: Agent = async (task) => String(await task.approve("pay"));
    const lead = { role: "assistant", tools: ["peers"], calls: ["desk"] };
    const running = await team({ lead, desk: (task) => desk(task) }, {}, { model });
    const { run } = await running.ask("go");
    await running.advance("1ms");
    const before = desk;
    desk = diverging;
    expect((await running.ask("yes", { continue: run })).error?.code).toBe("replay_diverged");
    desk = before;
    expect((await retry(running, run)).text).toBe("Done.");
  });

  test("is the only kind whose approvals a retry keeps, whatever a client claims", async () => {
    const solo: Agent = async (task) => task.approve("pay").then(() => task.reject("No."));
    const running = await team({ solo });
    const { run } = await running.ask("go");
    await running.ask("yes", { continue: run });
    const message = userMessage("go", { metadata: { "urn:a2a-team:v1": { retryOf: run, resume: true } } });
    const { result } = await rpc(running.url(), "SendMessage", { message });
    expect(result.task.status.state).toBe("TASK_STATE_INPUT_REQUIRED");
  });
});

test.for(["SQLite", "Postgres"])(
  "`check` on %s names the runs that would diverge, and does nothing",
  async (on, { skip }) => {
    skip(on === "Postgres" && noPostgres);
    const clerk = (change: string) => `
    import { appendFileSync } from "node:fs";
    export default async (task) => {
      const effect = (name) => task.step(name, async () => appendFileSync(new URL("effects", import.meta.url), name));
      const { text, files } = task.input;
      await effect(process.env.FIRST_STEP + task.history.length + files[0].bytes);
      ${change}
      await Promise.all([task.ask("Who?"), task.patched("beside") && effect("beside")]);
    };`;
    const agents = {
      desk: { run: "./desk.mjs", calls: ["clerk"] },
      clerk: { run: "./clerk.mjs", env: ["FIRST_STEP"] },
    };
    const store = on === "Postgres" ? { store: services.postgres.url, name: uniqueName() } : {};
    const dir = folder({
      "team.yaml": teamFile(agents, { port: await freePorts(), ...store }),
      ".env": "FIRST_STEP=look",
      "desk.mjs": "export default (task) => task.call('clerk', task.input)",
      "clerk.mjs": clerk("").replace('task.patched("beside")', "false"),
      effects: "",
      "note.txt": "note",
      "batch.jsonl": ["sound", "new step", "throws"]
        .map((text) => JSON.stringify({ text, files: ["note.txt"] }))
        .join("\n"),
    });
    await cli(dir, ["ask", "--batch", "batch.jsonl"]);
    const before = [(await cli(dir, ["runs", "--json"])).json, readFileSync(join(dir, "effects"), "utf8")];
    const change = `if (text === "new step") await effect("new"); if (text === "throws") null.name;`;
    writeFileSync(join(dir, "clerk.mjs"), clerk(change));

    const { code, json } = await cli(dir, ["check", "--json"]);
    const found = (request: string) => json.runs.find((listed: { request: string }) => listed.request === request);
    expect([code, json.valid, json.runs.length]).toEqual([1, false, 2]);
    expect(found("new step")).toMatchObject({
      agent: "clerk",
      code: "replay_diverged",
      message: expect.stringContaining(`step "new"`),
    });
    expect(found("throws").message).toContain("Cannot read properties of null");
    expect(before[0].map(({ run }: { run: string }) => run)).toContain(found("new step").run);
    expect([(await cli(dir, ["runs", "--json"])).json, readFileSync(join(dir, "effects"), "utf8")]).toEqual(before);
  },
);

test("`check` names a run that waits for a group which has been renamed", async () => {
  const port = await freePorts();
  const withGroup = (group: string) =>
    teamFile(
      { solo: { run: "./solo.mjs", approve: [{ action: "pay", by: group }] } },
      { port, clients: { asker: { token: "a".repeat(32) }, clerk: { token: "c".repeat(32), groups: [group] } } },
    );
  const dir = folder({
    "team.yaml": withGroup("staff"),
    "solo.mjs": "export default async (task) => task.step('pay', () => 'paid');",
  });
  const { run } = (await cli(dir, ["ask", "go", "--json"])).json;
  writeFileSync(join(dir, "team.yaml"), JSON.stringify(withGroup("finance")));
  const { code, json } = await cli(dir, ["check", "--json"]);
  expect([code, json.runs]).toMatchObject([1, [{ run, code: "group_unknown" }]]);
});
