/** Each provider's LangChain client, set up for one request. Retries are ours, so theirs are off. */

import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { Prompt } from "../core/model.ts";
import { type ModelSettings, type Provider, splitModelName } from "../core/providers.ts";

export interface Client {
  chat: BaseChatModel;
  /** Call options that make the provider answer in the prompt's schema. */
  options: object;
}

type Factory = (model: string, settings: ModelSettings, prompt: Prompt) => Promise<Client>;

/** Anthropic requires a bound. */
const ANTHROPIC_OUTPUT_TOKENS = 16_000;

const FACTORIES: Record<Provider, Factory> = {
  async openai(model, { key, url }, { maxOutputTokens, temperature, schema }) {
    const { ChatOpenAICompletions } = await import("@langchain/openai");
    const chat = new ChatOpenAICompletions({
      model,
      apiKey: key || "none",
      maxTokens: maxOutputTokens,
      temperature,
      maxRetries: 0,
      streamUsage: true,
      configuration: { baseURL: url },
      modelKwargs: schema && { response_format: { type: "json_schema", json_schema: { name: "answer", schema } } },
    });
    return { chat, options: {} };
  },
  async anthropic(model, { key, url }, { maxOutputTokens = ANTHROPIC_OUTPUT_TOKENS, temperature }) {
    const { ChatAnthropic } = await import("@langchain/anthropic");
    const fields = { model, apiKey: key || "none", anthropicApiUrl: url, maxTokens: maxOutputTokens, temperature };
    return { chat: new ChatAnthropic({ ...fields, maxRetries: 0 }), options: {} };
  },
  async google(model, { key, url }, { maxOutputTokens, temperature, schema, tools }) {
    const { ChatGoogleGenerativeAI } = await import("@langchain/google-genai");
    const fields = { model, apiKey: key || "none", baseUrl: url, maxOutputTokens, temperature };
    return { chat: new ChatGoogleGenerativeAI({ ...fields, json: !!schema && !tools, maxRetries: 0 }), options: {} };
  },
  async ollama(model, { key, url }, { maxOutputTokens, temperature, schema }) {
    const { ChatOllama } = await import("@langchain/ollama");
    const headers = key ? { authorization: `Bearer ${key}` } : undefined;
    const fields = { model, baseUrl: url, headers, numPredict: maxOutputTokens, temperature };
    return { chat: new ChatOllama({ ...fields, maxRetries: 0 }), options: { format: schema } };
  },
};

export function clientFor(settings: ModelSettings, prompt: Prompt): Promise<Client> {
  const { provider, model } = splitModelName(settings.name);
  return FACTORIES[provider](model, settings, prompt);
}
