import { messageOf, TeamError } from "../core/errors.ts";
import { optionalPackage } from "../core/modules/optional-package.ts";
import type { Embedder } from "./embedder.ts";

type Extractor = (text: string, options: { pooling: "mean" | "cls" }) => Promise<{ data: Float32Array }>;

interface Transformers {
  pipeline(task: "feature-extraction", model: string, options: object): Promise<Extractor>;
}

/** The E5 and BGE families were trained this way, and their ONNX files do not say so. */
const PREFIXED = /\be5\b/i;
const FIRST_TOKEN = /\bbge\b/i;

/** `model` is a name on the Hugging Face hub, downloaded once into `cacheDir`, or the absolute path of a folder. */
export function localEmbedder(name: string, model: string, cacheDir: string): Embedder {
  let loading: Promise<Extractor> | undefined;

  async function load(): Promise<Extractor> {
    const { pipeline } = await optionalPackage<Transformers>("A local embedding model", "@huggingface/transformers");
    try {
      return await pipeline("feature-extraction", model, { dtype: "fp32", cache_dir: cacheDir });
    } catch (error) {
      throw new TeamError("model_unavailable", `${name} cannot be loaded: ${messageOf(error).replace(/\.$/, "")}.`, {
        hint: "Name a model or a folder that has onnx/model.onnx, such as Xenova/all-MiniLM-L6-v2.",
      });
    }
  }

  return {
    id: name,
    model: undefined,
    async embed(texts, kind, signal) {
      loading ??= load().catch((error: unknown) => {
        loading = undefined;
        throw error;
      });
      const extract = await loading;
      const prefix = PREFIXED.test(name) ? { question: "query: ", passage: "passage: " }[kind] : "";
      const vectors: Float32Array[] = [];
      // One at a time: on a processor a batch gains little, and pads every text to its longest.
      for (const text of texts) {
        signal.throwIfAborted();
        vectors.push((await extract(prefix + text, { pooling: FIRST_TOKEN.test(name) ? "cls" : "mean" })).data);
        // The model runs on this thread, whose timers renew the agent's leases.
        await new Promise(setImmediate);
      }
      return { vectors, tokens: undefined };
    },
  };
}
