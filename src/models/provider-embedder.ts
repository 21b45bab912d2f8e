/** Each provider's embeddings are one POST. The AI SDK's clients lack Ollama, and trust the order of a batch. */

import * as z from "zod";
import { TeamError } from "../core/errors.ts";
import { withRetries } from "../core/model/model-error.ts";
import { type ModelSettings, PROVIDER_KEYS, type Provider, splitModelName } from "../core/model/providers.ts";
import { ignore } from "../core/waiting.ts";
import type { Embedder } from "./embedder.ts";
import { failureOf, httpFailure } from "./failures.ts";

const TIMEOUT_MS = 60_000;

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

export function providerEmbedder(settings: ModelSettings): Embedder {
  const { name, url, key } = settings;
  const { provider, model } = splitModelName(name);
  const api = APIS[provider as keyof typeof APIS];
  const headers: Record<string, string> = { "content-type": "application/json" };
  if (key && provider === "google") headers["x-goog-api-key"] = key;
  else if (key) headers.authorization = `Bearer ${key}`;

  async function post(body: object, signal: AbortSignal): Promise<unknown> {
    const { providerFetch } = await import("./fetch.ts");
    let failure: unknown;
    try {
      const response = await providerFetch((url ?? api.base).replace(/\/+$/, "") + api.path(model), {
        method: "POST",
        headers,
        body: JSON.stringify(body),
        signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
      });
      if (response.ok) return await response.json().catch(ignore);
      failure = await httpFailure(response);
    } catch (error) {
      signal.throwIfAborted();
      failure = error;
    }
    throw failureOf(settings, failure);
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
      const reply = await withRetries(() => post(api.body(model, texts, kind), signal), signal);
      const vectors = api.reply.safeParse(reply).data;
      if (vectors?.length === texts.length) return vectors.map((vector) => Float32Array.from(vector));
      throw new TeamError("model_refused", `${name} did not answer with a vector for each text.`, {
        hint: "Check that it is an embedding model, and its `url`.",
      });
    },
  };
}
