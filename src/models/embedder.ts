export interface Embeddings {
  /** One for each text, or undefined for a text that the model refuses while it takes others. */
  vectors: (Float32Array | undefined)[];
  /** As the provider counted them, if it did. */
  tokens: number | undefined;
}

export interface Embedder {
  /** Vectors of different ids cannot be compared. */
  readonly id: string;
  /** The name by which `task.meter` prices a call. A model on this machine has none, and costs nothing. */
  readonly model: string | undefined;
  /** Takes any number of texts of any length. Throws a TeamError whose code starts with `model_`, or `package_missing`. */
  embed(texts: string[], kind: "question" | "passage", signal: AbortSignal): Promise<Embeddings>;
}
