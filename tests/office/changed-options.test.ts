import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import type { Agent } from "../../src/index.ts";
import { type ScriptedReply, scriptedModel, testTeam } from "../../src/testing.ts";
import { lead, plan } from "../orchestrator/workers.ts";
import { folder, teamFile } from "../support/teams.ts";
import { tavilyServer } from "./tavily-server.ts";

const asks: Agent = (task) => task.ask("Sure?");

/** Leaves a run waiting, gives the entry more options, and answers after a restart. */
async function across(entry: object, added: object, before?: ScriptedReply[], after?: ScriptedReply[]) {
  const dir = folder();
  async function ask(options: object, replies: ScriptedReply[] | undefined, text: string, run?: string) {
    const code = { run: "./unused.js" };
    writeFileSync(join(dir, "team.yaml"), stringify(teamFile({ entry: { ...entry, ...options }, a: code, b: code })));
    const settings = { stateDir: join(dir, "state"), ...(replies && { model: { entry: scriptedModel(replies) } }) };
    const running = await testTeam(join(dir, "team.yaml"), { a: asks, b: asks }, settings);
    return running.ask(text, run ? { continue: run } : {}).finally(running.stop);
  }
  const waiting = await ask({}, before, "Who is Acme?");
  expect(waiting.state).toBe("input-required");
  return ask(added, after, "yes", waiting.run);
}

test("an orchestrator's run finishes after its instruction, fallback or steps have changed", async () => {
  const planned = await across(lead(["a", "b"]), { instruction: "Be brief.", fallback: ["b"] }, [plan(["x", "a"])], []);
  expect(planned).toMatchObject({ error: null, text: "yes" });
  const steps = [{ agent: "a", instruction: "Be brief." }, { agent: "b" }];
  expect(await across(lead(["a", "b"], { steps: [{ agent: "a" }] }), { steps })).toMatchObject({ text: "yes" });
});

test("an assistant's run finishes after its instruction, tools and `confirm` have changed", async () => {
  const { search, queries } = await tavilyServer(() => []);
  const result = await across(
    { role: "assistant", tools: ["web_search"], search, calls: ["a"] },
    { instruction: "Be brief.", tools: ["web_search", "peers"], confirm: false },
    [{ toolCalls: [{ name: "web_search", input: { query: "Acme" } }] }, { data: { search: "unasked" } }],
    ["Nobody knows."],
  );
  expect([result.error, result.text, queries]).toEqual([null, "Nobody knows.", ["Acme"]]);
});
