import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, running, start } from "../support/cli.ts";
import { folder, freePorts, rpc, teamFile, userMessage } from "../support/teams.ts";

const TRACE = `
  import { appendFileSync, existsSync } from "node:fs";
  const trace = (line) => appendFileSync(new URL("trace", import.meta.url), line + "\\n");`;

const PARENT = `${TRACE}
  export default async (task) => {
    await task.step("prepare", async () => trace("prepare") ?? null);
    return "parent: " + (await task.call("child", task.input)).text;
  };`;

/** It waits for a file named as its input, so that a test decides when the work may finish. */
const CHILD = `${TRACE}
  export default async (task) => {
    if (task.input.text === "poison") process.exit(1);
    if (task.input.text === "throw") throw new Error("thrown on request");
    await task.step("first half", async () => trace("first half " + task.input.text) ?? null);
    trace("waiting " + task.input.text);
    while (!existsSync(new URL(task.input.text, import.meta.url))) await new Promise((go) => setTimeout(go, 20));
    return "child";
  };`;

async function family() {
  const port = await freePorts();
  const agents = { parent: { run: "./parent.mjs", calls: ["child"] }, child: { run: "./child.mjs" } };
  const dir = folder({ "parent.mjs": PARENT, "child.mjs": CHILD, "team.yaml": teamFile(agents, { port }) });
  const trace = () => (existsSync(join(dir, "trace")) ? readFileSync(join(dir, "trace"), "utf8").split("\n") : []);
  return {
    dir,
    url: `http://127.0.0.1:${port + 1}`,
    trace,
    waiting: (name: string) => expect.poll(trace).toContain(`waiting ${name}`),
    release: (name: string) => writeFileSync(join(dir, name), ""),
    pids: async (): Promise<number[]> => (await cli(dir, ["status", "--json"])).json.map((agent: any) => agent.pid),
  };
}

function isAlive(pid: number): boolean {
  try {
    // A process whose parent is gone may stay a zombie where nothing reaps it.
    return (
      process.kill(pid, 0) && !(process.platform === "linux" && /\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8")))
    );
  } catch {
    return false;
  }
}

test.for(["parent", "child"])("kill -9 of the %s ends in the right answer under the same task id", async (victim) => {
  const { dir, trace, waiting, release, pids } = await family();
  await running(dir, ["up"]);
  const asked = start(dir, ["ask", "job", "--json"]);
  await waiting("job");
  const [{ run }] = (await cli(dir, ["runs", "--json"])).json;
  const before = await pids();
  const index = victim === "parent" ? 0 : 1;
  process.kill(before[index]!, "SIGKILL");
  release("job");
  expect((await asked.finished).json).toMatchObject({
    run,
    state: "completed",
    text: "parent: child",
    agents: ["parent", "child"],
  });
  expect(trace().filter((line) => /^(prepare|first)/.test(line))).toEqual(["prepare", "first half job"]);
  expect((await pids()).map((pid, at) => pid === before[at])).toEqual([index !== 0, index !== 1]);
});

test("killing `up` leaves no orphan, and the next `up` finishes the work", async () => {
  const { dir, url, waiting, release, pids } = await family();
  const up = await running(dir, ["up"]);
  const { result } = await rpc(url, "SendMessage", {
    message: userMessage("job"),
    configuration: { returnImmediately: true },
  });
  await waiting("job");
  const agents = await pids();
  up.child.kill("SIGKILL");
  await expect.poll(() => agents.filter(isAlive)).toEqual([]);
  expect((await cli(dir, ["show", result.task.id, "--json"])).json.state).toBe("working");

  release("job");
  release("other");
  expect((await cli(dir, ["ask", "other"])).code).toBe(0);
  expect((await cli(dir, ["show", result.task.id, "--json"])).json.state, "`ask` resumes no other run").toBe("working");
  await running(dir, ["up"]);
  await expect.poll(async () => (await cli(dir, ["show", result.task.id, "--json"])).json.text).toBe("parent: child");
});

test("a task that keeps killing its process fails, and the task beside it does not", async () => {
  const { dir, waiting, release } = await family();
  await running(dir, ["up"]);
  const innocent = start(dir, ["ask", "job", "--json"]);
  await waiting("job");
  const poison = start(dir, ["ask", "poison", "--json"]);
  await expect
    .poll(() => readFileSync(join(dir, ".a2a-team/agents/child/agent.log"), "utf8").split("started again").length)
    .toBeGreaterThan(2);
  release("job");
  expect((await poison.finished).json.error.code).toBe("task_crashed");
  expect((await innocent.finished).json.text).toBe("parent: child");
});

test("two `ask` commands run at once with no team up, and Ctrl-C cancels only its own", async () => {
  const { dir, waiting, release } = await family();
  const [first, second, third] = ["a", "b", "c"].map((name) => start(dir, ["ask", name, "--json"]));
  await Promise.all(["a", "b", "c"].map(waiting));
  third!.child.kill("SIGINT");
  expect(await third!.finished).toMatchObject({ code: 1, json: { state: "canceled" } });
  release("a");
  expect((await first!.finished).json.text).toBe("parent: child");
  release("b");
  expect((await second!.finished).json.text).toBe("parent: child");
});

test("`cancel` reaches a run that another command's private team is running", async () => {
  const { dir, waiting } = await family();
  const asked = start(dir, ["ask", "job", "--json"]);
  await waiting("job");
  const [{ run }] = (await cli(dir, ["runs", "--json"])).json;
  expect((await cli(dir, ["cancel", run])).code).toBe(0);
  expect((await asked.finished).json.state).toBe("canceled");
});

test("`up --detach` stays until `down`, and keeps no second copy of the agents' logs", async () => {
  const { dir, pids } = await family();
  expect((await cli(dir, ["up", "--detach"])).code).toBe(0);
  const agents = await pids();
  try {
    expect(agents.filter(isAlive)).toHaveLength(2);
    expect((await cli(dir, ["up"])).stderr).toContain("already up");
    await cli(dir, ["ask", "throw"]);
  } finally {
    await cli(dir, ["down"]);
  }
  const logs = ["agents/child/agent.log", "up.log"].map((name) => readFileSync(join(dir, ".a2a-team", name), "utf8"));
  expect(logs.map((log) => log.includes("thrown on request"))).toEqual([true, false]);
  expect(agents.filter(isAlive)).toEqual([]);
  expect((await cli(dir, ["status"])).stdout).toMatch(/parent +down/);
});
