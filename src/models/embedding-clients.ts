/** Each provider's AI SDK embedding model, loaded on first use. */

import type { EmbeddingModelV3 } from "@ai-sdk/provider";
import * as z from "zod";
import { type ModelSettings, splitModelName } from "../core/model/providers.ts";
import { ignore } from "../core/waiting.ts";
import { googleProvider, OLLAMA_URL, withPath } from "./clients.ts";
import { providerFetch } from "./fetch.ts";

const batch = z.union([
  z.object({ data: z.array(z.looseObject({ index: z.number().default(0) })) }).transform(({ data }) => data),
  z
    .object({ embeddings: z.array(z.unknown()) })
    .transform(({ embeddings }) => embeddings.map((embedding, index) => ({ embedding, index }))),
]);

/** OpenAI, servers like it, Ollama and Google each have their own name for the count. */
const count = z.union([
  z.object({ usage: z.object({ prompt_tokens: z.number() }) }).transform(({ usage }) => usage.prompt_tokens),
  z.object({ usage: z.object({ total_tokens: z.number() }) }).transform(({ usage }) => usage.total_tokens),
  z.object({ prompt_eval_count: z.number() }).transform((body) => body.prompt_eval_count),
  z
    .object({ usageMetadata: z.object({ promptTokenCount: z.number() }) })
    .transform((body) => body.usageMetadata.promptTokenCount),
]);

export function tokensIn(body: unknown): number | undefined {
  return count.safeParse(body).data;
}

/**
 * Puts OpenAI's or Ollama's answer into the one form that the client reads right. It takes a batch to be in order,
 * and refuses a `usage` that lacks one of OpenAI's fields.
 */
async function fetchBatch(url: string, init: RequestInit | undefined): Promise<Response> {
  const response = await providerFetch(url, init);
  if (!response.ok) return response;
  const body = await response.json().catch(ignore);
  const [{ data }, tokens] = [batch.safeParse(body), tokensIn(body)];
  const usage = tokens === undefined ? undefined : { prompt_tokens: tokens };
  return Response.json({ data: data?.sort((a, b) => a.index - b.index), usage });
}

export async function embeddingClient(settings: ModelSettings): Promise<EmbeddingModelV3> {
  const { name, url, key } = settings;
  const { provider, model } = splitModelName(name);
  if (provider === "google") return (await googleProvider(settings, providerFetch)).embeddingModel(model);
  // Ollama's own endpoint takes OpenAI's request.
  const endpoint =
    provider === "ollama"
      ? `${withPath(url ?? OLLAMA_URL, "/api")}/embed`
      : withPath(url ?? "https://api.openai.com/v1", "/embeddings");
  const { OpenAICompatibleEmbeddingModel } = await import("@ai-sdk/openai-compatible");
  return new OpenAICompatibleEmbeddingModel(model, {
    provider,
    url: () => endpoint,
    headers: () => ({ authorization: key ? `Bearer ${key}` : undefined }),
    fetch: (_, init) => fetchBatch(endpoint, init),
  });
}
