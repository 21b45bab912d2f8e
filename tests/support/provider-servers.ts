// Stand-ins for each provider's API, for its real client. Each reasons, signs its reasoning, and refuses what the
// provider is documented or reported to refuse.

import { onTestFinished, vi } from "vitest";
import { localServer } from "./local-server.ts";

export interface Turn {
  text?: string;
  /** Arguments that are a string are sent as they are. */
  calls?: [name: string, input: object | string][];
  /** In the provider's own word. */
  stop?: string;
}

/** A request, in the same terms for every provider. */
export interface Seen {
  body: any;
  tools: { name: string; description: string; schema: any }[];
  results: string[];
  pictures: string[];
  /** The signatures that came back. */
  signatures: string[];
}

interface Api {
  name: string;
  path: RegExp;
  /** Throws the provider's message if it would refuse the request. */
  read(body: any): Omit<Seen, "body">;
  events(turn: Turn, number: number): object[];
}

/** Every reply reports these counts. `cached` is a part of `input`. */
export const USAGE = { input: 1000, cached: 800, output: 50 };

function must(holds: unknown, message: string): void {
  if (!holds) throw new Error(message);
}

/** A schema and all that are inside it. */
function within(schema: any): any[] {
  if (typeof schema !== "object") return [schema];
  const { properties = {}, items = [], anyOf = [], oneOf = [], allOf = [] } = schema;
  return [schema, ...[Object.values(properties), items, anyOf, oneOf, allOf].flat().flatMap(within)];
}

function mustBeOneObject(schema: any): void {
  const isOne = schema.type === "object" && !["anyOf", "oneOf", "allOf", "enum", "not"].some((key) => key in schema);
  must(isOne, "schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf'/'enum'/'not' at the top level");
}

function mustFitOpenAi(schema: any): void {
  mustBeOneObject(schema);
  must(schema.properties, "object schema missing properties");
  for (const { type, items } of within(schema)) must(type !== "array" || items, "array schema missing items");
}

const signatureOf = (api: string, number: number) => `${api}-signature-${number}`;
const isSigned = (api: string, signature: unknown) => new RegExp(`^${api}-signature-\\d+$`).test(`${signature}`);
const written = (input: object | string) => (typeof input === "string" ? input : JSON.stringify(input));
const afterComma = (dataUrl: string) => dataUrl.split(",")[1]!;

const responses: Api = {
  name: "openai/gpt-6-luna",
  path: /^\/v1\/responses$/,
  read({ input, tools = [], temperature, max_output_tokens = 16, store = true, include = [], text }) {
    must(temperature === undefined, "Unsupported parameter: 'temperature' is not supported with this model.");
    must(max_output_tokens >= 16, "Invalid 'max_output_tokens': integer below minimum value.");
    must(store || include.includes("reasoning.encrypted_content"), "The reasoning could not be sent back.");
    if (text?.format?.schema) mustBeOneObject(text.format.schema);
    if (text?.format?.strict)
      must(text.format.schema.additionalProperties === false, "Invalid schema for response_format");
    for (const tool of tools) mustFitOpenAi(tool.parameters);
    const of = (type: string) => input.filter((item: any) => item.type === type);
    for (const item of of("reasoning"))
      must(isSigned("openai", item.encrypted_content), "The encrypted content could not be verified.");
    for (const { call_id, id } of of("function_call")) {
      must(call_id.length <= 64, "Invalid 'call_id': string too long.");
      must(
        of("function_call_output").some((output: any) => output.call_id === call_id),
        `No tool output found for function call ${call_id}.`,
      );
      const needed = id?.replace(/^fc_(\d+).*/, "rs_$1");
      must(
        !id || of("reasoning").some((item: any) => item.id === needed),
        `Item '${id}' was provided without its required item.`,
      );
    }
    const parts = input.flatMap((item: any) => (Array.isArray(item.content) ? item.content : []));
    return {
      tools: tools.map(({ name, description, parameters }: any) => ({ name, description, schema: parameters })),
      results: of("function_call_output").map((item: any) => item.output),
      pictures: parts.flatMap((part: any) => (part.image_url ? afterComma(part.image_url) : [])),
      signatures: of("reasoning").map((item: any) => item.encrypted_content),
    };
  },
  events({ text, calls = [], stop }, number) {
    const items: any[] = [
      { type: "reasoning", id: `rs_${number}`, summary: [], encrypted_content: signatureOf("openai", number) },
      ...(text ? [{ type: "message", id: `msg_${number}`, role: "assistant" }] : []),
      ...calls.map(([name, input], index) => {
        const ids = { id: `fc_${number}_${index}`, call_id: `call_${number}_${index}` };
        return { type: "function_call", ...ids, name, arguments: written(input), status: "completed" };
      }),
    ];
    const usage = {
      input_tokens: USAGE.input,
      input_tokens_details: { cached_tokens: USAGE.cached },
      output_tokens: USAGE.output,
    };
    return [
      { type: "response.created", response: { id: `resp_${number}`, created_at: 1, model: "gpt-6-luna" } },
      ...items.flatMap((item, output_index) => [
        { type: "response.output_item.added", output_index, item },
        ...(item.type === "message"
          ? [{ type: "response.output_text.delta", item_id: item.id, output_index, delta: text }]
          : []),
        { type: "response.output_item.done", output_index, item },
      ]),
      {
        type: stop ? "response.incomplete" : "response.completed",
        response: { usage, incomplete_details: stop ? { reason: stop } : null },
      },
    ];
  },
};

/** Chat Completions as DeepSeek serves it. */
const compatible: Api = {
  name: "openai/deepseek-v4",
  path: /^\/v1\/chat\/completions$/,
  read({ messages, tools = [], response_format }) {
    must(response_format?.type !== "json_schema", "This response_format type is unavailable now");
    for (const tool of tools) mustFitOpenAi(tool.function.parameters);
    for (const [index, { tool_calls = [], role, content }] of messages.entries()) {
      must(role !== "tool" || typeof content === "string", "A tool message's content must be a string.");
      const answered = messages.slice(index + 1, index + 1 + tool_calls.length).map((next: any) => next.tool_call_id);
      for (const call of tool_calls) {
        must(answered.includes(call.id), "An assistant message with 'tool_calls' must be followed by tool messages.");
        JSON.parse(call.function.arguments);
      }
    }
    const parts = messages.flatMap(({ content }: any) => (Array.isArray(content) ? content : []));
    return {
      tools: tools.map(({ function: { name, description, parameters } }: any) => ({
        name,
        description,
        schema: parameters,
      })),
      results: messages.flatMap(({ role, content }: any) => (role === "tool" ? content : [])),
      pictures: parts.flatMap((part: any) => (part.image_url ? afterComma(part.image_url.url) : [])),
      signatures: messages.flatMap((message: any) => message.reasoning_content ?? []),
    };
  },
  events({ text, calls = [], stop }, number) {
    const chunk = (delta: object, finish_reason: string | null = null) => ({
      choices: [{ index: 0, delta, finish_reason }],
    });
    const usage = {
      prompt_tokens: USAGE.input,
      prompt_tokens_details: { cached_tokens: USAGE.cached },
      completion_tokens: USAGE.output,
    };
    return [
      chunk({ role: "assistant", reasoning_content: signatureOf("compatible", number) }),
      chunk({ content: text }),
      // Some servers number each reply's calls from zero, and with characters that others refuse.
      ...calls.map(([name, input], index) =>
        chunk({
          tool_calls: [
            {
              index,
              id: `functions.${name}:${index}`,
              type: "function",
              function: { name, arguments: written(input) },
            },
          ],
        }),
      ),
      { ...chunk({}, stop ?? (calls.length > 0 ? "tool_calls" : "stop")), usage },
    ];
  },
};

const anthropic: Api = {
  name: "anthropic/claude-haiku-5-5",
  path: /^\/v1\/messages$/,
  read({ messages, tools = [], max_tokens, temperature }) {
    must(max_tokens, "max_tokens: Field required");
    must(temperature === undefined, "`temperature` is deprecated for this model.");
    for (const { input_schema } of tools) {
      mustBeOneObject(input_schema);
      for (const key of Object.keys(input_schema.properties ?? {}))
        must(/^[\w.-]{1,64}$/.test(key), "Property keys should match pattern '^[a-zA-Z0-9_.-]{1,64}$'");
      for (const { items, exclusiveMinimum, required = [], type } of within(input_schema)) {
        const isValid = !Array.isArray(items) && exclusiveMinimum !== true && Array.isArray(required) && type !== "any";
        must(isValid, "JSON schema is invalid. It must match JSON Schema draft 2020-12");
      }
    }
    for (const [index, { content }] of messages.entries()) {
      must(content.length > 0, "all messages must have non-empty content");
      const uses = content.filter((block: any) => block.type === "tool_use");
      const answered = messages[index + 1]?.content.slice(0, uses.length).map((block: any) => block.tool_use_id);
      for (const { id } of uses) {
        must(/^[\w-]+$/.test(id), "tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'");
        must(answered?.includes(id), "`tool_use` ids were found without `tool_result` blocks immediately after");
      }
    }
    const of = (type: string) =>
      messages.flatMap(({ content }: any) => content).filter((block: any) => block.type === type);
    for (const { text } of of("text")) must(text.trim(), "text content blocks must contain non-whitespace text");
    for (const { signature } of of("thinking"))
      must(isSigned("anthropic", signature), "Invalid `signature` in `thinking` block");
    for (const { source } of of("image"))
      must(
        source.data.startsWith("iVBOR") === (source.media_type === "image/png"),
        "Image does not match the provided media type",
      );
    must(
      new Set(of("tool_use").map(({ id }: any) => id)).size === of("tool_use").length,
      "`tool_use` ids must be unique",
    );
    return {
      tools: tools.map(({ name, description, input_schema }: any) => ({ name, description, schema: input_schema })),
      results: of("tool_result").map((block: any) => block.content),
      pictures: of("image").map((block: any) => block.source.data),
      signatures: of("thinking").map((block: any) => block.signature),
    };
  },
  events({ text, calls = [], stop }, number) {
    const blocks: object[][] = [
      [
        { type: "thinking", thinking: "" },
        { type: "thinking_delta", thinking: "Let me see." },
        { type: "signature_delta", signature: signatureOf("anthropic", number) },
      ],
      ...(text
        ? [
            [
              { type: "text", text: "" },
              { type: "text_delta", text },
            ],
          ]
        : []),
      ...calls.map(([name, input], index) => [
        { type: "tool_use", id: `toolu_${number}_${index}`, name, input: {} },
        { type: "input_json_delta", partial_json: written(input) },
      ]),
    ];
    const usage = { input_tokens: USAGE.input - USAGE.cached, cache_read_input_tokens: USAGE.cached };
    return [
      { type: "message_start", message: { id: `msg_${number}`, role: "assistant", usage } },
      ...blocks.flatMap(([content_block, ...deltas], index) => [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
      {
        type: "message_delta",
        delta: { stop_reason: stop ?? (calls.length > 0 ? "tool_use" : "end_turn") },
        usage: { output_tokens: USAGE.output },
      },
      { type: "message_stop" },
    ];
  },
};

const GEMINI_KEYWORDS =
  /^(type|format|description|nullable|enum|properties|required|items|anyOf|(min|max)(imum|Length|Items))$/;

const google: Api = {
  name: "google/gemini-3.8-flash",
  path: /^\/v1beta\/models\/[\w.-]+:streamGenerateContent$/,
  read({ contents, tools = [], generationConfig }) {
    const declarations = tools.flatMap((tool: any) => tool.functionDeclarations);
    must(
      !(tools.length && generationConfig.responseMimeType),
      "Function calling with a response mime type is unsupported",
    );
    for (const schema of declarations.flatMap(({ parameters }: any) => (parameters ? within(parameters) : []))) {
      for (const key of Object.keys(schema))
        must(GEMINI_KEYWORDS.test(key), `Unknown name "${key}": Cannot find field.`);
      must(typeof schema.type === "string" || schema.anyOf, "schema didn't specify the schema type field");
      must(!schema.anyOf || !schema.type, "When using any_of, it must be the only field set");
      must(schema.type !== "array" || schema.items, "items: missing field");
      must(!schema.enum || schema.type === "string", "enum: only allowed for STRING type");
      must(!schema.format || /^(enum|date-time)$/.test(schema.format), "only 'enum' and 'date-time' are supported");
      for (const name of schema.required ?? []) must(schema.properties?.[name], "required: property is not defined");
    }
    const namesIn = (turn: any, kind: string) =>
      (turn?.parts ?? []).flatMap((part: any) => part[kind]?.name ?? []).join();
    for (const [index, turn] of contents.entries()) {
      must(turn.parts.length > 0, "contents.parts must not be empty");
      const first = turn.parts.find((part: any) => part.functionCall);
      if (!first) continue;
      const isValid =
        isSigned("google", first.thoughtSignature) || first.thoughtSignature === "skip_thought_signature_validator";
      must(isValid, "Function call is missing a thought_signature in functionCall parts.");
      must(
        namesIn(turn, "functionCall") === namesIn(contents[index + 1], "functionResponse"),
        "The number of function response parts must equal the number of function call parts of the function call turn.",
      );
    }
    const parts = contents.flatMap((turn: any) => turn.parts);
    return {
      tools: declarations.map(({ name, description, parameters }: any) => ({ name, description, schema: parameters })),
      results: parts.flatMap((part: any) => part.functionResponse?.response.content ?? []),
      pictures: parts.flatMap((part: any) => part.inlineData?.data ?? []),
      signatures: parts.map((part: any) => part.thoughtSignature).filter((found: unknown) => isSigned("google", found)),
    };
  },
  events({ text, calls = [], stop = "STOP" }, number) {
    // Gemini keeps a broken call back, and says so in its reason.
    const isBroken = calls.some(([, input]) => typeof input === "string");
    const called = calls.map(([name, args], index) => ({
      functionCall: { name, args },
      thoughtSignature: index === 0 ? signatureOf("google", number) : undefined,
    }));
    const parts = [...(text ? [{ text }] : []), ...(isBroken ? [] : called)];
    const usageMetadata = {
      promptTokenCount: USAGE.input,
      cachedContentTokenCount: USAGE.cached,
      candidatesTokenCount: 10,
      thoughtsTokenCount: USAGE.output - 10,
    };
    return [
      {
        candidates: [{ content: { role: "model", parts }, finishReason: isBroken ? "MALFORMED_FUNCTION_CALL" : stop }],
        usageMetadata,
      },
    ];
  },
};

const ollama: Api = {
  name: "ollama/qwen3",
  path: /^\/api\/chat$/,
  read({ messages, tools = [], options: { num_ctx = 4096 } = {}, truncate = true }) {
    const fits = JSON.stringify(messages.map(({ content }: any) => content)).length / 4 <= num_ctx;
    must(fits || truncate, "the input length exceeds the context length");
    for (const { content, tool_calls = [] } of messages) {
      const isTyped =
        typeof content === "string" && tool_calls.every((call: any) => typeof call.function.arguments === "object");
      must(isTyped, "json: cannot unmarshal into Go struct field ChatRequest.messages");
    }
    for (const schema of tools.flatMap((tool: any) => within(tool.function.parameters)))
      must(typeof schema === "object", "json: cannot unmarshal bool into Go struct field ToolProperty");
    return {
      tools: tools.map(({ function: { name, description, parameters } }: any) => ({
        name,
        description,
        schema: parameters,
      })),
      results: messages.flatMap(({ role, content }: any) => (role === "tool" ? content : [])),
      pictures: messages.flatMap((message: any) => message.images ?? []),
      signatures: messages.flatMap((message: any) => message.thinking || []),
    };
  },
  events({ text = "", calls = [], stop = "stop" }, number) {
    const tool_calls = calls.map(([name, input]) => ({ function: { name, arguments: input } }));
    return [
      { message: { role: "assistant", content: "", thinking: signatureOf("ollama", number) }, done: false },
      { message: { role: "assistant", content: text, tool_calls }, done: false },
      {
        message: { role: "assistant", content: "" },
        done: true,
        done_reason: stop,
        prompt_eval_count: USAGE.input,
        eval_count: USAGE.output,
      },
    ];
  },
};

const APIS = { openai: responses, compatible, anthropic, google, ollama };

export type ProviderName = keyof typeof APIS;

export const PROVIDERS = Object.keys(APIS) as ProviderName[];

export function eventStream(events: object[]): Response {
  const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}

/** Gives these replies in order, to the requests that it does not refuse. A function may alter a reply's events. */
export async function providerServer(
  provider: ProviderName,
  replies: (Turn | Response | ((events: (turn: Turn) => object[]) => object[]))[],
) {
  const api = APIS[provider];
  const seen: Seen[] = [];
  const refusals: string[] = [];
  const origin = await localServer(async (request) => {
    const body: any = await request.json();
    try {
      must(
        api.path.test(new URL(request.url).pathname),
        `This model is only supported in ${api.path.source.replace(/[\\^$]/g, "")}.`,
      );
      seen.push({ body, ...api.read(body) });
    } catch (error) {
      const { message } = error as Error;
      refusals.push(message);
      return Response.json({ error: provider === "ollama" ? message : { message } }, { status: 400 });
    }
    const reply = replies[seen.length - 1]!;
    if (reply instanceof Response) return reply;
    const eventsOf = (turn: Turn) => api.events(turn, seen.length);
    const events = typeof reply === "function" ? reply(eventsOf) : eventsOf(reply);
    return provider === "ollama"
      ? new Response(events.map((event) => `${JSON.stringify(event)}\n`).join(""))
      : eventStream(events);
  });
  const url = api.name.startsWith("openai/") ? `${origin}/v1` : origin;
  // OpenAI's own API is the one that a model with no `url` reaches, so its client's default address is moved.
  if (provider === "openai") {
    vi.stubEnv("OPENAI_BASE_URL", url);
    onTestFinished(() => void vi.unstubAllEnvs());
  }
  const model = { name: api.name, key: "a-test-key", ...(provider !== "openai" && { url }) };
  return { model, url, seen, refusals };
}
