import { LLMock } from "@copilotkit/aimock";
import { describe, expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import * as mini from "zod/mini";
import { DEFAULT_MODELS } from "../src/core/model/providers.ts";
import type { Agent, Prompt } from "../src/index.ts";
import { scriptedModel } from "../src/testing.ts";
import { localServer } from "./support/local-server.ts";
import { modelServer } from "./support/model-server.ts";
import { eventStream } from "./support/providers/server.ts";
import { team } from "./support/teams.ts";

const schema = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
const chat: Agent = async (task) => (await task.generate({ text: task.input.text, stream: true })).text;
const extract: Agent = async (task) => ({ text: "", data: (await task.generate({ text: "where", schema })).data });

describe.for([
  ...DEFAULT_MODELS.map((name) => [name, name.startsWith("openai/") ? "/v1" : ""]),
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
  const { ask } = await team({ chat }, { model: "anthropic/claude-haiku-5-5" });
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
  const model = ["openai/gpt-6-luna", broken.model, { ...sound.model, name: "openai/second" }];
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
  expect((await ask("안녕하세요")).warnings).toEqual([expect.stringMatching(/^모델 없이 진행합니다: /)]);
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

const withSchema =
  (given: unknown): Agent =>
  async (task) => {
    const { data } = await task.generate({ text: "when", schema: given as Prompt["schema"] });
    return { text: "", data };
  };

test("a zod schema is told to the model, checks its answer and transforms it", async () => {
  const day = z.object({
    day: z
      .string()
      .refine((text) => text !== "never")
      .transform((text) => text.toUpperCase()),
  });
  const model = scriptedModel([{ data: { day: "monday" } }, { data: { day: "never" } }, { data: { night: 1 } }]);
  const { ask } = await team({ solo: withSchema(day) }, {}, { model });
  expect((await ask("x")).data).toEqual({ day: "MONDAY" });
  expect(model.prompts[0]?.schema).toMatchObject({ properties: { day: { type: "string" } } });
  for (const _ of [1, 2])
    expect((await ask("x")).error).toMatchObject({
      code: "output_invalid",
      message: expect.stringContaining("data/day"),
    });
});

test.for<[string, unknown]>([
  ["an example", { city: "string" }],
  ["a bare shape", { city: z.string() }],
  ["a zod schema inside a JSON Schema", { type: "object", properties: { city: z.string() } }],
  ["a misspelt type", { type: "objet" }],
  ["a schema that cannot give its JSON Schema", mini.string()],
  ["a schema that JSON cannot hold", z.date()],
  ["a text", "an object with a city"],
])("%s as `schema` is an error before any call", async ([, given]) => {
  const { ask } = await team({ solo: withSchema(given) }, {}, { model: scriptedModel([]) });
  expect((await ask("x")).error?.code).toBe("schema_invalid");
});

test.for([
  ["<think>\nA draft:\n=== FILE: a.py ===\n```py\nwrong\n```\n</think>\n\nIt is 4.", "It is 4."],
  [" <thinking> a draft </thinking> It is 4.", "It is 4."],
  ["Perhaps 5.\n</think>\n\nIt is 4.", "It is 4."],
  ["Models write <think> and </think> tags.", "Models write <think> and </think> tags."],
  ["End it so:\n```\n</think>\n```", "End it so:\n```\n</think>\n```"],
  ["<table> is a tag.", "<table> is a tag."],
])("the answer of %j is %j", async ([reply, text]) => {
  const { ask, timeline } = await team({ helper: { role: "assistant" } }, {}, { model: scriptedModel([reply!]) });
  const result = await ask("2+2?");
  expect(result).toMatchObject({ text, files: [] });
  expect(JSON.stringify(await timeline(result.run))).not.toContain("draft");
});

test("a silent model falls to the next within the run's time, and is not waited for again", async () => {
  const silent = await modelServer(() => new Promise(() => {}));
  const good = await modelServer(() => "fine");
  const model = [silent.model, { ...good.model, name: "openai/good" }];
  const { ask } = await team({ chat }, { model, limits: { time: "6s" } });
  expect(await ask("hi")).toMatchObject({ text: "fine", warnings: [expect.stringContaining("sent nothing for 2 s")] });
  expect(await ask("hi")).toMatchObject({ text: "fine", models: ["openai/good"] });
  expect(silent.requests).toHaveLength(1);
  await expect.poll(() => silent.aborted).toBe(1);
});

test("a model that falls silent in its answer fails after its own timeout", async () => {
  const chunk = `data: ${JSON.stringify({ choices: [{ delta: { content: "Half" } }] })}\n\n`;
  const url = await localServer(() => {
    const body = new ReadableStream({ start: (stream) => stream.enqueue(Buffer.from(chunk)) });
    return new Response(body, { headers: { "content-type": "text/event-stream" } });
  });
  const { ask } = await team({ chat }, { model: { name: "openai/slow", url, timeout: "1500ms" } });
  expect(await ask("hi")).toMatchObject({
    error: { code: "model_timeout", transient: true },
    usage: { modelCalls: 1 },
  });
});

test("a file that is no picture is named to the model and to the person", async () => {
  const server = await modelServer(() => "fine");
  const solo: Agent = async (task) => (await task.generate({ text: "Look", files: task.input.files })).text;
  const { ask } = await team({ solo }, { model: server.model });
  const files = [{ name: "a.png", mediaType: "image/png", bytes: Buffer.from("not one") }];
  expect((await ask({ text: "x", files })).warnings).toEqual([expect.stringContaining("a.png was not shown")]);
  expect(JSON.stringify(server.requests[0].messages)).toContain("a.png cannot be shown");
});

test("a scripted model keeps each prompt as it was sent", async () => {
  const model = scriptedModel(["a", "b"]);
  const solo: Agent = async (task) => {
    const first = { role: "user" as const, text: "one" };
    const messages = [first];
    await task.generate({ messages });
    first.text = "changed";
    messages.push({ role: "user", text: "two" });
    return (await task.generate({ messages })).text;
  };
  await (await team({ solo }, {}, { model })).ask("x");
  expect(model.prompts.map(({ messages }) => messages?.map(({ text }) => text))).toEqual([["one"], ["changed", "two"]]);
});

test("a long prompt is priced at its tier", async () => {
  const cost = async (inputTokens: number) => {
    const usage = { prompt_tokens: inputTokens, completion_tokens: 0 };
    const url = await localServer(() =>
      eventStream([{ choices: [{ delta: { content: "ok" }, finish_reason: "stop" }], usage }]),
    );
    const { ask } = await team({ chat }, { model: { name: "openai/gpt-5.4", url } });
    return (await ask("hi")).usage.costUsd;
  };
  expect(await cost(100_000)).toBeCloseTo(0.25);
  expect(await cost(300_000)).toBeCloseTo(1.5);
});
