import { Files } from "../files.ts";
import { AFFECTED, FirstFormat, SHARED_SPACES } from "../first-format.ts";
import type { Migrations, Queries } from "./database.ts";
import { postgresFiles } from "./files.ts";
import { mailboxMigration } from "./mailbox-migration.ts";
import { runsMigration } from "./runs.ts";

/** Append only: a released migration never changes. */
export const MIGRATIONS: Migrations = (schema) => [
  `
  CREATE TABLE ${schema}.tasks (
    num bigint GENERATED ALWAYS AS IDENTITY,
    id text COLLATE "C" PRIMARY KEY,
    owner text COLLATE "C" NOT NULL,
    context_id text COLLATE "C" NOT NULL,
    message_id text COLLATE "C" NOT NULL,
    title text NOT NULL,
    priority integer NOT NULL,
    created_at bigint NOT NULL,
    state text NOT NULL,
    updated_at bigint NOT NULL,
    seq integer NOT NULL,
    due_at bigint,
    holder text,
    lease integer NOT NULL,
    crashes integer NOT NULL,
    questions text NOT NULL,
    revision integer NOT NULL DEFAULT 0,
    UNIQUE (owner, message_id)
  ) WITH (fillfactor = 85);
  CREATE INDEX ON ${schema}.tasks (owner, context_id);
  CREATE INDEX ON ${schema}.tasks (owner, updated_at, id);
  CREATE INDEX ON ${schema}.tasks (owner, state, updated_at, id) WHERE state != 'completed';
  CREATE INDEX ON ${schema}.tasks (priority, due_at) WHERE due_at IS NOT NULL;

  CREATE TABLE ${schema}.commits (
    task bigint NOT NULL,
    seq integer NOT NULL,
    at bigint NOT NULL,
    events text NOT NULL,
    PRIMARY KEY (task, seq)
  );

  CREATE TABLE ${schema}.holders (
    id text PRIMARY KEY,
    host text NOT NULL,
    pid integer NOT NULL,
    expires_at bigint NOT NULL
  );

  CREATE TABLE ${schema}.records (
    space text COLLATE "C" NOT NULL,
    key text COLLATE "C" NOT NULL,
    task_id text COLLATE "C",
    value text NOT NULL,
    PRIMARY KEY (space, key)
  );
  CREATE INDEX ON ${schema}.records (task_id) WHERE task_id IS NOT NULL;

  -- Each count is split over shards, so that replicas seldom wait for one row.
  CREATE TABLE ${schema}.counts (
    owner text COLLATE "C" NOT NULL,
    state text NOT NULL,
    shard integer NOT NULL,
    count bigint NOT NULL,
    PRIMARY KEY (owner, state, shard)
  ) WITH (fillfactor = 50);
  ${tally(schema, "insert", "NEW TABLE AS added", ADDED)}
  ${tally(schema, "update", "OLD TABLE AS removed NEW TABLE AS added", `${ADDED} UNION ALL ${REMOVED}`)}
  ${tally(schema, "delete", "OLD TABLE AS removed", REMOVED)}
  `,
  async (db) => {
    await db.query(`
    ALTER TABLE ${schema}.tasks ADD retry_of text COLLATE "C";
    CREATE UNIQUE INDEX ON ${schema}.tasks (retry_of) WHERE retry_of IS NOT NULL;
    DROP INDEX ${schema}.tasks_priority_due_at_idx;
    CREATE INDEX ON ${schema}.tasks (owner, priority, due_at) WHERE due_at IS NOT NULL;

    ALTER TABLE ${schema}.records ADD used_until bigint;
    CREATE INDEX ON ${schema}.records (used_until) WHERE used_until IS NOT NULL;
    UPDATE ${schema}.records SET used_until = ${Date.now()} WHERE space IN ${SHARED_SPACES};

    CREATE TABLE ${schema}.files (digest text COLLATE "C" PRIMARY KEY);
    CREATE TABLE ${schema}.file_pieces (
      digest text COLLATE "C" NOT NULL REFERENCES ${schema}.files ON DELETE CASCADE,
      place integer NOT NULL,
      bytes bytea NOT NULL,
      PRIMARY KEY (digest, place)
    );
    CREATE TABLE ${schema}.task_files (
      task_id text COLLATE "C" NOT NULL,
      digest text COLLATE "C" NOT NULL REFERENCES ${schema}.files,
      linked_at bigint NOT NULL,
      PRIMARY KEY (task_id, digest)
    );
    CREATE INDEX ON ${schema}.task_files (digest);
    `);
    await moveFilesOut(db);
  },
  `CREATE INDEX ON ${schema}.tasks (due_at, owner, priority) WHERE due_at IS NOT NULL`,
  mailboxMigration(schema),
  runsMigration(schema),
];

async function moveFilesOut(db: Queries): Promise<void> {
  const { schema, query } = db;
  const format = new FirstFormat();
  const stored = new Files(postgresFiles(db));
  const affected = await query<{ id: string; task: string; seq: number }>(
    `SELECT id, task, commits.seq FROM ${schema}.commits JOIN ${schema}.tasks ON num = task
     WHERE ${AFFECTED} ORDER BY task, commits.seq`,
  );
  const which = "WHERE task = $1 AND seq = $2";
  for (const { id, task, seq } of affected) {
    const [commit] = await query<{ events: string }>(`SELECT events FROM ${schema}.commits ${which}`, [task, seq]);
    const { events, files, retryOf } = format.convert(id, commit?.events ?? "");
    if (retryOf) await query(`UPDATE ${schema}.tasks SET retry_of = $1 WHERE id = $2`, [retryOf, id]);
    if (files.length === 0) continue;
    await stored.keep(id, files);
    await query(`UPDATE ${schema}.commits SET events = $3 ${which}`, [task, seq, events]);
  }
}

const ADDED = "SELECT owner, state, 1 AS change FROM added";
const REMOVED = "SELECT owner, state, -1 AS change FROM removed";

/** A trigger that brings the counts up to date once for each statement, locking them in a fixed order. */
function tally(schema: string, operation: string, tables: string, changes: string): string {
  return `
  CREATE FUNCTION ${schema}.tally_${operation}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO ${schema}.counts AS counts
      SELECT owner, state, pg_backend_pid() % 16, sum(change) FROM (${changes}) AS changes
      GROUP BY owner, state HAVING sum(change) != 0 ORDER BY owner, state
    ON CONFLICT (owner, state, shard) DO UPDATE SET count = counts.count + excluded.count;
    RETURN NULL;
  END $$;
  CREATE TRIGGER tally_${operation} AFTER ${operation} ON ${schema}.tasks REFERENCING ${tables}
    FOR EACH STATEMENT EXECUTE FUNCTION ${schema}.tally_${operation}();`;
}
