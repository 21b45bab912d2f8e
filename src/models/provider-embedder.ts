/** Each provider's embeddings are one POST. Their SDKs would hide a failed batch, or take no signal. */

import * as z from "zod";
import { TeamError } from "../core/errors.ts";
import { type ModelSettings, PROVIDER_KEYS, type Provider, splitModelName } from "../core/providers.ts";
import { backoffMs, sleep } from "../core/waiting.ts";
import type { Embedder } from "./embedder.ts";
import { refusalOf, retryAfterMs } from "./failures.ts";

const RETRIES = 2;
const TIMEOUT_MS = 60_000;
const MAX_RETRY_AFTER_MS = 60_000;

const numbers = z.array(z.number()).min(1);

interface Api {
  base: string;
  path(model: string): string;
  body(model: string, texts: string[], kind: "question" | "passage"): object;
  reply: z.ZodType<number[][]>;
}

const APIS: Record<Exclude<Provider, "anthropic">, Api> = {
  openai: {
    base: "https://api.openai.com/v1",
    path: () => "/embeddings",
    body: (model, input) => ({ model, input, encoding_format: "float" }),
    reply: z
      .object({ data: z.array(z.object({ index: z.number().default(0), embedding: numbers })) })
      .transform(({ data }) => data.sort((a, b) => a.index - b.index).map(({ embedding }) => embedding)),
  },
  google: {
    base: "https://generativelanguage.googleapis.com",
    path: (model) => `/v1beta/models/${model}:batchEmbedContents`,
    body: (model, texts, kind) => ({
      requests: texts.map((text) => ({
        model: `models/${model}`,
        content: { parts: [{ text }] },
        taskType: kind === "question" ? "RETRIEVAL_QUERY" : "RETRIEVAL_DOCUMENT",
      })),
    }),
    reply: z
      .object({ embeddings: z.array(z.object({ values: numbers })) })
      .transform(({ embeddings }) => embeddings.map(({ values }) => values)),
  },
  ollama: {
    base: "http://127.0.0.1:11434",
    path: () => "/api/embed",
    body: (model, input) => ({ model, input }),
    reply: z.object({ embeddings: z.array(numbers) }).transform(({ embeddings }) => embeddings),
  },
};

const failure = z.object({
  error: z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]),
});

export function providerEmbedder(settings: ModelSettings): Embedder {
  const { name, url, key } = settings;
  const { provider, model } = splitModelName(name);
  const api = APIS[provider as keyof typeof APIS];
  const headers: Record<string, string> = { "content-type": "application/json" };
  if (key && provider === "google") headers["x-goog-api-key"] = key;
  else if (key) headers.authorization = `Bearer ${key}`;

  async function post(body: object, signal: AbortSignal): Promise<unknown> {
    const response = await fetch((url ?? api.base).replace(/\/+$/, "") + api.path(model), {
      method: "POST",
      headers,
      body: JSON.stringify(body),
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
    });
    const reply: unknown = await response.json().catch(() => undefined);
    if (response.ok) return reply;
    const { status } = response;
    throw Object.assign(new Error(failure.safeParse(reply).data?.error ?? `HTTP ${status}`), {
      status,
      headers: response.headers,
    });
  }

  async function persistently(body: object, signal: AbortSignal): Promise<unknown> {
    for (let failures = 0; ; failures += 1) {
      try {
        return await post(body, signal);
      } catch (error) {
        signal.throwIfAborted();
        const refusal = refusalOf(settings, error);
        const waitMs = retryAfterMs(error) ?? backoffMs(failures, 500, 8000);
        if (!refusal.transient || failures >= RETRIES || waitMs > MAX_RETRY_AFTER_MS) throw refusal;
        await sleep(waitMs, signal);
      }
    }
  }

  return {
    // The address is left out: a server may move, and a new model needs a new name.
    id: name,
    async embed(texts, kind, signal) {
      const [variable] = PROVIDER_KEYS[provider];
      if (variable && !key && !url) {
        throw new TeamError("model_key_missing", `${name} needs ${variable}, which is not set.`, {
          hint: "Set it in the environment, or in the .env beside the team file.",
        });
      }
      const vectors = api.reply.safeParse(await persistently(api.body(model, texts, kind), signal)).data;
      if (vectors?.length === texts.length) return vectors.map((vector) => Float32Array.from(vector));
      throw new TeamError("model_refused", `${name} did not answer with a vector for each text.`, {
        hint: "Check that it is an embedding model, and its `url`.",
      });
    },
  };
}
