// The wire behaviour of a real model behind an OpenAI-compatible address, whatever its wit.
// MODEL_URL=http://127.0.0.1:8080/v1 [MODEL_NAME=...] [MODEL_KEY=...] npm run test:model
import { expect, test } from "vitest";
import { z } from "zod";
import { type Agent, type ChatMessage, defineTool } from "../../src/index.ts";
import { cli } from "../support/cli.ts";
import { folder, team, teamFile } from "../support/teams.ts";

const { MODEL_URL: url, MODEL_NAME = "local", MODEL_KEY: key } = process.env;
if (!url) throw new Error("Set MODEL_URL to an OpenAI-compatible address, such as http://127.0.0.1:8080/v1.");
const model = { name: `openai/${MODEL_NAME}`, url, key, price: { input: 1, output: 2 }, max_output_tokens: 80 };

test("an answer streams in pieces, and its usage is reported and priced", async () => {
  const dir = folder({ "team.yaml": teamFile({ helper: { role: "assistant" } }, { model }) });
  const { json } = await cli(dir, ["ask", "What is the capital of France?", "--json"]);
  console.log(JSON.stringify({ text: json.text, usage: json.usage }));
  expect(json).toMatchObject({ state: "completed", basis: "model", usage: { modelCalls: 1, complete: true } });
  expect(json.usage.costUsd).toBeCloseTo((json.usage.inputTokens + 2 * json.usage.outputTokens) / 1e6, 10);
  const events = (await cli(dir, ["show", json.run, "--events"])).stdout.trim().split("\n");
  const chunks = events.map((line) => JSON.parse(line).artifactUpdate?.artifact.parts[0].text).filter(Boolean);
  expect(chunks.length).toBeGreaterThan(1);
  expect(chunks.join("")).toBe(json.text);
});

test("an answer comes in its schema", async () => {
  const schema = {
    type: "object",
    properties: { city: { enum: ["Paris", "Seoul"] } },
    required: ["city"],
    additionalProperties: false,
  };
  const solo: Agent = async (task) => ({
    text: "",
    data: (await task.generate({ text: task.input.text, schema })).data,
  });
  const { data, usage } = await (await team({ solo }, { model })).ask("Which city is the capital of France?");
  console.log(JSON.stringify({ data, usage }));
  expect(data).toEqual({ city: expect.stringMatching(/^(Paris|Seoul)$/) });
});

test("a token limit caps the output", async () => {
  const solo: Agent = async (task) => (await task.generate("Write a long story about the sea.")).text;
  const { error, usage, text } = await (await team({ solo }, { model, limits: { tokens: 25 } })).ask("go");
  console.log(JSON.stringify({ text, usage }));
  expect(error?.code).toBe("budget_exceeded");
  expect(usage.outputTokens).toBeGreaterThan(0);
  expect(usage.outputTokens).toBeLessThan(25);
});

test("tools with no `run` come back as calls, whose results the agent can send", async () => {
  const input = { type: "object", properties: { city: { enum: ["Paris", "Seoul"] } }, required: ["city"] };
  const tools = [{ name: "weather", description: "Gives the weather in one city", input }];
  const solo: Agent = async (task) => {
    const messages: ChatMessage[] = [{ role: "user", text: task.input.text }];
    const calls: string[] = [];
    for (let turn = 0; turn < 3; turn += 1) {
      const { text, toolCalls } = await task.generate({ messages, tools, temperature: 0 });
      if (toolCalls.length === 0) return { text, data: calls };
      messages.push({ role: "assistant", text, toolCalls });
      for (const call of toolCalls) {
        calls.push(`${call.name} ${call.input.city}`);
        messages.push({ role: "tool", toolCallId: call.id, text: `It is 21 degrees in ${call.input.city}.` });
      }
    }
    return { text: "", data: calls };
  };
  const options = { parallel_tool_calls: true };
  const { ask } = await team({ solo }, { model: { ...model, max_output_tokens: 300, options } });
  const { text, data, usage, error } = await ask("What is the weather in Paris and in Seoul?");
  console.log(JSON.stringify({ text, data, usage, error }));
  expect(data).toContainEqual(expect.stringMatching(/^weather (Paris|Seoul)$/));
  expect(usage.modelCalls).toBeGreaterThan(1);
  expect(usage.complete).toBe(true);
});

test("`generate` runs the tools that the model calls, and the answer has their results", async () => {
  const DEGREES = { Paris: 17, Seoul: 29 };
  const asked: string[] = [];
  const weather = defineTool({
    name: "weather",
    description: "Gives the weather in one city",
    input: z.object({ city: z.enum(["Paris", "Seoul"]) }),
    run({ city }) {
      asked.push(city);
      return `It is ${DEGREES[city]} degrees in ${city}.`;
    },
  });
  const solo: Agent = (task) => task.generate({ text: task.input.text, tools: [weather], temperature: 0 });
  const { ask } = await team({ solo }, { model: { ...model, options: { parallel_tool_calls: true } } });
  const { text, usage, error, warnings } = await ask("What is the weather in Paris and in Seoul?");
  console.log(JSON.stringify({ text, asked, usage, error, warnings }));
  expect(error).toBeNull();
  expect(new Set(asked)).toEqual(new Set(["Paris", "Seoul"]));
  expect(text).toContain("17");
  expect(text).toContain("29");
  expect(usage.modelCalls).toBeGreaterThan(1);
  expect(usage.complete).toBe(true);
});
