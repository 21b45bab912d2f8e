/** What SQLite and Postgres each provide. Ranking is above this contract, so both give the same answers. */

import type { Passage } from "../passages.ts";

/** Whose documents: the folder's, a conversation's or a person's. Letters and digits only. */
export type Scope = string;

export const SHARED: Scope = "";

export interface Entry {
  name: string;
  /** Changes whenever the file may have. */
  stamp: string;
  /** Of the bytes, and of the way in which they were read. */
  digest: string;
  /** Why the file, or a part of it, is not in the index. */
  problem: string | null;
  passages: number;
}

export interface NewPassage extends Passage {
  /** Names the text's vector, which thereby outlives a rename, and an edit elsewhere in the file. */
  key: string;
  terms: string[];
}

export interface StoredPassage extends Passage {
  id: number;
  scope: Scope;
  file: string;
}

export interface Unembedded {
  id: number;
  key: string;
  file: string;
  text: string;
  headings: string;
}

export interface DocumentIndex {
  /** The most recently written first. */
  entries(scope: Scope): Promise<Entry[]>;
  /** Replaces the document of this name, all at once. */
  put(scope: Scope, entry: Omit<Entry, "passages">, passages: Iterable<NewPassage>): Promise<void>;
  /** Records a new stamp for a document that still has this digest. */
  restamp(scope: Scope, entry: Pick<Entry, "name" | "stamp" | "digest">): Promise<void>;
  remove(scope: Scope, name: string): Promise<void>;
  /** Removes the documents that have one of these digests, from every scope. */
  removeByDigest(digests: readonly string[]): Promise<void>;
  /** Removes the documents last written before then, from the scopes that start with `prefix`. */
  expire(prefix: string, beforeMs: number): Promise<void>;
  /** In reading order. Where there are more than `limit`, they are spread over the document from its start. */
  passages(scope: Scope, name: string, limit: number): Promise<StoredPassage[]>;
  size(scopes: readonly Scope[]): Promise<number>;
  /** How many passages hold each term. */
  frequencies(scopes: readonly Scope[], terms: readonly string[]): Promise<number[]>;
  /** The passages that hold the greatest weight of these terms. */
  matching(scopes: readonly Scope[], weights: ReadonlyMap<string, number>, limit: number): Promise<StoredPassage[]>;
  /** Passages past `afterId` that have no vector of this model, by id. */
  unembedded(scope: Scope, model: string, afterId: number, limit: number): Promise<Unembedded[]>;
  putVectors(scope: Scope, model: string, vectors: ReadonlyMap<string, Float32Array>): Promise<void>;
  /** Removes the vectors that no passage uses. */
  pruneVectors(): Promise<void>;
  /** By cosine similarity, the greatest first. */
  nearest(
    scopes: readonly Scope[],
    model: string,
    vector: Float32Array,
    limit: number,
  ): Promise<(StoredPassage & { similarity: number })[]>;
  close(): Promise<void>;
}

/** Each scope has its own terms, so one person's files can neither match nor reweigh another's question. */
export function scoped(scope: Scope, term: string): string {
  return scope === SHARED ? term : `${scope}_${term}`;
}
