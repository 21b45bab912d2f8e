/** Append only: a released migration never changes. */
export const MIGRATIONS: readonly string[] = [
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
];
