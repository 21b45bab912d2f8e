import { TeamError } from "../core/errors.ts";
import { withRetries } from "../core/model/model-error.ts";
import { type ModelSettings, PROVIDER_KEYS, splitModelName } from "../core/model/providers.ts";
import type { Embedder } from "./embedder.ts";
import { failureOf } from "./failures.ts";

const TIMEOUT_MS = 60_000;

export function providerEmbedder(settings: ModelSettings): Embedder {
  const { name, url, key } = settings;
  const { provider } = splitModelName(name);

  async function request(values: string[], taskType: string, signal: AbortSignal): Promise<number[][]> {
    const model = await (await import("./embedding-clients.ts")).embeddingClient(settings);
    const abortSignal = AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]);
    try {
      return (await model.doEmbed({ values, abortSignal, providerOptions: { google: { taskType } } })).embeddings;
    } catch (error) {
      signal.throwIfAborted();
      // The server answered, but with something else.
      if (error instanceof Object && "statusCode" in error && error.statusCode === 200) return [];
      throw failureOf(settings, error);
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
      const taskType = kind === "question" ? "RETRIEVAL_QUERY" : "RETRIEVAL_DOCUMENT";
      const vectors = await withRetries(() => request(texts, taskType, signal), signal);
      if (vectors.length === texts.length && vectors.every(({ length }) => length > 0))
        return vectors.map((vector) => Float32Array.from(vector));
      throw new TeamError("model_refused", `${name} did not answer with a vector for each text.`, {
        hint: "Check that it is an embedding model, and its `url`.",
      });
    },
  };
}
