import type { Task } from "../../core/agent/agent.ts";
import type { IndexProgress } from "../../core/agent/define-agent.ts";
import { TeamError } from "../../core/errors.ts";
import { estimateTokens } from "../../core/model/prompt.ts";
import type { Embedder, Embeddings } from "../../models/embedder.ts";
import type { Entry } from "../index/entry.ts";
import { idsOfDocument } from "../index/ids.ts";
import type { Unembedded, VectorTable } from "../index/vector-table.ts";
import type { Meaning } from "./search.ts";
import { UNRELATED_TEXTS, unrelatedTo } from "./unrelated.ts";

export interface Spending {
  signal: AbortSignal;
  /** Puts each call on the budget of the run that it is made for. */
  meter?: Task["meter"];
}

/** A run counts each batch as a model call, so its batches are larger. */
const BATCH = { folder: 64, run: 1024 };

function cosine(a: Float32Array, b: Float32Array): number {
  const dot = (x: Float32Array, y: Float32Array): number => x.reduce((sum, value, at) => sum + value * (y[at] ?? 0), 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0;
}

export class Vectors {
  readonly #table: VectorTable;
  readonly #embedder: Embedder;
  /** The documents whose passages have all been offered to the model. One that it refused is not sent again. */
  readonly #done = new Set<number>();
  #unrelated: Embeddings["vectors"] | undefined;

  constructor(table: VectorTable, embedder: Embedder) {
    this.#table = table;
    this.#embedder = embedder;
  }

  /**
   * Embeds the passages that have no vector of this model, and names their files. Each batch is stored as it
   * comes, so an interruption wastes nothing that was paid for.
   */
  async fill(
    entries: readonly Entry[],
    spending: Spending,
    onProgress?: (progress: IndexProgress) => void,
  ): Promise<Set<string>> {
    const size = BATCH[spending.meter ? "run" : "folder"];
    const files = entries.filter(({ id }) => !this.#done.has(id));
    const embedded = new Set<string>();
    let batch: (Unembedded & { entry: Entry })[] = [];
    for (const [done, entry] of files.entries()) {
      for (let [next, last] = idsOfDocument(entry.id); next <= last; ) {
        const more = await this.#table.missing([next, last], this.#embedder.id, size - batch.length);
        batch.push(...more.map((passage) => ({ ...passage, entry })));
        if (more.length > 0) embedded.add(entry.name);
        if (batch.length < size) break;
        next = (more.at(-1)?.id ?? last) + 1;
        await this.#store(batch, spending);
        batch = [];
        onProgress?.({ done, total: files.length, file: entry.name });
      }
    }
    if (batch.length > 0) await this.#store(batch, spending);
    for (const { id } of files) this.#done.add(id);
    return embedded;
  }

  async meaningOf(question: string, spending: Spending): Promise<Meaning> {
    const model = this.#embedder.id;
    const [vector] = await this.#embed([question], "question", spending);
    if (!vector) throw new TeamError("model_refused", `${model} refused the question.`);
    this.#unrelated ??= await this.#embed(UNRELATED_TEXTS, "passage", spending);
    const cosines = new Map(this.#unrelated.map((other, at) => [UNRELATED_TEXTS[at], other && cosine(vector, other)]));
    const chance = (text: string): number => {
      const texts = unrelatedTo(text);
      return texts.reduce((sum, other) => sum + (cosines.get(other) ?? 0), 0) / texts.length;
    };
    return { model, vector, chance };
  }

  async #store(batch: (Unembedded & { entry: Entry })[], spending: Spending): Promise<void> {
    const texts = batch.map(({ headings, text }) => (text.startsWith(headings) ? text : `${headings}\n${text}`));
    const vectors = await this.#embed(texts, "passage", spending);
    const rows = batch.flatMap(({ key, entry: { scope } }, at) =>
      vectors[at] ? [{ key, scope, vector: vectors[at] }] : [],
    );
    await this.#table.put(this.#embedder.id, rows);
  }

  async #embed(
    texts: string[],
    kind: "question" | "passage",
    { signal, meter }: Spending,
  ): Promise<Embeddings["vectors"]> {
    const { model } = this.#embedder;
    const sent = texts.join("\n");
    const settle = model === undefined ? undefined : await meter?.(model, sent);
    let inputTokens = 0;
    try {
      const { vectors, tokens } = await this.#embedder.embed(texts, kind, signal);
      inputTokens = tokens ?? estimateTokens(sent);
      return vectors;
    } finally {
      settle?.({ inputTokens, outputTokens: 0 });
    }
  }
}
