import type { Backend, Statement } from "./backend.ts";
import type { Scope } from "./entry.ts";
import { IDS_OF_A_DOCUMENT, type IdRange } from "./ids.ts";

export interface Unembedded {
  id: number;
  key: string;
  text: string;
  headings: string;
}

/** One vector for each distinct text of a scope. Only `prune` may be used on an index that was opened without vectors. */
export class VectorTable {
  readonly #db: Backend;
  readonly #vectors: string;
  readonly #passages: string;

  constructor(db: Backend) {
    this.#db = db;
    this.#vectors = `${db.prefix}vectors`;
    this.#passages = `${db.prefix}passages`;
  }

  /** The first passages of the range that have no vector of this model. */
  missing(range: IdRange, model: string, limit: number): Promise<Unembedded[]> {
    const sql = `SELECT CAST(id AS float8) AS id, key, text, headings FROM ${this.#passages} p WHERE id BETWEEN $1 AND $2
      AND NOT EXISTS (SELECT 1 FROM ${this.#vectors} WHERE key = p.key AND model = $3) ORDER BY p.id LIMIT $4`;
    return this.#db.all(sql, ...range, model, limit);
  }

  put(model: string, rows: readonly { key: string; scope: Scope; vector: Float32Array }[]): Promise<void> {
    const sql = `INSERT INTO ${this.#vectors} VALUES ($1, $2, $3, $4)
      ON CONFLICT (key) DO UPDATE SET model = excluded.model, vector = excluded.vector`;
    const value = (vector: Float32Array) => this.#db.vectors?.value(vector) ?? null;
    return this.#db.together(rows.map(({ key, scope, vector }): Statement => [sql, key, scope, model, value(vector)]));
  }

  /** Removes the vectors that no passage uses. */
  async prune(): Promise<void> {
    const unused = `NOT EXISTS (SELECT 1 FROM ${this.#passages} WHERE key = vectors.key)`;
    if (this.#db.vectors) await this.#db.all(`DELETE FROM ${this.#vectors} WHERE ${unused}`);
  }

  /** The passages of these documents that are most like the vector, by cosine similarity. */
  nearest(
    documents: readonly number[],
    model: string,
    vector: Float32Array,
    limit: number,
  ): Promise<{ id: number; similarity: number }[]> {
    const { vectors, numbers } = this.#db;
    const sql = `SELECT CAST(p.id AS float8) AS id, 1 - (${vectors?.distance("$1")}) AS similarity
      FROM (SELECT value * ${IDS_OF_A_DOCUMENT} AS first FROM ${numbers("$2")} numbers) listed
      CROSS JOIN ${this.#passages} p CROSS JOIN ${this.#vectors} v
      WHERE p.id >= first AND p.id < first + ${IDS_OF_A_DOCUMENT} AND v.key = p.key AND model = $3
      ORDER BY 2 DESC NULLS LAST, 1 LIMIT $4`;
    return this.#db.all(sql, vectors?.value(vector) ?? null, JSON.stringify(documents), model, limit);
  }
}
