export interface Embedder {
  /** Vectors of different ids cannot be compared. */
  readonly id: string;
  /** One vector for each text. Throws a TeamError whose code starts with `model_`, or `package_missing`. */
  embed(texts: string[], kind: "question" | "passage", signal: AbortSignal): Promise<Float32Array[]>;
}
