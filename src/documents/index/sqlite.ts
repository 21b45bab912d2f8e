import { getLoadablePath } from "sqlite-vec";
import { Database } from "../../store/sqlite/database.ts";
import { scrubFile } from "../../store/sqlite/scrub.ts";
import type { Backend } from "./backend.ts";
import { IDS_OF_A_DOCUMENT } from "./ids.ts";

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
  `DROP TRIGGER document_removed; DROP TABLE words; DROP INDEX passages_by_key;
   ALTER TABLE documents RENAME TO earlier_documents; ALTER TABLE passages RENAME TO earlier_passages;
   CREATE TABLE documents (
     id INTEGER PRIMARY KEY AUTOINCREMENT, scope TEXT NOT NULL, name TEXT NOT NULL, stamp TEXT NOT NULL DEFAULT '',
     digest TEXT NOT NULL DEFAULT '', problem TEXT, passages INTEGER NOT NULL DEFAULT 0, written_at INTEGER NOT NULL,
     reading TEXT NOT NULL DEFAULT '', profile TEXT NOT NULL DEFAULT '{}', UNIQUE (scope, name));
   CREATE TABLE passages (
     id INTEGER PRIMARY KEY, key TEXT NOT NULL, place TEXT NOT NULL, headings TEXT NOT NULL, text TEXT NOT NULL,
     repeated INTEGER NOT NULL);
   CREATE TABLE originals (document INTEGER NOT NULL, piece INTEGER NOT NULL, bytes BLOB NOT NULL, PRIMARY KEY (document, piece));
   INSERT INTO documents (id, scope, name, digest, problem, passages, written_at)
     SELECT id, scope, name, substr(digest, 3), problem, passages, written_at FROM earlier_documents;
   INSERT INTO passages SELECT document * ${IDS_OF_A_DOCUMENT} + position, key, place, headings, text, 0 FROM earlier_passages;
   DROP TABLE earlier_documents; DROP TABLE earlier_passages;
   CREATE INDEX passages_by_key ON passages (key);
   CREATE VIRTUAL TABLE words USING fts5(terms, content='', contentless_delete=1, detail=none, tokenize="ascii tokenchars '.,_'");
   CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN DELETE FROM words WHERE rowid = old.id; END;`,
];

const anyOf = (terms: string[]): string => terms.map((term) => `"${term.replaceAll('"', '""')}"`).join(" OR ");
const numbered = (sql: string): string => sql.replace(/\$(?=\d)/g, "?");

export function sqliteBackend(path: string, withVectors: boolean): Backend {
  const db = new Database(path, MIGRATIONS, withVectors ? { extension: getLoadablePath() } : {});
  // A commit that a power cut undoes is made again from the file or from the task that brought it.
  db.exec("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000");

  return {
    prefix: "",
    numbers: (parameter) => `json_each(${parameter})`,
    all: async (sql, ...values) => db.all(numbered(sql), ...values),
    async together(statements) {
      db.transaction(() => {
        for (const [sql, ...values] of statements) db.run(numbered(sql), ...values);
      });
    },
    async addPassages(rows) {
      db.transaction(() => {
        for (const { id, key, place, headings, text, repeated } of rows)
          db.run("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?)", id, key, place, headings, text, repeated);
        for (const { id, terms } of rows)
          db.run("INSERT INTO words (rowid, terms) VALUES (CAST(? AS INTEGER), ?)", id, terms);
      });
    },
    async frequencies(groups) {
      const sql = "SELECT count(*) AS count FROM words WHERE words MATCH ?";
      return groups.map((terms) => db.get<{ count: number }>(sql, anyOf(terms))?.count ?? 0);
    },
    async postings(groups, range, limit) {
      const sql = `SELECT json_group_array(rowid) AS ids FROM (SELECT rowid FROM words WHERE words MATCH ?
        AND rowid BETWEEN CAST(? AS INTEGER) AND CAST(? AS INTEGER) LIMIT CAST(? AS INTEGER))`;
      return groups.map((terms) =>
        JSON.parse(db.get<{ ids: string }>(sql, anyOf(terms), ...range, limit)?.ids ?? "[]"),
      );
    },
    vectors: {
      value: (vector) => new Uint8Array(vector.buffer, vector.byteOffset, vector.byteLength),
      distance: (parameter) => `vec_distance_cosine(vector, ${parameter})`,
    },
    // A deleted passage's words stay in the segments of `words` until those are merged.
    scrub: () => scrubFile(path, "INSERT INTO words (words) VALUES ('optimize')"),
    close: async () => db.close(),
  };
}
