import { getLoadablePath } from "sqlite-vec";
import { Database } from "../../store/sqlite/database.ts";
import { type DocumentIndex, type Entry, type StoredPassage, scoped, type Unembedded } from "./document-index.ts";

const MIGRATIONS = [
  `CREATE TABLE documents (
     id INTEGER PRIMARY KEY, scope TEXT NOT NULL, name TEXT NOT NULL, stamp TEXT NOT NULL, digest TEXT NOT NULL,
     problem TEXT, passages INTEGER NOT NULL, written_at INTEGER NOT NULL, UNIQUE (scope, name));
   CREATE INDEX document_sizes ON documents (scope, passages);
   CREATE TABLE passages (
     id INTEGER PRIMARY KEY, document INTEGER NOT NULL, position INTEGER NOT NULL, key TEXT NOT NULL,
     place TEXT NOT NULL, headings TEXT NOT NULL, text TEXT NOT NULL);
   CREATE INDEX passages_by_document ON passages (document, position);
   CREATE INDEX passages_by_key ON passages (key);
   CREATE VIRTUAL TABLE words USING fts5(terms, content='', contentless_delete=1, tokenize="ascii tokenchars '.,_'");
   CREATE TABLE vectors (key TEXT PRIMARY KEY, scope TEXT NOT NULL, model TEXT NOT NULL, vector BLOB NOT NULL);
   CREATE INDEX vectors_by_scope ON vectors (scope, model);
   CREATE TRIGGER document_removed AFTER DELETE ON documents BEGIN
     DELETE FROM words WHERE rowid IN (SELECT id FROM passages WHERE document = old.id);
     DELETE FROM passages WHERE document = old.id;
   END;`,
];

const COLUMNS = "p.id, d.scope, d.name AS file, p.text, p.headings, p.place";
const PASSAGES = "passages p CROSS JOIN documents d ON d.id = p.document";
const LISTED = "(SELECT value FROM json_each(?))";

type Row = Omit<StoredPassage, "place"> & { place: string };

const parsed = <T extends Row>(row: T): Omit<T, "place"> & StoredPassage => ({ ...row, place: JSON.parse(row.place) });
const blob = (vector: Float32Array): Uint8Array => new Uint8Array(vector.buffer, vector.byteOffset, vector.byteLength);

function anyOf(scopes: readonly string[], terms: readonly string[]): string {
  return scopes.flatMap((scope) => terms.map((term) => `"${scoped(scope, term).replaceAll('"', '""')}"`)).join(" OR ");
}

export function sqliteIndex(path: string, withVectors: boolean): DocumentIndex {
  const db = new Database(path, MIGRATIONS, withVectors ? { extension: getLoadablePath() } : {});
  // A commit that a power cut undoes is made again from the file or from the task that brought it.
  db.exec("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000");
  const remove = (scope: string, name: string): void =>
    void db.run("DELETE FROM documents WHERE scope = ? AND name = ?", scope, name);

  return {
    entries: async (scope) =>
      db.all<Entry>(
        "SELECT name, stamp, digest, problem, passages FROM documents WHERE scope = ? ORDER BY written_at DESC, id DESC",
        scope,
      ),
    async put(scope, { name, stamp, digest, problem }, passages) {
      // Terms are made before the write lock is taken, since other processes wait for it.
      const rows = Array.from(passages, ({ terms, ...passage }) => ({
        ...passage,
        terms: terms.map((term) => scoped(scope, term)).join(" "),
      }));
      db.transaction(() => {
        remove(scope, name);
        const values = [scope, name, stamp, digest, problem, rows.length, Date.now()];
        const document = db.run("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", ...values).rowId;
        for (const [position, { key, place, headings, text, terms }] of rows.entries()) {
          const row = [document, position, key, JSON.stringify(place), headings, text];
          const { rowId } = db.run("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?)", ...row);
          db.run("INSERT INTO words (rowid, terms) VALUES (CAST(? AS INTEGER), ?)", rowId, terms);
        }
      });
    },
    async restamp(scope, { name, stamp, digest }) {
      const sql = "UPDATE documents SET stamp = ?, written_at = ? WHERE scope = ? AND name = ? AND digest = ?";
      db.run(sql, stamp, Date.now(), scope, name, digest);
    },
    remove: async (scope, name) => remove(scope, name),
    async removeByDigest(digests) {
      db.run(`DELETE FROM documents WHERE digest IN ${LISTED}`, JSON.stringify(digests));
    },
    async expire(prefix, beforeMs) {
      db.run("DELETE FROM documents WHERE scope GLOB ? AND written_at < ?", `${prefix}*`, beforeMs);
    },
    async passages(scope, name, limit) {
      const sql = `SELECT ${COLUMNS} FROM documents d JOIN passages p ON p.document = d.id
        WHERE d.scope = ?1 AND d.name = ?2 AND p.position * ?3 % d.passages < ?3 ORDER BY p.position`;
      return db.all<Row>(sql, scope, name, limit).map(parsed);
    },
    async size(scopes) {
      const sql = `SELECT total(passages) AS size FROM documents WHERE scope IN ${LISTED}`;
      return db.get<{ size: number }>(sql, JSON.stringify(scopes))?.size ?? 0;
    },
    async frequencies(scopes, terms) {
      const sql = "SELECT count(*) AS count FROM words WHERE words MATCH ?";
      return terms.map((term) => db.get<{ count: number }>(sql, anyOf(scopes, [term]))?.count ?? 0);
    },
    async matching(scopes, weights, limit) {
      const sql = `SELECT ${COLUMNS}
        FROM (SELECT rowid, bm25(words) AS score FROM words WHERE words MATCH ? ORDER BY score LIMIT ?) found
        CROSS JOIN ${PASSAGES} WHERE p.id = found.rowid ORDER BY found.score`;
      return weights.size === 0 ? [] : db.all<Row>(sql, anyOf(scopes, [...weights.keys()]), limit).map(parsed);
    },
    async unembedded(scope, model, afterId, limit) {
      const sql = `SELECT p.id, p.key, d.name AS file, p.text, p.headings FROM ${PASSAGES}
        WHERE p.id > ? AND d.scope = ? AND NOT EXISTS (SELECT 1 FROM vectors WHERE key = p.key AND model = ?)
        ORDER BY p.id LIMIT ?`;
      return db.all<Unembedded>(sql, afterId, scope, model, limit);
    },
    async putVectors(scope, model, vectors) {
      db.transaction(() => {
        for (const [key, vector] of vectors)
          db.run("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", key, scope, model, blob(vector));
      });
    },
    async pruneVectors() {
      db.run("DELETE FROM vectors WHERE NOT EXISTS (SELECT 1 FROM passages WHERE key = vectors.key)");
    },
    async nearest(scopes, model, vector, limit) {
      const sql = `SELECT ${COLUMNS}, 1 - found.distance AS similarity
        FROM (SELECT key, vec_distance_cosine(vector, ?) AS distance FROM vectors
              WHERE scope IN ${LISTED} AND model = ? ORDER BY distance NULLS LAST LIMIT ?) found
        CROSS JOIN ${PASSAGES} WHERE p.key = found.key ORDER BY found.distance NULLS LAST, p.id LIMIT ?`;
      const values = [blob(vector), JSON.stringify(scopes), model, limit, limit];
      return db.all<Row & { similarity: number }>(sql, ...values).map(parsed);
    },
    close: async () => db.close(),
  };
}
