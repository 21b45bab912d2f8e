import { piecesOf } from "../files.ts";
import { AFFECTED, FirstFormat, SHARED_SPACES } from "../first-format.ts";
import type { Database, Migration } from "./database.ts";
import { linkFile, putPiece } from "./files.ts";

/** Append only: a released migration never changes. */
export const MIGRATIONS: readonly Migration[] = [
  `
  CREATE TABLE tasks (
    num INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    owner TEXT NOT NULL,
    context_id TEXT NOT NULL,
    message_id TEXT NOT NULL,
    title TEXT NOT NULL,
    state TEXT NOT NULL,
    priority INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    due_at INTEGER,
    holder TEXT,
    lease INTEGER NOT NULL,
    crashes INTEGER NOT NULL,
    questions TEXT NOT NULL
  );
  CREATE UNIQUE INDEX tasks_by_message ON tasks (owner, message_id);
  CREATE INDEX tasks_by_context ON tasks (owner, context_id);
  CREATE INDEX tasks_by_state ON tasks (owner, state, updated_at, id);
  CREATE INDEX tasks_due ON tasks (priority, due_at) WHERE due_at IS NOT NULL;

  CREATE TABLE commits (
    -- The task's number in the high 32 bits, and the number of the commit's last event in the low ones.
    place INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    events TEXT NOT NULL
  );

  CREATE TABLE counts (
    owner TEXT NOT NULL,
    state TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (owner, state)
  ) WITHOUT ROWID;

  CREATE TABLE holders (
    id TEXT PRIMARY KEY,
    host TEXT NOT NULL,
    pid INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
  ) WITHOUT ROWID;

  CREATE TABLE records (
    space TEXT NOT NULL,
    key TEXT NOT NULL,
    task_id TEXT,
    value TEXT NOT NULL,
    PRIMARY KEY (space, key)
  );
  CREATE INDEX records_by_task ON records (task_id) WHERE task_id IS NOT NULL;
  `,
  (db) => {
    db.exec(`
    ALTER TABLE tasks ADD retry_of TEXT;
    ALTER TABLE tasks ADD revision INTEGER NOT NULL DEFAULT 0;
    CREATE UNIQUE INDEX tasks_by_retry ON tasks (retry_of) WHERE retry_of IS NOT NULL;
    DROP INDEX tasks_due;
    CREATE INDEX tasks_due ON tasks (owner, priority, due_at) WHERE due_at IS NOT NULL;

    ALTER TABLE records ADD used_until INTEGER;
    CREATE INDEX records_by_use ON records (used_until) WHERE used_until IS NOT NULL;
    UPDATE records SET used_until = ${Date.now()} WHERE space IN ${SHARED_SPACES};

    CREATE TABLE file_pieces (
      digest TEXT NOT NULL,
      place INTEGER NOT NULL,
      bytes BLOB NOT NULL,
      PRIMARY KEY (digest, place)
    );
    CREATE TABLE task_files (
      task_id TEXT NOT NULL,
      digest TEXT NOT NULL,
      linked_at INTEGER NOT NULL,
      PRIMARY KEY (task_id, digest)
    ) WITHOUT ROWID;
    CREATE INDEX task_files_by_digest ON task_files (digest);
    `);
    moveFilesOut(db);
  },
  "CREATE INDEX tasks_by_time ON tasks (due_at, owner, priority) WHERE due_at IS NOT NULL",
  `
  CREATE TABLE sent_events (
    num INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    sender TEXT NOT NULL,
    at INTEGER NOT NULL,
    -- Null once it is taken. The row stays, so that a repeat is known.
    data TEXT
  );
  CREATE INDEX sent_events_by_name ON sent_events (name) WHERE data IS NOT NULL;
  CREATE INDEX sent_events_by_sender ON sent_events (sender, at) WHERE data IS NOT NULL;
  CREATE INDEX sent_events_by_age ON sent_events (at);

  CREATE TABLE waiters (
    id TEXT PRIMARY KEY,
    task_id TEXT NOT NULL,
    name TEXT NOT NULL,
    deadline INTEGER NOT NULL,
    schema TEXT,
    unwoken INTEGER NOT NULL DEFAULT 0,
    -- Null until it is given an event.
    data TEXT
  );
  CREATE INDEX waiters_by_name ON waiters (name) WHERE data IS NULL;
  CREATE INDEX waiters_by_task ON waiters (task_id);
  CREATE INDEX waiters_unwoken ON waiters (unwoken) WHERE unwoken = 1;
  `,
  `
  CREATE TABLE run_counts (
    owner TEXT NOT NULL,
    day INTEGER NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (owner, day)
  ) WITHOUT ROWID;
  INSERT INTO run_counts SELECT owner, created_at / 86400000, count(*) FROM tasks WHERE owner GLOB 'client:*' GROUP BY 1, 2;
  INSERT INTO records (space, key, value) SELECT 'spending', 'unentered', '' FROM run_counts LIMIT 1;
  CREATE INDEX commits_unanswered ON commits (at) WHERE instr(events, '"basis":"none"') > 0;
  `,
];

function moveFilesOut(db: Database): void {
  type Stored = { place: string; id: string; events: string };
  // As text, since a place may be past the integers that a number holds.
  const sql = `SELECT CAST(place AS TEXT) AS place, id, events FROM commits CROSS JOIN tasks ON num = commits.place >> 32
    WHERE commits.place > ? AND ${AFFECTED} ORDER BY commits.place LIMIT 1`;
  const format = new FirstFormat();
  for (let commit = db.get<Stored>(sql, 0); commit; commit = db.get<Stored>(sql, BigInt(commit.place))) {
    const { events, files, retryOf } = format.convert(commit.id, commit.events);
    for (const file of files) {
      linkFile(db, commit.id, file.digest);
      for (const piece of piecesOf(file)) putPiece(db, piece);
    }
    if (files.length > 0) db.run("UPDATE commits SET events = ? WHERE place = ?", events, BigInt(commit.place));
    if (retryOf) db.run("UPDATE tasks SET retry_of = ? WHERE id = ?", retryOf, commit.id);
  }
}
