import { TeamError } from "../core/errors.ts";
import { withRetries } from "../core/model/model-error.ts";
import { type ModelSettings, PROVIDER_KEYS, splitModelName } from "../core/model/providers.ts";
import type { Embedder } from "./embedder.ts";
import { withinLimits } from "./embedding-limits.ts";
import { failureOf } from "./failures.ts";

const TIMEOUT_MS = 60_000;

/** The statuses with which servers refuse what they were sent. Local ones answer 500 to a text that is too long. */
const REFUSALS = [400, 413, 422, 424, 500];

type Answer = { embeddings: number[][]; tokens: number | undefined };

export function providerEmbedder(settings: ModelSettings): Embedder {
  const { name, url, key } = settings;
  const { provider } = splitModelName(name);
  const embedAll = withinLimits();

  function noVectors(): TeamError {
    return new TeamError("model_refused", `${name} did not answer with a vector for each text.`, {
      hint: "Check that it is an embedding model, and its `url`.",
    });
  }

  /** Undefined where `isRefusal` finds that the fault lies in these texts. */
  async function request(
    values: string[],
    taskType: string,
    signal: AbortSignal,
    isRefusal?: () => Promise<boolean>,
  ): Promise<Answer | undefined> {
    const { embeddingClient, tokensIn } = await import("./embedding-clients.ts");
    const model = await embeddingClient(settings);
    const abortSignal = AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]);
    try {
      const providerOptions = { google: { taskType } };
      const { embeddings, response } = await model.doEmbed({ values, abortSignal, providerOptions });
      return { embeddings, tokens: tokensIn(response?.body) };
    } catch (error) {
      signal.throwIfAborted();
      const status = error instanceof Object && "statusCode" in error ? Number(error.statusCode) : 0;
      // The server answered, but with something else.
      if (status === 200) throw noVectors();
      if (REFUSALS.includes(status) && (await isRefusal?.())) return undefined;
      throw failureOf(settings, error);
    }
  }

  return {
    // The address is left out: a server may move, and a new model needs a new name.
    id: name,
    model: name,
    async embed(texts, kind, signal) {
      const [variable] = PROVIDER_KEYS[provider];
      if (variable && !key && !url) {
        throw new TeamError("model_key_missing", `${name} needs ${variable}, which is not set.`, {
          hint: "Set it in the environment, or in the .env beside the team file.",
        });
      }
      const taskType = kind === "question" ? "RETRIEVAL_QUERY" : "RETRIEVAL_DOCUMENT";
      let tokens: number | undefined;
      const counted = (answer: Answer | undefined): number[][] | undefined => {
        if (answer?.tokens !== undefined) tokens = (tokens ?? 0) + answer.tokens;
        return answer?.embeddings;
      };
      // Servers word a refusal in many ways. One that takes a single word has refused only the texts.
      const takesAWord = async (): Promise<boolean> => Boolean(counted(await request(["a"], taskType, signal)));
      const vectors = await embedAll(texts, async (values) => {
        const send = (): Promise<Answer | undefined> =>
          withRetries(() => request(values, taskType, signal, takesAWord), signal);
        // A 500 may also be a passing fault, so a lone text has a second try.
        const found = counted((await send()) ?? (values.length === 1 ? await send() : undefined));
        if (found && (found.length !== values.length || found.some(({ length }) => length === 0))) throw noVectors();
        return found;
      });
      return { vectors: vectors.map((vector) => vector && Float32Array.from(vector)), tokens };
    },
  };
}
