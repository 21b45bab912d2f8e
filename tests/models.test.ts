import { LLMock } from "@copilotkit/aimock";
import { describe, expect, onTestFinished, test } from "vitest";
import type { Agent } from "../src/index.ts";
import { scriptedModel } from "../src/testing.ts";
import { modelServer } from "./support/model-server.ts";
import { team } from "./support/teams.ts";

const schema = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
const chat: Agent = async (task) => (await task.generate({ text: task.input.text, stream: true })).text;
const extract: Agent = async (task) => ({ text: "", data: (await task.generate({ text: "where", schema })).data });

describe.for([
  ["openai/gpt-5-mini", "/v1"],
  ["anthropic/claude-haiku-4-5", ""],
  ["google/gemini-2.5-flash", ""],
  ["ollama/llama3.2", ""],
])("%s", ([name, path]) => {
  async function ask(agent: Agent, text: string) {
    const mock = new LLMock({ port: 0, host: "127.0.0.1" });
    const usage = {
      prompt_tokens: 11,
      completion_tokens: 7,
      input_tokens: 11,
      output_tokens: 7,
      promptTokenCount: 11,
      candidatesTokenCount: 7,
    };
    mock.onMessage("hello", { content: "안녕하세요, how can I help you today?", usage });
    mock.onMessage("where", { content: '{"city":"Seoul"}' });
    mock.onMessage("weather", { toolCalls: [{ name: "forecast", arguments: '{"city":"Busan"}' }] });
    mock.onMessage("refuse", { error: { message: "bad key", type: "authentication_error" }, status: 401 });
    await mock.start();
    onTestFinished(() => mock.stop());
    return (await team({ agent }, { model: { name, url: mock.url + path, key: "a-test-key" } })).ask(text);
  }

  test("streams text, and counts and prices it", async () => {
    const { text, usage, models, error } = await ask(chat, "hello");
    expect({ text, models, error }).toEqual({
      text: "안녕하세요, how can I help you today?",
      models: [name],
      error: null,
    });
    expect(usage.modelCalls).toBe(1);
    // The mock gives no counts in Ollama's format.
    if (name!.startsWith("ollama")) return;
    expect(usage).toMatchObject({ inputTokens: 11, outputTokens: 7, complete: true });
    expect(usage.costUsd).toBeGreaterThan(0);
  });

  test("answers in a schema", async () => {
    expect((await ask(extract, "x")).data).toEqual({ city: "Seoul" });
  });

  test("calls a tool", async () => {
    const tools = [{ name: "forecast", description: "The weather", input: schema }];
    const result = await ask(
      async (task) => ({ text: "", data: (await task.generate({ text: "weather", tools })).toolCalls }),
      "x",
    );
    expect(result.data).toMatchObject([{ name: "forecast", input: { city: "Busan" } }]);
  });

  test("a refused key is named", async () => {
    expect((await ask(chat, "refuse")).error).toMatchObject({
      code: "model_key_refused",
      message: expect.stringContaining("`key`"),
    });
  });
});

test("a missing key is named", async () => {
  const { ask } = await team({ chat }, { model: "anthropic/claude-haiku-4-5" });
  expect((await ask("hi")).error).toMatchObject({
    code: "model_key_missing",
    message: expect.stringContaining("ANTHROPIC_API_KEY"),
  });
});

test("work that needs a model fails without one, and says how to set it", async () => {
  const { ask } = await team({ writer: { role: "assistant" } });
  expect(await ask("hi")).toMatchObject({
    text: "",
    error: { code: "no_model", hint: expect.stringContaining("`model`") },
  });
});

test("a retry waits as long as Retry-After says, and a refusal is not counted", async () => {
  const times: number[] = [];
  const server = await modelServer(() =>
    times.push(Date.now()) === 1 ? { status: 429, headers: { "retry-after": "1" } } : "fine",
  );
  const { ask } = await team({ chat }, { model: server.model });
  expect(await ask("hi")).toMatchObject({ text: "fine", usage: { ...server.counted, modelCalls: 1, complete: true } });
  expect(times[1]! - times[0]!).toBeGreaterThanOrEqual(990);
});

test("a list is tried in order, and text from a model that broke off is replaced", async () => {
  const broken = await modelServer(() => ({ text: "half an", breakOff: true }));
  const sound = await modelServer(() => "a whole answer");
  const model = ["openai/gpt-5-mini", broken.model, { ...sound.model, name: "openai/second" }];
  const { ask } = await team(
    { chat: async (task) => void (await task.generate({ text: "hi", stream: true })) },
    { model },
  );
  expect(await ask("hi")).toMatchObject({
    text: "a whole answer",
    models: ["openai/scripted", "openai/second"],
    usage: { modelCalls: 2, complete: false },
    warnings: [expect.stringContaining("Fell back to openai/second")],
  });
});

test("a list that ends in none falls back to no model, and says so", async () => {
  const down = await modelServer(() => ({ status: 500 }));
  const solo: Agent = (task) =>
    task.generate("hi").then(
      ({ text }) => text,
      (error) => error.code,
    );
  const { ask } = await team({ solo }, { model: [{ ...down.model, retries: 0 }, "none"] });
  expect(await ask("hi")).toMatchObject({
    text: "no_model",
    models: [],
    warnings: [expect.stringContaining("Fell back to no model")],
  });
});

test("the provider's key is not sent to another address", async () => {
  const server = await modelServer(() => "fine");
  const { ask } = await team({ chat }, { model: server.model }, { env: { OPENAI_API_KEY: "the-real-key" } });
  expect((await ask("hi")).text).toBe("fine");
  expect(server.requests[0].headers.authorization).not.toContain("the-real-key");
});

test.for([
  '```json\n{"city":"Seoul"}\n```',
  '<think>{"city": 1}?</think>\n{"city":"Seoul"}',
  'Here it is: {"city":"Seoul"}.',
])("%j is taken as its JSON", async (reply) => {
  const { ask } = await team({ extract }, {}, { model: scriptedModel([reply]) });
  expect((await ask("x")).data).toEqual({ city: "Seoul" });
});

test("an answer outside its schema, or cut short, is an error that says which", async () => {
  const server = await modelServer((_request, turn) =>
    turn === 1 ? '{"city": 1}' : { text: '{"city": "Se', finish: "length" },
  );
  const { ask } = await team({ extract }, { model: server.model });
  expect((await ask("x")).error).toMatchObject({
    code: "output_invalid",
    message: expect.stringContaining("data/city"),
  });
  expect((await ask("x")).error?.code).toBe("output_truncated");
});
