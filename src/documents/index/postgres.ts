import { messageOf, TeamError } from "../../core/errors.ts";
import { Database, type Migrations, schemaName } from "../../store/postgres/database.ts";
import type { Backend, Statement } from "./backend.ts";
import { IDS_OF_A_DOCUMENT } from "./ids.ts";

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
  `DROP TABLE ${schema}.words;
   ALTER TABLE ${schema}.documents ALTER stamp SET DEFAULT '', ALTER digest SET DEFAULT '', ALTER passages SET DEFAULT 0,
     ALTER written_at TYPE float8 USING extract(epoch FROM written_at) * 1000,
     ADD reading text NOT NULL DEFAULT '', ADD profile text NOT NULL DEFAULT '{}';
   UPDATE ${schema}.documents SET stamp = '', digest = substr(digest, 3);
   ALTER TABLE ${schema}.passages ALTER id DROP IDENTITY;
   ALTER TABLE ${schema}.passages ALTER id TYPE bigint USING document::bigint * ${IDS_OF_A_DOCUMENT} + position,
     ALTER place TYPE text, ADD repeated integer NOT NULL DEFAULT 0;
   ALTER TABLE ${schema}.passages DROP document, DROP position;
   CREATE TABLE ${schema}.originals (document integer, piece integer, bytes bytea NOT NULL, PRIMARY KEY (document, piece));
   CREATE TABLE ${schema}.words (
     passage bigint PRIMARY KEY REFERENCES ${schema}.passages ON DELETE CASCADE, terms text[] COLLATE "C" NOT NULL);
   CREATE INDEX ON ${schema}.words USING gin (terms) WITH (gin_pending_list_limit = 256);`,
];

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

/** The server ends the transaction of a process that freezes, so that its lock holds nobody up for long. */
async function together(db: Database, statements: Statement[]): Promise<void> {
  const client = db.client();
  try {
    await client.connect();
    await client.query("BEGIN; SET LOCAL idle_in_transaction_session_timeout = '30s'");
    await client.query("SELECT pg_advisory_xact_lock(hashtext($1))", [`${db.name} documents`]);
    for (const [sql, ...values] of statements) await client.query(sql, values);
    await client.query("COMMIT");
  } catch (cause) {
    const options = { hint: "Check that PostgreSQL is running, and try again.", transient: true, cause };
    throw new TeamError("store_unavailable", "The document index cannot be written.", options);
  } finally {
    await client.end();
  }
}

export async function postgresBackend(
  url: string,
  team: string,
  agent: string,
  withVectors: boolean,
): Promise<Backend> {
  const db = await Database.open(url, schemaName(team, agent, "documents"), MIGRATIONS);
  if (withVectors) await createVectors(db);
  const { schema } = db;
  const holding = `${schema}.words WHERE terms && string_to_array(spellings, ' ') COLLATE "C"`;

  /** A subquery for each group keeps it a look-up in the index, where a join would compare every passage with every term. */
  async function forEach<Result>(groups: string[][], subquery: string, ...values: number[]): Promise<Result[]> {
    const sql = `SELECT (${subquery}) AS result FROM unnest($1::text[]) WITH ORDINALITY AS asked(spellings, at) ORDER BY at`;
    const rows = await db.query<{ result: Result }>(sql, [groups.map((terms) => terms.join(" ")), ...values]);
    return rows.map(({ result }) => result);
  }

  return {
    prefix: `${schema}.`,
    numbers: (parameter) => `(SELECT value::bigint FROM json_array_elements_text(${parameter}::json))`,
    all: (sql, ...values) => db.query(sql, values),
    together: (statements) => together(db, statements),
    async addPassages(rows) {
      await db.query(
        `WITH given AS (
           SELECT * FROM json_to_recordset($1)
             AS r(id bigint, key text, place text, headings text, text text, repeated integer, terms text)
         ), added AS (
           INSERT INTO ${schema}.passages (id, key, place, headings, text, repeated)
           SELECT id, key, place, headings, text, repeated FROM given
         )
         INSERT INTO ${schema}.words SELECT id, string_to_array(terms, ' ') FROM given`,
        [JSON.stringify(rows)],
      );
    },
    frequencies: (groups) => forEach(groups, `SELECT count(*)::float8 FROM ${holding}`),
    postings: (groups, range, limit) =>
      forEach(
        groups,
        `SELECT to_json(ARRAY(SELECT passage FROM ${holding} AND passage BETWEEN $2 AND $3 ORDER BY passage + 0 LIMIT $4))`,
        ...[...range, limit],
      ),
    vectors: withVectors
      ? { value: (vector) => `[${vector.join(",")}]`, distance: (parameter) => `vector <=> ${parameter}::vector` }
      : undefined,
    scrub: async () => undefined,
    close: () => db.close(),
  };
}
