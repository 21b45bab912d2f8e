import { messageOf, TeamError } from "../../core/errors.ts";
import { Database, type Migrations, schemaName } from "../../store/postgres/database.ts";
import { type DocumentIndex, type StoredPassage, scoped } from "./document-index.ts";

const MIGRATIONS: Migrations = (schema) => [
  `CREATE TABLE ${schema}.documents (
     id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY, scope text NOT NULL, name text NOT NULL, stamp text NOT NULL,
     digest text NOT NULL, problem text, passages integer NOT NULL, written_at timestamptz NOT NULL, UNIQUE (scope, name));
   CREATE TABLE ${schema}.passages (
     id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
     document integer NOT NULL REFERENCES ${schema}.documents ON DELETE CASCADE, position integer NOT NULL,
     key text NOT NULL, place jsonb NOT NULL, headings text NOT NULL, text text NOT NULL);
   CREATE INDEX ON ${schema}.passages (document, position);
   CREATE INDEX ON ${schema}.passages (key);
   CREATE TABLE ${schema}.words (
     passage bigint PRIMARY KEY REFERENCES ${schema}.passages ON DELETE CASCADE, terms text[] COLLATE "C" NOT NULL);
   CREATE INDEX ON ${schema}.words USING gin (terms) WITH (gin_pending_list_limit = 256);`,
];

const COLUMNS = "p.id::float8 AS id, d.scope, d.name AS file, p.text, p.headings, p.place";
/** Passages go up in batches, to stay within a statement's size and time. */
const BATCH = 500;

const literal = (vector: Float32Array): string => `[${vector.join(",")}]`;

/** Apart from the migrations, so that a team without `embeddings` needs no pgvector. */
async function createVectors(db: Database): Promise<void> {
  try {
    await db.query(`BEGIN; SELECT pg_advisory_xact_lock(hashtext('a2a:vector')); CREATE EXTENSION IF NOT EXISTS vector;
      CREATE TABLE IF NOT EXISTS ${db.schema}.vectors (
        key text PRIMARY KEY, scope text NOT NULL, model text NOT NULL, vector vector NOT NULL);
      COMMIT`);
  } catch (error) {
    await db.close();
    const cause = messageOf(error instanceof Error ? (error.cause ?? error) : error);
    throw new TeamError("store_unreadable", `Embeddings on Postgres need the pgvector extension: ${cause}.`, {
      hint: "Install pgvector and run `CREATE EXTENSION vector` as an administrator, or remove `embeddings`.",
    });
  }
}

/** The server ends the transaction of a process that freezes, so that its locks hold nobody up for long. */
async function transaction(db: Database, work: (query: Database["query"]) => Promise<void>): Promise<void> {
  const client = db.client();
  try {
    await client.connect();
    await client.query("BEGIN; SET LOCAL idle_in_transaction_session_timeout = '30s'");
    await work(async (text, values) => (await client.query(text, values)).rows);
    await client.query("COMMIT");
  } catch (cause) {
    const options = { hint: "Check that PostgreSQL is running, and try again.", transient: true, cause };
    throw new TeamError("store_unavailable", "The document index cannot be written.", options);
  } finally {
    await client.end();
  }
}

export async function postgresIndex(
  url: string,
  team: string,
  agent: string,
  withVectors: boolean,
): Promise<DocumentIndex> {
  const db = await Database.open(url, schemaName(team, agent, "documents"), MIGRATIONS);
  if (withVectors) await createVectors(db);
  const { schema } = db;
  const PASSAGES = `${schema}.passages p JOIN ${schema}.documents d ON d.id = p.document`;
  const change = async (sql: string, ...values: unknown[]): Promise<void> => void (await db.query(sql, values));

  return {
    entries: (scope) =>
      db.query(
        `SELECT name, stamp, digest, problem, passages FROM ${schema}.documents WHERE scope = $1
         ORDER BY written_at DESC, id DESC`,
        [scope],
      ),
    async put(scope, { name, stamp, digest, problem }, passages) {
      const rows = Array.from(passages, ({ terms, ...passage }, position) => ({
        ...passage,
        position,
        terms: [...new Set(terms)].map((term) => scoped(scope, term)).join(" "),
      }));
      await transaction(db, async (query) => {
        // The row's lock makes a second writer of this document wait, and then replace what the first wrote.
        const [document] = await query<{ id: number }>(
          `INSERT INTO ${schema}.documents (scope, name, stamp, digest, problem, passages, written_at)
           VALUES ($1, $2, $3, $4, $5, $6, now())
           ON CONFLICT (scope, name) DO UPDATE SET stamp = $3, digest = $4, problem = $5, passages = $6, written_at = now()
           RETURNING id`,
          [scope, name, stamp, digest, problem, rows.length],
        );
        await query(`DELETE FROM ${schema}.passages WHERE document = $1`, [document?.id]);
        for (let from = 0; from < rows.length; from += BATCH) {
          await query(
            `WITH given AS (
               SELECT * FROM jsonb_to_recordset($2)
                 AS r(position integer, key text, place jsonb, headings text, text text, terms text)
             ), added AS (
               INSERT INTO ${schema}.passages (document, position, key, place, headings, text)
               SELECT $1, position, key, place, headings, text FROM given RETURNING id, position
             )
             INSERT INTO ${schema}.words SELECT id, string_to_array(terms, ' ') FROM added JOIN given USING (position)`,
            [document?.id, JSON.stringify(rows.slice(from, from + BATCH))],
          );
        }
      });
    },
    restamp: (scope, { name, stamp, digest }) =>
      change(
        `UPDATE ${schema}.documents SET stamp = $4, written_at = now() WHERE scope = $1 AND name = $2 AND digest = $3`,
        ...[scope, name, digest, stamp],
      ),
    remove: (scope, name) => change(`DELETE FROM ${schema}.documents WHERE scope = $1 AND name = $2`, scope, name),
    removeByDigest: (digests) => change(`DELETE FROM ${schema}.documents WHERE digest = ANY($1)`, digests),
    expire: (prefix, beforeMs) =>
      change(
        `DELETE FROM ${schema}.documents WHERE starts_with(scope, $1) AND written_at < $2`,
        prefix,
        new Date(beforeMs),
      ),
    passages: (scope, name, limit) =>
      db.query(
        `SELECT ${COLUMNS} FROM ${PASSAGES}
         WHERE d.scope = $1 AND d.name = $2 AND p.position * $3::bigint % d.passages < $3 ORDER BY p.position`,
        [scope, name, limit],
      ),
    async size(scopes) {
      const sql = `SELECT sum(passages)::float8 AS size FROM ${schema}.documents WHERE scope = ANY($1)`;
      return (await db.query<{ size: number | null }>(sql, [scopes]))[0]?.size ?? 0;
    },
    async frequencies(scopes, terms) {
      const rows = await db.query<{ count: number }>(
        `SELECT (SELECT count(*)::float8 FROM ${schema}.words WHERE terms && string_to_array(spellings, ' ') COLLATE "C") AS count
         FROM unnest($1::text[]) WITH ORDINALITY AS asked(spellings, position) ORDER BY position`,
        [terms.map((term) => scopes.map((scope) => scoped(scope, term)).join(" "))],
      );
      return rows.map(({ count }) => count);
    },
    matching: (scopes, weights, limit) =>
      db.query<StoredPassage>(
        // OFFSET 0 keeps each term a look-up in the index, where a join would compare every passage with every term.
        `SELECT ${COLUMNS} FROM ${PASSAGES} JOIN (
           SELECT passage, sum(weight) AS score FROM unnest($1::text[], $2::float8[]) AS asked(term, weight),
             LATERAL (SELECT passage FROM ${schema}.words WHERE terms @> ARRAY[term] COLLATE "C" OFFSET 0) holding
           GROUP BY passage ORDER BY score DESC, passage LIMIT $3
         ) found ON found.passage = p.id ORDER BY score DESC, p.id`,
        [
          scopes.flatMap((scope) => [...weights.keys()].map((term) => scoped(scope, term))),
          scopes.flatMap(() => [...weights.values()]),
          limit,
        ],
      ),
    unembedded: (scope, model, afterId, limit) =>
      db.query(
        `SELECT p.id::float8 AS id, p.key, d.name AS file, p.text, p.headings FROM ${PASSAGES}
         WHERE p.id > $1 AND d.scope = $2 AND NOT EXISTS (SELECT FROM ${schema}.vectors WHERE key = p.key AND model = $3)
         ORDER BY p.id LIMIT $4`,
        [afterId, scope, model, limit],
      ),
    putVectors: (scope, model, vectors) =>
      change(
        `INSERT INTO ${schema}.vectors SELECT key, $1, $2, given::vector FROM unnest($3::text[], $4::text[]) AS v(key, given)
         ORDER BY key ON CONFLICT (key) DO UPDATE SET model = excluded.model, vector = excluded.vector`,
        ...[scope, model, [...vectors.keys()], [...vectors.values()].map(literal)],
      ),
    async pruneVectors() {
      if (withVectors)
        await change(
          `DELETE FROM ${schema}.vectors v WHERE NOT EXISTS (SELECT FROM ${schema}.passages WHERE key = v.key)`,
        );
    },
    nearest: (scopes, model, vector, limit) =>
      db.query(
        `SELECT ${COLUMNS}, 1 - distance AS similarity FROM ${PASSAGES} JOIN (
           SELECT key, vector <=> $1::vector AS distance FROM ${schema}.vectors
           WHERE scope = ANY($2) AND model = $3 ORDER BY distance LIMIT $4
         ) found USING (key) ORDER BY distance, p.id LIMIT $4`,
        [literal(vector), scopes, model, limit],
      ),
    close: () => db.close(),
  };
}
