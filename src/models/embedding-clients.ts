/** Each provider's AI SDK embedding model, loaded on first use. */

import type { EmbeddingModelV3 } from "@ai-sdk/provider";
import * as z from "zod";
import { type ModelSettings, splitModelName } from "../core/model/providers.ts";
import { ignore } from "../core/waiting.ts";
import { OLLAMA_URL, withPath } from "./clients.ts";
import { providerFetch } from "./fetch.ts";

const batch = z.union([
  z.object({ data: z.array(z.looseObject({ index: z.number().default(0) })) }).transform(({ data }) => data),
  z
    .object({ embeddings: z.array(z.unknown()) })
    .transform(({ embeddings }) => embeddings.map((embedding, index) => ({ embedding, index }))),
]);

/**
 * Puts OpenAI's or Ollama's answer into the one form that the client reads right. It takes a batch to be in order,
 * and refuses a `usage` that lacks one of OpenAI's fields.
 */
async function fetchBatch(url: string, init: RequestInit | undefined): Promise<Response> {
  const response = await providerFetch(url, init);
  if (!response.ok) return response;
  const { data } = batch.safeParse(await response.json().catch(ignore));
  return Response.json({ data: data?.sort((a, b) => a.index - b.index) });
}

export async function embeddingClient({ name, url, key }: ModelSettings): Promise<EmbeddingModelV3> {
  const { provider, model } = splitModelName(name);
  if (provider === "google") {
    const { createGoogleGenerativeAI } = await import("@ai-sdk/google");
    const access = { apiKey: key || "none", baseURL: withPath(url, "/v1beta"), fetch: providerFetch };
    return createGoogleGenerativeAI(access).embeddingModel(model);
  }
  // Ollama's own endpoint takes OpenAI's request.
  const endpoint =
    provider === "ollama"
      ? `${withPath(url ?? OLLAMA_URL, "/api")}/embed`
      : `${withPath(url ?? "https://api.openai.com/v1", "/embeddings")}`;
  const { OpenAICompatibleEmbeddingModel } = await import("@ai-sdk/openai-compatible");
  return new OpenAICompatibleEmbeddingModel(model, {
    provider,
    url: () => endpoint,
    headers: () => ({ authorization: key ? `Bearer ${key}` : undefined }),
    fetch: (_, init) => fetchBatch(endpoint, init),
  });
}
