import type { Embedder } from "../models/embedder.ts";
import type { OnProgress } from "./folder-sync.ts";
import type { DocumentIndex, Scope } from "./index/document-index.ts";
import { MAX_QUESTION_CHARS } from "./question.ts";
import type { Meaning } from "./search.ts";

const BATCH = 64;

/**
 * Models differ in what they call unrelated: a cosine of 0.05 for some and 0.75 for others. These measure it,
 * so that one threshold serves all.
 */
const UNRELATED = {
  questions: ["How long should rice be soaked?", "Who repaired the lighthouse?", "기타 줄은 언제 갈아야 하나요?"],
  passages: [
    "Glaciers carve deep valleys as they move, and leave ridges of gravel behind when they melt.",
    "The tenant pays the rent on the first day of each month, and may not sublet the rooms without consent.",
    "꿀벌은 춤을 추어 먹이가 있는 방향과 거리를 다른 벌에게 알린다.",
  ],
};

function cosine(a: Float32Array, b: Float32Array): number {
  const dot = (x: Float32Array, y: Float32Array): number => x.reduce((sum, value, at) => sum + value * (y[at] ?? 0), 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0;
}

export class Vectors {
  readonly #index: DocumentIndex;
  readonly #embedder: Embedder;
  #unrelated: number | undefined;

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
      const vectors = await this.#embedder.embed(texts, "passage", signal);
      await this.#index.putVectors(scope, model, new Map(vectors.map((vector, at) => [batch[at]?.key ?? "", vector])));
      for (const { file } of batch) files.add(file);
      done += batch.length;
      onProgress?.({ done, total, file: batch.at(-1)?.file ?? "" });
      batch = await this.#index.unembedded(scope, model, batch.at(-1)?.id ?? 0, BATCH);
    }
    return files;
  }

  async meaningOf(question: string, signal: AbortSignal): Promise<Meaning> {
    const embedder = this.#embedder;
    const asked = [
      question.slice(0, MAX_QUESTION_CHARS),
      ...(this.#unrelated === undefined ? UNRELATED.questions : []),
    ];
    const [vector = new Float32Array(), ...probes] = await embedder.embed(asked, "question", signal);
    if (this.#unrelated === undefined) {
      const passages = await embedder.embed(UNRELATED.passages, "passage", signal);
      const cosines = probes.flatMap((probe) => passages.map((passage) => cosine(probe, passage)));
      this.#unrelated = cosines.reduce((sum, value) => sum + value) / cosines.length;
    }
    return { model: embedder.id, vector, unrelated: this.#unrelated };
  }
}
