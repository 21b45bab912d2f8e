/** Each provider's AI SDK model, loaded on first use, with the defaults that suit a journalled call. */

import type { LanguageModelV3, LanguageModelV3CallOptions, ProviderV3 } from "@ai-sdk/provider";
import { messageOf } from "../core/errors.ts";
import { isObject, type JsonObject } from "../core/json.ts";
import { ModelError } from "../core/model/model-error.ts";
import { MODEL_MODULE, type ModelSettings, type Provider, splitModelName } from "../core/model/providers.ts";
import { proxyGlobalFetch } from "./fetch.ts";

/** Imports a path of the team file. */
export type ImportModule = (path: string) => Promise<{ default?: unknown }>;

/** What a server behind an `openai` model's `url` speaks. OpenAI's own newer models refuse the first two. */
export type OpenAiApi = "chat" | "chat with max_completion_tokens" | "responses";

export interface Client {
  model: Pick<LanguageModelV3, "provider" | "modelId" | "doStream"> & { specificationVersion: string };
  /** The model's `options` are laid over these. */
  defaults?: JsonObject;
  /** Turns the wanted output limit into one that the provider accepts. */
  outputLimit?(wanted: number | undefined): number | undefined;
}

interface Connection {
  fetch: typeof fetch;
  api: OpenAiApi;
  importModule: ImportModule;
}

/** The journal keeps the conversation, so OpenAI need not. Its strict mode refuses a schema with an optional field. */
const OPENAI: Omit<Client, "model"> = {
  defaults: { store: false, strictJsonSchema: false },
  outputLimit: (wanted) => wanted && Math.max(wanted, 16),
};

const ANTHROPIC_OUTPUT_TOKENS = 16_000;

export const OLLAMA_URL = "http://127.0.0.1:11434";

/** The address may be given with or without the API's own path. */
export function withPath(url: string, path: string): string {
  const base = url.replace(/\/+$/, "");
  return base.endsWith(path) ? base : base + path;
}

export async function googleProvider({ key, url }: ModelSettings, fetch: Connection["fetch"]): Promise<ProviderV3> {
  const { createGoogleGenerativeAI } = await import("@ai-sdk/google");
  return createGoogleGenerativeAI({ apiKey: key || "none", baseURL: url && withPath(url, "/v1beta"), fetch });
}

type Factory = (id: string, settings: ModelSettings, connection: Connection) => Promise<Client>;

// A provider that is given no key looks in the environment, and the usual key must not go to a `url`.
const FACTORIES: Record<Provider, Factory> = {
  async openai(id, { key, url }, { fetch, api }) {
    const access = { apiKey: key || "none", fetch };
    if (!url || api === "responses") {
      const { createOpenAI } = await import("@ai-sdk/openai");
      return { ...OPENAI, model: createOpenAI({ ...access, baseURL: url }).responses(id) };
    }
    const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
    const provider = createOpenAICompatible({
      ...access,
      // It files Gemini's thought signatures under this name, and sends back only those that it finds under "google".
      name: "google",
      baseURL: url,
      includeUsage: true,
      supportsStructuredOutputs: true,
      transformRequestBody: ({ max_tokens, ...body }) => ({
        ...body,
        [api === "chat" ? "max_tokens" : "max_completion_tokens"]: max_tokens,
      }),
    });
    return { model: provider.chatModel(id), defaults: { strictJsonSchema: false } };
  },
  async anthropic(id, { key, url = process.env.ANTHROPIC_BASE_URL }, { fetch }) {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    const model = createAnthropic({ apiKey: key || "none", baseURL: url ? withPath(url, "/v1") : undefined, fetch })(
      id,
    );
    return { model, outputLimit: (wanted = ANTHROPIC_OUTPUT_TOKENS) => wanted };
  },
  async google(id, settings, { fetch }) {
    const model = (await googleProvider(settings, fetch)).languageModel(id);
    // Its enforced schemas cannot say "any keys", and would leave such an object empty. It is held to JSON alone.
    return { model, defaults: { structuredOutputs: false } };
  },
  async ollama(id, { key, url = OLLAMA_URL, context }, { fetch }) {
    const { ollamaModel } = await import("./ollama.ts");
    return { model: ollamaModel(id, { url: `${withPath(url, "/api")}/chat`, key, context, fetch }) };
  },
};

async function moduleClient(path: string, importModule: ImportModule): Promise<Client> {
  proxyGlobalFetch();
  const { default: exported } = await importModule(path).catch((error: unknown) => {
    throw new ModelError("model_invalid", `${path} cannot be loaded: ${messageOf(error).trim()}`, {
      hint: "Correct the module, or install what it imports.",
    });
  });
  if (
    !isObject(exported) ||
    typeof exported.doStream !== "function" ||
    !/^v[234]$/.test(`${exported.specificationVersion}`)
  ) {
    throw new ModelError("model_invalid", `${path} exports no language model of AI SDK 5, 6 or 7.`, {
      hint: 'Its default export must be a model, as in `export default azure("my-deployment")`, and not a name.',
    });
  }
  const model = exported as unknown as Client["model"];
  return /^(openai|azure)\./.test(model.provider) ? { ...OPENAI, model } : { model };
}

export function clientFor(settings: ModelSettings, connection: Connection): Promise<Client> {
  if (MODEL_MODULE.test(settings.name)) return moduleClient(settings.name, connection.importModule);
  const { provider, model } = splitModelName(settings.name);
  return FACTORIES[provider](model, settings, connection);
}

/** A provider reads its options under a word of its name: `bedrock` for `amazon-bedrock`, `vertex` for `google.vertex.chat`. */
export function providerOptions(
  { model, defaults }: Client,
  options: JsonObject | undefined,
): LanguageModelV3CallOptions["providerOptions"] {
  const names = [...model.provider.split("."), ...model.provider.split(/[.-]/)];
  return Object.fromEntries(names.map((name) => [name, { ...defaults, ...options } as Record<string, never>]));
}
