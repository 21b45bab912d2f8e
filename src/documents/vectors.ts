import { TeamError } from "../core/errors.ts";
import type { Embedder } from "../models/embedder.ts";
import type { OnProgress } from "./folder-sync.ts";
import type { DocumentIndex, Scope } from "./index/document-index.ts";
import { MAX_QUESTION_CHARS } from "./question.ts";
import type { Meaning } from "./search.ts";
import { UNRELATED_TEXTS, unrelatedTo } from "./unrelated.ts";

const BATCH = 64;

function cosine(a: Float32Array, b: Float32Array): number {
  const dot = (x: Float32Array, y: Float32Array): number => x.reduce((sum, value, at) => sum + value * (y[at] ?? 0), 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0;
}

export class Vectors {
  readonly #index: DocumentIndex;
  readonly #embedder: Embedder;
  #unrelated: (Float32Array | undefined)[] | undefined;

  constructor(index: DocumentIndex, embedder: Embedder) {
    this.#index = index;
    this.#embedder = embedder;
  }

  /**
   * Embeds the passages that have no vector of this model, and names their files. Each batch is stored as it
   * comes, so an interruption wastes nothing that was paid for.
   */
  async fill(scope: Scope, signal: AbortSignal, onProgress?: OnProgress): Promise<Set<string>> {
    const { id: model } = this.#embedder;
    const files = new Set<string>();
    let batch = await this.#index.unembedded(scope, model, 0, BATCH);
    const total = batch.length > 0 ? await this.#index.size([scope]) : 0;
    for (let done = 0; batch.length > 0; ) {
      const texts = batch.map(({ headings, text }) => (text.startsWith(headings) ? text : `${headings}\n${text}`));
      const { vectors } = await this.#embedder.embed(texts, "passage", signal);
      const keyed = vectors.flatMap((vector, at) => (vector ? [[batch[at]?.key ?? "", vector] as const] : []));
      await this.#index.putVectors(scope, model, new Map(keyed));
      for (const { file } of batch) files.add(file);
      done += batch.length;
      onProgress?.({ done, total, file: batch.at(-1)?.file ?? "" });
      batch = await this.#index.unembedded(scope, model, batch.at(-1)?.id ?? 0, BATCH);
    }
    return files;
  }

  async meaningOf(question: string, signal: AbortSignal): Promise<Meaning> {
    const embedder = this.#embedder;
    const [vector] = (await embedder.embed([question.slice(0, MAX_QUESTION_CHARS)], "question", signal)).vectors;
    if (!vector) throw new TeamError("model_refused", `${embedder.id} refused the question.`);
    this.#unrelated ??= (await embedder.embed(UNRELATED_TEXTS, "passage", signal)).vectors;
    const cosines = new Map(this.#unrelated.map((other, at) => [UNRELATED_TEXTS[at], other && cosine(vector, other)]));
    const chance = (text: string): number => {
      const texts = unrelatedTo(text);
      return texts.reduce((sum, other) => sum + (cosines.get(other) ?? 0), 0) / texts.length;
    };
    return { model: embedder.id, vector, chance };
  }
}
