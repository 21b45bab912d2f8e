import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { testTeam } from "../src/testing.ts";
import { cli } from "./support/cli.ts";
import { modelServer } from "./support/model-server.ts";
import { folder, rpc, teamFile, userMessage } from "./support/teams.ts";

const IMPORTS = `
  import { appendFileSync, existsSync, writeFileSync } from "node:fs";
  import { Annotation, interrupt, MessagesAnnotation, StateGraph } from "@langchain/langgraph";
  const Plain = Annotation.Root({ input: Annotation, output: Annotation });`;

/** A team whose first agent is this graph, in a folder that has this project's packages. */
function graphFolder(source: string, settings: object = {}, others: Record<string, object> = {}): string {
  const agents = { graph: { run: "./graph.ts", calls: Object.keys(others) }, ...others };
  const dir = folder({
    "graph.ts": IMPORTS + source,
    "echo.mjs": "export default (task) => 'echo ' + task.input.text",
    "team.yaml": teamFile(agents, settings),
  });
  symlinkSync(resolve("node_modules"), join(dir, "node_modules"));
  return dir;
}

function agentOn(url: string): string {
  return `
    import { ChatOpenAI } from "@langchain/openai";
    import { peerTool } from "a2a-team/langgraph";
    import { createAgent } from "langchain";
    const model = new ChatOpenAI({ model: "gpt-4o-mini", apiKey: "unused", maxRetries: 0, configuration: { baseURL: "${url}" } });
    export default createAgent({ model, tools: [peerTool("helper", "Helps")] });`;
}

test("a graph's tokens stream, its tools show as progress, and its model calls are on the run's budget", async () => {
  const server = await modelServer((_request, turn) =>
    turn === 1 ? { toolCalls: [{ name: "ask_helper", input: { request: "ping" } }] } : "It said echo ping",
  );
  const dir = graphFolder(agentOn(server.model.url), {}, { helper: { run: "./echo.mjs" } });
  const { json } = await cli(dir, ["ask", "go", "--json"]);
  expect(json).toMatchObject({
    text: "It said echo ping",
    agents: ["graph", "helper"],
    models: ["openai/gpt-4o-mini"],
  });
  expect(json.usage).toMatchObject({ ...server.counted, complete: true });
  expect(json.usage.costUsd).toBeGreaterThan(0);
  expect(server.requests[1].messages.at(-1)).toMatchObject({ role: "tool", content: "echo ping" });
  const { stdout } = await cli(dir, ["show", json.run, "--events"]);
  expect(stdout).toContain("Using ask_helper");
  expect(stdout).toContain('"parts":[{"text":"said "}]');
});

test("a graph that would call its model for ever is stopped at the limit", async () => {
  const server = await modelServer(() => ({ toolCalls: [{ name: "ask_helper", input: { request: "again" } }] }));
  const dir = graphFolder(agentOn(server.model.url), { limits: { model_calls: 3 } }, { helper: { run: "./echo.mjs" } });
  expect((await cli(dir, ["ask", "go", "--json"])).json.error?.code).toBe("budget_exceeded");
  expect(server.counted.modelCalls).toBe(3);
});

test("an interrupt that is repeated in the same words gets a new answer each time, across restarts", async () => {
  const dir = graphFolder(`
    export default new StateGraph(Plain).addNode("ask", () => {
      const answers = [];
      while (!/^\\d+$/.test(answers.at(-1) ?? "")) answers.push(interrupt("Age?"));
      return { output: answers.join() };
    }).addEdge("__start__", "ask").compile();`);
  const { code, json } = await cli(dir, ["ask", "go", "--json"]);
  expect([code, json.question.text]).toEqual([3, "Age?"]);
  expect((await cli(dir, ["ask", "old", "--continue", json.run])).code).toBe(3);
  expect((await cli(dir, ["ask", "41", "--continue", json.run])).stdout).toBe("old,41\n");
});

test("a conversation is a thread, which another person's use of its id does not open", async () => {
  const clients = { first: { token: "first-token" }, second: { token: "second-token" } };
  const dir = graphFolder(
    `export default new StateGraph(MessagesAnnotation).addNode("count", ({ messages }) => {
      if (messages.at(-1).text === "fail") throw new Error("no");
      return { messages: [{ role: "ai", content: String(messages.length) }] };
    }).addEdge("__start__", "count").compile();`,
    { clients },
  );
  const { ask, url, stop } = await testTeam(join(dir, "team.yaml"));
  onTestFinished(stop);
  const first = await ask("a");
  expect((await ask("fail", { continue: first.run })).state).toBe("failed");
  expect((await ask("b", { continue: first.run })).text).toBe("3");
  const message = userMessage("c", { contextId: first.conversation });
  const { result } = await rpc(url(), "SendMessage", { message }, { authorization: "Bearer second-token" });
  expect(result.task.artifacts[0].parts[0].text).toBe("1");
});

test("a graph whose process is killed resumes at the last node", async () => {
  const dir = graphFolder(
    `const trace = (name) => appendFileSync(new URL("trace", import.meta.url), name + " ");
    const marker = new URL("killed", import.meta.url);
    export default new StateGraph(Plain)
      .addNode("first", () => { trace("first"); return { output: "a" }; })
      .addNode("second", ({ output }) => {
        trace("second");
        if (!existsSync(marker)) { writeFileSync(marker, ""); process.kill(process.pid, "SIGKILL"); }
        return { output: output + "b" };
      })
      .addEdge("__start__", "first").addEdge("first", "second").compile();`,
  );
  expect((await cli(dir, ["ask", "go"])).stdout).toBe("ab\n");
  expect(readFileSync(join(dir, "trace"), "utf8")).toBe("first second second ");
});

test("the template asks for the city, fans out, and hands the findings on as data", async () => {
  const dir = folder();
  cpSync("examples/langgraph", dir, { recursive: true });
  const asked = await cli(dir, ["ask", "Plan a weekend", "--json"]);
  expect(asked.json.question?.text, asked.stderr).toBe("Which city: Busan or Seoul?");
  const { json } = await cli(dir, ["ask", "Seoul", "--continue", asked.json.run, "--json"]);
  expect(json.agents.toSorted()).toEqual(["food", "planner", "sights", "transport", "writer"]);
  for (const word of ["Gyeongbokgung", "Gwangjang", "subway"]) expect(json.text).toContain(word);
  expect(json.sources).toHaveLength(3);
});
