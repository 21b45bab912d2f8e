import type { LanguageModelV3CallOptions } from "@ai-sdk/provider";
import { hasCode, TeamError } from "../core/errors.ts";
import type { CompleteOptions, Completion, Model, Prompt } from "../core/model/model.ts";
import { ModelError } from "../core/model/model-error.ts";
import { estimatePromptTokens } from "../core/model/prompt.ts";
import type { ModelSettings } from "../core/model/providers.ts";
import type { Bilingual } from "../core/text/language.ts";
import { abortable, MAX_TIMER_MS } from "../core/waiting.ts";
import { type Client, clientFor, type ImportModule, type OpenAiApi, providerOptions } from "./clients.ts";
import { completionOf } from "./completion.ts";
import { contextFull, failureOf } from "./failures.ts";
import { watchedFetch, watchRequest } from "./fetch.ts";
import { messagesOf } from "./messages.ts";
import { originOf } from "./provider-data.ts";
import { StreamedReply } from "./streamed-reply.ts";
import { portableSchema } from "./tool-schema.ts";

/** A model that has shown that it is at work may then think for this long without a word. */
const MIN_THINKING_MS = 120_000;
/** Made once, since an abort with no reason builds an exception and its stack. */
const FINISHED = new DOMException("The request is over.", "AbortError");
const CLAUDE_FIELD_NAMES = /^[\w.-]{1,64}$/;

/** How a prompt is put to a provider. */
interface Form {
  api: OpenAiApi;
  /** The provider is asked to enforce the schema, which the prompt also gives in words. */
  enforced: boolean;
  /** Whose provider data is sent back. */
  origin: string | undefined;
}

/** A form of the same prompt that avoids what was refused, if there is one. Nothing but its refusal tells what a server lacks. */
function otherForm(form: Form, prompt: Prompt, refusal: string): Form | undefined {
  if (form.api !== "responses" && /v1\/responses/.test(refusal)) return { ...form, api: "responses" };
  if (form.api === "chat" && /max_completion_tokens/.test(refusal))
    return { ...form, api: "chat with max_completion_tokens" };
  // A signature is bound to the conversation before it, which a program may have changed. Some servers take no reasoning.
  const carries = prompt.messages?.some((message) => "providerData" in message && message.providerData);
  if (form.origin && carries && /signature|thinking|reasoning|encrypted/i.test(refusal))
    return { ...form, origin: undefined };
  if (form.enforced && /schema|format|grammar|json|tool.?(choice|use)/i.test(refusal))
    return { ...form, enforced: false };
  return undefined;
}

async function requestOf(
  prompt: Prompt,
  client: Client,
  { origin, enforced }: Form,
  warn: (warning: Bilingual) => void,
): Promise<LanguageModelV3CallOptions> {
  const { specificationVersion, provider, modelId } = client.model;
  const fieldNames = /claude|anthropic/i.test(`${provider} ${modelId}`) ? CLAUDE_FIELD_NAMES : undefined;
  const tools = prompt.tools?.map(({ name, description, input }) => {
    const { description: shape, ...inputSchema } = portableSchema(input, fieldNames);
    // Some providers drop the description of a schema's top. OpenAI would make every field required, unless told.
    const strict = provider.endsWith(".responses") ? false : undefined;
    return {
      type: "function" as const,
      name,
      description: [description, shape].filter(Boolean).join("\n"),
      inputSchema,
      strict,
    };
  });
  return {
    prompt: await messagesOf(prompt, { origin, specificationVersion, warn }),
    tools: tools?.length ? tools : undefined,
    responseFormat: enforced ? { type: "json", name: "answer", schema: prompt.schema as object } : undefined,
    maxOutputTokens: client.outputLimit?.(prompt.maxOutputTokens) ?? prompt.maxOutputTokens,
    temperature: prompt.temperature,
  };
}

/** One request, which is given up when the provider is silent for too long. */
async function send(
  settings: ModelSettings,
  prompt: Prompt,
  { form, client, signal, onText, timeoutMs }: CompleteOptions & { form: Form; client: Client },
): Promise<Completion> {
  const request = new AbortController();
  const abortSignal = AbortSignal.any([signal, request.signal]);
  const reply = new StreamedReply(prompt, onText);
  let timer: NodeJS.Timeout | undefined;
  let allowedMs = 0;
  const allow = (usualMs: number): void => {
    clearTimeout(timer);
    allowedMs = Math.min(settings.timeout ?? usualMs, MAX_TIMER_MS);
    if (!request.signal.aborted) timer = setTimeout(() => request.abort(), allowedMs);
  };
  const onData = (): void => allow(Math.max(timeoutMs, MIN_THINKING_MS));
  watchRequest(abortSignal, onData);

  const warnings: Bilingual[] = [];
  const call = await requestOf(prompt, client, form, (warning) => warnings.push(warning));
  const read = async (): Promise<void> => {
    const options = { ...call, abortSignal, providerOptions: providerOptions(client, settings.options) };
    for await (const event of (await client.model.doStream(options)).stream) {
      abortSignal.throwIfAborted();
      if (event.type !== "stream-start") onData();
      reply.add(event);
    }
  };
  try {
    allow(timeoutMs);
    await abortable(read(), abortSignal);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof TeamError) throw error;
    const charged = reply.hasOutput ? { tokens: undefined } : undefined;
    if (!request.signal.aborted) throw failureOf(settings, reply.error ?? error, charged);
    throw new ModelError("model_timeout", `${settings.name} sent nothing for ${Math.round(allowedMs / 100) / 10} s.`, {
      hint: "Check the model's address and the provider's status. If it is only slow, raise its `timeout`.",
      transient: true,
      charged,
    });
  } finally {
    clearTimeout(timer);
    request.abort(FINISHED);
  }
  return completionOf(settings, reply, warnings);
}

export function completer(settings: ModelSettings, importModule: ImportModule): Model["complete"] {
  // Kept, since a provider's client builds and compiles its schemas when it is made.
  const clients: Partial<Record<OpenAiApi, Promise<Client>>> = {};
  const clientOf = (api: OpenAiApi): Promise<Client> =>
    (clients[api] ??= clientFor(settings, { fetch: watchedFetch, api, importModule }));
  let api: OpenAiApi = settings.url && settings.name.startsWith("openai/") ? "chat" : "responses";
  return async (prompt, options) => {
    const { name, context } = settings;
    // Not every server refuses what it cannot hold. The estimate may be twice too high, and no more.
    const tokens = context ? estimatePromptTokens(prompt) : 0;
    if (context && tokens > 2 * context)
      throw contextFull(name, `it has about ${tokens} tokens, and \`context\` is ${context}`);
    // An enforced schema would keep many models from calling a tool.
    let form: Form = { api, enforced: !!prompt.schema && !prompt.tools?.length, origin: originOf(settings) };
    for (;;) {
      try {
        return await send(settings, prompt, { ...options, form, client: await clientOf(form.api) });
      } catch (error) {
        const isRefusal = error instanceof ModelError && hasCode(error, "model_refused") && !error.charged;
        const other = isRefusal && otherForm(form, prompt, error.message.slice(name.length));
        if (!other) throw error;
        if (other.api !== form.api) api = other.api;
        form = other;
      }
    }
  };
}
