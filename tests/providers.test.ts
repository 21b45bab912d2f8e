import { describe, expect, test } from "vitest";
import type { Agent, Prompt } from "../src/index.ts";
import { type Turn, USAGE } from "./support/providers/api.ts";
import { eventStream, PROVIDERS, type ProviderName, providerServer } from "./support/providers/server.ts";
import { folder, team } from "./support/teams.ts";

const ORDER = {
  type: "object",
  properties: { item: { type: "string" }, count: { type: "integer" } },
  required: ["item", "count"],
};
const TOOLS = ["order", "price"].map((name) => ({ name, description: name, input: ORDER }));
const nails = { item: "nails", count: 2500 };
const glue = { item: "glue", count: 1 };
const THREE_TURNS: Turn[] = [
  {
    text: "Looking.",
    calls: [
      ["price", nails],
      ["price", glue],
    ],
  },
  {
    calls: [
      ["price", glue],
      ["order", nails],
    ],
  },
  { text: "Ordered." },
];

const asking =
  (prompt: Prompt): Agent =>
  async (task) => {
    const { text, data } = await task.generate({ text: task.input.text, ...prompt });
    return { text, data };
  };

/** A program's own loop, which builds its messages from `text` and `toolCalls` alone. */
function loop(ran: string[] = [], pause = false): Agent {
  return async (task) => {
    const messages: NonNullable<Prompt["messages"]> = [{ role: "user", text: task.input.text }];
    for (;;) {
      const { text, toolCalls } = await task.generate({ messages, tools: TOOLS });
      if (toolCalls.length === 0) return text;
      if (pause && messages.length === 1) await task.ask("Go on?");
      messages.push({
        role: "assistant",
        text,
        toolCalls: toolCalls.map(({ id, name, input }) => ({ id, name, input })),
      });
      for (const { id, name, input } of toolCalls.toReversed()) {
        ran.push(`${name} ${input.count} ${input.item}`);
        messages.push({ role: "tool", toolCallId: id, text: `${name} ${input.item}` });
      }
    }
  };
}

const PNG = Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), Buffer.alloc(600_000, 1)]);
const JPEG = Buffer.from("ffd8ffe000104a464946", "hex");

/** Schemas as MCP servers give them. */
const AWKWARD = {
  choice: {
    anyOf: [
      { type: "object", properties: { kind: { const: "id" }, id: { type: "integer" } }, required: ["kind", "id"] },
      { type: "object", properties: { kind: { const: "name" }, name: { type: "string" } }, required: ["kind", "name"] },
    ],
  },
  tree: {
    $ref: "#/$defs/node",
    $defs: { node: { type: "object", properties: { children: { type: "array", items: { $ref: "#/$defs/node" } } } } },
  },
  both: {
    allOf: [{ properties: { a: { type: "string" } } }, { properties: { b: { $ref: "#/allOf/0/properties/a" } } }],
  },
  empty: {},
  odd: {
    $schema: "http://json-schema.org/draft-04/schema#",
    type: "object",
    properties: {
      link: { type: "string", format: "uri", pattern: "^https", required: true },
      above: { type: "number", minimum: 0, exclusiveMinimum: true },
      level: { enum: [1, "two", null] },
      list: { type: "array" },
      pair: { type: "array", items: [{ type: "string" }, { type: "number" }] },
      either: { type: ["string", "array", "null"], items: { type: "string" } },
      one: { oneOf: [{ type: "string" }, { type: "object", propertyNames: { maxLength: 3 } }] },
      anything: true,
      whatever: { type: "any" },
      remote: { $ref: "other.json#/thing" },
      "filter[name]": { type: "string" },
      이름: { type: "string" },
    },
    required: ["link", "gone", "이름"],
  },
};

describe.for(PROVIDERS)("%s", (provider) => {
  async function teamOn(agent: Agent, replies: Parameters<typeof providerServer>[1], settings: object = {}) {
    const server = await providerServer(provider, replies);
    return { ...server, ...(await team({ agent }, { model: server.model, ...settings })) };
  }
  const signatures = (...numbers: number[]) => numbers.map((number) => `${provider}-signature-${number}`);

  test("a program's loop of three turns with parallel calls keeps its reasoning through a restart", async () => {
    const { model, seen, refusals } = await providerServer(provider, THREE_TURNS);
    const stateDir = folder();
    const start = () => team({ agent: loop([], true) }, { model }, { stateDir });
    const first = await start();
    const waiting = await first.ask("go");
    await first.stop();
    const result = await (await start()).ask("yes", { continue: waiting.run });
    expect(result).toMatchObject({ text: "Ordered.", warnings: [], usage: { modelCalls: 3, complete: true } });
    expect(refusals).toEqual([]);
    expect(seen.map((request) => request.signatures)).toEqual([[], signatures(1), signatures(1, 2)]);
    expect(seen[2]!.results).toEqual(["price nails", "price glue", "price glue", "order nails"]);
  });

  test("the assistant's loop passes too", async () => {
    const call = (name: string): NonNullable<Turn["calls"]>[number] => [name, {}];
    const turns = [{ calls: [call("a"), call("b")] }, { calls: [call("c"), call("d")] }, { text: "Done." }];
    const { model, seen, refusals } = await providerServer(provider, turns);
    const { ask } = await team({ desk: { role: "assistant", tools: ["run_code"] } }, { model });
    expect(await ask("go")).toMatchObject({ text: "Done.", error: null });
    expect(refusals).toEqual([]);
    expect(seen[2]!.signatures).toEqual(signatures(1, 2));
    expect(seen[2]!.results).toHaveLength(4);
  });

  test("it takes over a loop that another provider began, and gets none of its reasoning", async () => {
    const other: ProviderName = provider === "compatible" ? "anthropic" : "compatible";
    const first = await providerServer(other, [
      THREE_TURNS[0]!,
      ...[1, 2].map(() => new Response("", { status: 400 })),
    ]);
    const second = await providerServer(provider, THREE_TURNS.slice(1));
    const { ask } = await team({ agent: loop() }, { model: [first.model, second.model] });
    expect((await ask("go")).text).toBe("Ordered.");
    expect(second.refusals).toEqual([]);
    expect(second.seen.map((request) => request.signatures)).toEqual([[], signatures(1)]);
  });

  test("every tool is offered, whatever its schema", async () => {
    const tools = Object.entries(AWKWARD).map(([name, input]) => ({ name, description: name, input }));
    const { ask, seen, refusals } = await teamOn(asking({ tools }), [{ text: "fine" }]);
    expect((await ask("go")).error).toBeNull();
    expect(refusals).toEqual([]);
    const offered = Object.fromEntries(seen[0]!.tools.map((tool) => [tool.name, tool]));
    expect(Object.keys(offered)).toEqual(Object.keys(AWKWARD));
    expect(offered.choice!.schema).toMatchObject({ properties: { id: {}, name: {} }, required: ["kind"] });
    expect(offered.tree!.schema.properties.children.items.type).toBe("object");
    expect(offered.both!.schema.properties).toEqual({ a: { type: "string" }, b: { type: "string" } });
    for (const said of ["^https", "two", "filter[name]", "이름"]) expect(JSON.stringify(offered.odd)).toContain(said);
  });

  test.for(['{"item":"nails","count":25', "nails, please", "[1]"])(
    "arguments of %j are not run, and the model is told",
    async (broken) => {
      const ran: string[] = [];
      const turns: Turn[] = [
        { text: "Let me look.", calls: [["order", broken]] },
        { calls: [["order", nails]] },
        { text: "Ordered." },
      ];
      const { ask, seen, refusals } = await teamOn(loop(ran), turns);
      expect(await ask("go")).toMatchObject({ text: "Ordered.", usage: { modelCalls: 3 } });
      expect(ran).toEqual(["order 2500 nails"]);
      expect(JSON.stringify(seen[1]!.body)).toContain("was not run");
      expect(refusals).toEqual([]);
    },
  );

  test("pictures of a person and of a tool go as pictures, and their bytes are not budgeted", async () => {
    const messages: Prompt["messages"] = [
      { role: "user", text: "", files: [{ name: "a.png", mediaType: "image/png", bytes: PNG }] },
      { role: "assistant", text: "", toolCalls: ["1", "2"].map((id) => ({ id, name: "order", input: nails })) },
      { role: "tool", toolCallId: "1", text: "", files: [{ name: "b.png", mediaType: "image/png", bytes: JPEG }] },
      { role: "tool", toolCallId: "2", text: "none" },
    ];
    const { ask, seen } = await teamOn(asking({ messages, tools: TOOLS }), [{ text: "Nails." }], {
      limits: { tokens: 10_000 },
    });
    expect(await ask("What is it?")).toMatchObject({ text: "Nails.", warnings: [] });
    expect(seen[0]!.pictures).toEqual([PNG.toString("base64"), JPEG.toString("base64")]);
  });

  test.for([
    [{ type: "object", properties: { city: { type: "string" }, zip: { type: "string" } } }, { city: "Seoul" }],
    [{ type: "array", items: { type: "number" } }, [1, 2]],
  ] as const)("it answers in the schema %j", async ([schema, data]) => {
    const { ask } = await teamOn(asking({ schema }), [{ text: JSON.stringify(data) }]);
    expect(await ask("go")).toMatchObject({ data, usage: { modelCalls: 1 } });
  });

  test("cached input is priced as cached", async () => {
    const server = await providerServer(provider, [{ text: "fine" }]);
    const model = { ...server.model, price: { input: 10, cache_read: 1, output: 100 } };
    const { usage } = await (await team({ agent: asking({}) }, { model })).ask("go");
    const cached = provider === "ollama" ? 0 : USAGE.cached;
    expect(usage).toMatchObject({ inputTokens: USAGE.input, outputTokens: USAGE.output });
    expect(usage.costUsd).toBeCloseTo(((USAGE.input - cached) * 10 + cached + USAGE.output * 100) / 1e6, 10);
  });

  test("a stream that ends early is no answer", async () => {
    const early = (events: any[]) =>
      provider === "google"
        ? [{ candidates: [{ content: events[0].candidates[0].content }] }]
        : events.slice(0, provider === "anthropic" ? -2 : -1);
    const { ask } = await teamOn(asking({}), [(eventsOf) => early(eventsOf({ text: "half an" }))]);
    expect((await ask("go")).error).toMatchObject({ code: "model_interrupted", transient: true });
  });
});

async function answerOf(
  provider: ProviderName,
  replies: Parameters<typeof providerServer>[1],
  prompt: Prompt = {},
  more = {},
) {
  const server = await providerServer(provider, replies);
  const { ask } = await team({ agent: asking(prompt) }, { model: { ...server.model, ...more } });
  return { ...server, result: await ask("go") };
}

test.for([
  ["anthropic", "refusal", "model_refused"],
  ["anthropic", "model_context_window_exceeded", "model_context_full"],
  ["google", "RECITATION", "model_refused"],
  ["google", "SAFETY", "model_refused"],
  ["openai", "content_filter", "model_refused"],
  ["compatible", "error", "model_interrupted"],
  ["compatible", "model_length", "model_context_full"],
  ["compatible", "insufficient_system_resource", "model_interrupted"],
] as const)("%s's stop for %s is a failure that names it, and is paid for", async ([provider, stop, code]) => {
  const { result, seen } = await answerOf(provider, [{ text: "Half a", stop }]);
  expect(result.error).toMatchObject({ code, message: expect.stringContaining(stop) });
  expect(result.usage).toMatchObject({ modelCalls: 1, outputTokens: USAGE.output });
  expect(seen).toHaveLength(1);
});

test("a stop for an unknown reason is a warning that names it", async () => {
  const { result } = await answerOf("google", [{ text: "Half a", stop: "LANGUAGE" }]);
  expect(result).toMatchObject({ text: "Half a", warnings: [expect.stringContaining("LANGUAGE")] });
});

const refusal = (status: number, error: object) => Response.json({ error }, { status });
const gemini429 = (quotaId: string) =>
  refusal(429, {
    code: 429,
    status: "RESOURCE_EXHAUSTED",
    message: "You exceeded your current quota, please check your plan and billing details.",
    details: [{ violations: [{ quotaId }] }, { retryDelay: "0s" }],
  });

test.for<[ProviderName, string, string, Response]>([
  [
    "openai",
    "current quota",
    "model_refused",
    refusal(429, { code: "insufficient_quota", message: "You exceeded your current quota" }),
  ],
  [
    "openai",
    "retired",
    "model_refused",
    refusal(404, { code: "model_not_found", message: "The model does not exist" }),
  ],
  ["anthropic", "credit balance", "model_refused", refusal(400, { message: "Your credit balance is too low" })],
  ["anthropic", "too long", "model_context_full", refusal(400, { message: "prompt is too long: 300000 tokens" })],
  ["google", "current quota", "model_refused", gemini429("GenerateRequestsPerDayPerProjectPerModel")],
  [
    "google",
    "PROHIBITED_CONTENT",
    "model_refused",
    eventStream([{ promptFeedback: { blockReason: "PROHIBITED_CONTENT" } }]),
  ],
  ["google", "`key`", "model_key_refused", refusal(400, { message: "API key not valid." })],
  ["compatible", "temperature", "model_refused", Response.json({ detail: "temperature must be 1" }, { status: 422 })],
  ["compatible", "image input", "model_refused", refusal(500, { message: "image input is not supported" })],
  ["ollama", "not found", "model_refused", Response.json({ error: "model 'qwen3' not found" }, { status: 404 })],
])("%s's %s is a lasting error with its cause", async ([provider, cause, code, reply]) => {
  const { result, seen } = await answerOf(provider, [reply]);
  expect(result.error?.code).toBe(code);
  expect(result.error?.transient).toBeUndefined();
  expect(`${result.error?.message} ${result.error?.hint}`).toContain(cause);
  expect(seen).toHaveLength(1);
});

test.for([
  [0, 1],
  [1, 1],
  [7, 2],
])("Anthropic's overload after %i events is retried", async ([count, modelCalls]) => {
  const overloaded = { type: "error", error: { type: "overloaded_error", message: "Overloaded" } };
  const broken = (eventsOf: (turn: Turn) => object[]) => [...eventsOf({ text: "Half" }).slice(0, count), overloaded];
  const { result } = await answerOf("anthropic", [broken, { text: "Whole." }], { stream: true });
  expect(result).toMatchObject({ text: "Whole.", usage: { modelCalls } });
});

test("Gemini's limit for a minute is waited out", async () => {
  const { result } = await answerOf("google", [
    gemini429("GenerateRequestsPerMinutePerProjectPerModel"),
    { text: "fine" },
  ]);
  expect(result.text).toBe("fine");
});

test.for(["openai", "anthropic"] as const)(
  "%s's model takes no temperature, and the result says so",
  async (provider) => {
    const { result } = await answerOf(provider, [{ text: "fine" }], { temperature: 0, maxOutputTokens: 5 });
    expect(result).toMatchObject({ text: "fine", warnings: [expect.stringContaining("temperature")] });
  },
);

test.for<[ProviderName, object, object]>([
  ["openai", { reasoningEffort: "low" }, { reasoning: { effort: "low" }, store: false }],
  ["compatible", { top_k: 5 }, { top_k: 5 }],
  ["anthropic", { effort: "low" }, { output_config: { effort: "low" } }],
  [
    "google",
    { thinkingConfig: { thinkingLevel: "low" } },
    { generationConfig: { thinkingConfig: { thinkingLevel: "low" } } },
  ],
  ["ollama", { think: false, seed: 7 }, { think: false, options: { seed: 7 } }],
])("%s gets the model's options", async ([provider, options, sent]) => {
  expect((await answerOf(provider, [{ text: "fine" }], {}, { options })).seen[0]?.body).toMatchObject(sent);
});

test("Ollama gets a window that holds the prompt, or the call fails", async () => {
  const long = { system: "word ".repeat(19_000), maxOutputTokens: 100, temperature: 0.5 };
  const grown = await answerOf("ollama", [{ text: "fine" }], long);
  expect(grown.seen[0]?.body.options).toEqual({ num_ctx: 32_768, num_predict: 100, temperature: 0.5 });
  for (const context of [4096, 20_000])
    expect((await answerOf("ollama", [{ text: "fine" }], long, { context })).result.error?.code).toBe(
      "model_context_full",
    );
});

test("a gateway to a model that only Responses serves is asked that way from then on", async () => {
  const { model, url, refusals } = await providerServer("openai", THREE_TURNS);
  const { ask } = await team({ agent: loop() }, { model: { ...model, url } });
  expect((await ask("go")).text).toBe("Ordered.");
  expect(refusals).toHaveLength(1);
});

test("a server that refuses max_tokens gets the limit under its newer name", async () => {
  const refused = refusal(400, { message: "'max_tokens' is not supported. Use 'max_completion_tokens' instead." });
  const { result, seen } = await answerOf("compatible", [refused, { text: "fine" }], { maxOutputTokens: 99 });
  expect(result.text).toBe("fine");
  expect(seen.map(({ body }) => [body.max_tokens, body.max_completion_tokens])).toEqual([
    [99, undefined],
    [undefined, 99],
  ]);
});

test("reasoning that no longer fits its conversation is left out", async () => {
  const bound = refusal(400, {
    message: "Invalid `signature` in `thinking` block. It is bound to a different conversation.",
  });
  const { model, seen } = await providerServer("anthropic", [THREE_TURNS[0]!, bound, { text: "Ordered." }]);
  expect((await (await team({ agent: loop() }, { model })).ask("go")).text).toBe("Ordered.");
  expect(seen.map(({ signatures }) => signatures.length)).toEqual([0, 1, 0]);
});

test("a sound call runs beside a broken one, and a model that writes only broken ones is stopped", async () => {
  const ran: string[] = [];
  const broken: Turn = { calls: [["order", ""]] };
  const mixed: Turn = {
    calls: [
      ["order", '{"count":25'],
      ["price", glue],
    ],
  };
  const { model, seen } = await providerServer("compatible", [mixed, broken, broken, broken]);
  expect((await (await team({ agent: loop(ran) }, { model })).ask("go")).error?.code).toBe("output_invalid");
  expect(ran).toEqual(["price 1 glue"]);
  expect(seen[1]!.results).toEqual([expect.stringContaining('You wrote: {"count":25'), "price glue"]);
});

test("content that comes as a list of parts is the text, with or without a reason to stop", async () => {
  const content = [
    { type: "thinking", thinking: [{ type: "text", text: "Hm." }] },
    { type: "text", text: "All " },
    { type: "text", text: "words." },
  ];
  const reply = eventStream([{ choices: [{ delta: { content } }], usage: { prompt_tokens: 3, completion_tokens: 2 } }]);
  expect((await answerOf("compatible", [reply])).result).toMatchObject({ text: "All words.", error: null });
});

test("a text that was cut inside a character is sent well formed", async () => {
  const cut = "ok 😀".slice(0, -1);
  const messages: Prompt["messages"] = [
    { role: "user", text: cut },
    { role: "assistant", text: "", toolCalls: [{ id: "1", name: "order", input: nails }] },
    { role: "tool", toolCallId: "1", text: cut },
  ];
  const { seen } = await answerOf("anthropic", [{ text: "fine" }], { system: cut, messages, tools: TOOLS });
  expect(JSON.stringify(seen[0]!.body).match(/ok \uFFFD/g)).toHaveLength(3);
});

test("list prices know of the cache", async () => {
  const { result } = await answerOf("anthropic", [{ text: "fine" }], {}, { name: "anthropic/claude-sonnet-4-5" });
  expect(result.usage.costUsd).toBeCloseTo((200 * 3 + 800 * 0.3 + 50 * 15) / 1e6, 10);
});
