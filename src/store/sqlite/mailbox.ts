import type { Delivery, Mailbox, Posted, PostingRules, SentEvent, Unwoken, Waiter } from "../mailbox.ts";
import { ENDED } from "../store.ts";
import type { Database } from "./database.ts";
import type { GroupCommit } from "./group-commit.ts";

const GOING_ON = `SELECT 1 FROM tasks WHERE state NOT IN ${ENDED}`;

function post(db: Database, { id, name, sender, at, data }: SentEvent, rules: PostingRules): Posted {
  const { since, maxKept, fits, misses } = rules;
  if (db.get("SELECT 1 FROM sent_events WHERE id = ? AND at >= ?", id, since)) return { outcome: "repeated" };
  const waiting = "name = ? AND data IS NULL";
  const isGone = `deadline < ? OR NOT EXISTS (${GOING_ON} AND tasks.id = task_id)`;
  db.run(`DELETE FROM waiters WHERE ${waiting} AND (${isGone})`, name, at);
  const schemas = db
    .all<Pick<Waiter, "schema">>(`SELECT DISTINCT schema FROM waiters WHERE ${waiting}`, name)
    .map(({ schema }) => schema);
  const checked = new Set([...fits, ...misses]);
  const unchecked = schemas.filter((schema): schema is string => schema !== null && !checked.has(schema));
  if (unchecked.length > 0) return { outcome: "unchecked", schemas: unchecked };

  const isKept = schemas.length === 0;
  if (isKept) {
    const sql = "SELECT count(*) AS count FROM sent_events WHERE sender = ? AND at >= ? AND data IS NOT NULL";
    if ((db.get<{ count: number }>(sql, sender, since)?.count ?? 0) >= maxKept) return { outcome: "full" };
  } else {
    const sql = `UPDATE waiters SET data = ?, unwoken = 1
      WHERE ${waiting} AND (schema IS NULL OR schema IN (SELECT value FROM json_each(?)))`;
    if (db.run(sql, data, name, JSON.stringify(fits)).changes === 0) return { outcome: "refused" };
  }
  const sql = "INSERT OR REPLACE INTO sent_events (id, name, sender, at, data) VALUES (?, ?, ?, ?, ?)";
  db.run(sql, id, name, sender, at, isKept ? data : null);
  return { outcome: isKept ? "kept" : "delivered" };
}

function take(db: Database, waiter: Waiter, since: number, leaving: boolean): Delivery | undefined {
  const { id, taskId, name, deadline, schema } = waiter;
  if (!db.get(`${GOING_ON} AND id = ?`, taskId)) return undefined;
  const given = db.get<Delivery>("SELECT data, task_id AS taskId FROM waiters WHERE id = ? AND data IS NOT NULL", id);
  if (given) return { ...given };
  const oldest = `SELECT num, data FROM sent_events INDEXED BY sent_events_by_name
    WHERE name = ? AND data IS NOT NULL AND at BETWEEN ? AND ? ORDER BY num LIMIT 1`;
  const kept = db.get<{ num: number; data: string }>(oldest, name, since, deadline);
  if (kept) db.run("UPDATE sent_events SET data = NULL WHERE num = ?", kept.num);
  if (kept || !leaving) {
    const sql = "INSERT OR REPLACE INTO waiters (id, task_id, name, deadline, schema, data) VALUES (?, ?, ?, ?, ?, ?)";
    db.run(sql, id, taskId, name, deadline, schema, kept?.data ?? null);
  } else db.run("DELETE FROM waiters WHERE id = ?", id);
  return kept && { data: kept.data, taskId };
}

export function sqliteMailbox(db: Database, commits: GroupCommit): Mailbox {
  const each = (sql: string, waiters: readonly Unwoken[]): Promise<void> =>
    commits.write(() => {
      for (const { id, taskId } of waiters) db.run(`${sql} WHERE id = ? AND task_id = ?`, id, taskId);
    });
  return {
    post: (event, rules) => commits.write(() => post(db, event, rules)),
    take: (waiter, { since, leaving }) => commits.write(() => take(db, waiter, since, leaving)),
    discard: (waiter) => each("DELETE FROM waiters", [waiter]),
    async unwoken(limit) {
      const sql = "SELECT id, task_id AS taskId FROM waiters WHERE unwoken = 1 LIMIT ?";
      return db.all<Unwoken>(sql, limit).map((waiter) => ({ ...waiter }));
    },
    markWoken: (waiters) => each("UPDATE waiters SET unwoken = 0", waiters),
    sentBy: async (sender) => db.all("SELECT id, name FROM sent_events WHERE sender = ?", sender),
    remove: (ids) =>
      commits.write(() => {
        for (const id of ids) db.run("DELETE FROM sent_events WHERE id = ?", id);
      }),
    async expire(before, limit) {
      const old = "SELECT num FROM sent_events WHERE at < ? LIMIT ?";
      if (!db.get(old, before, 1)) return 0;
      return commits.write(() => db.run(`DELETE FROM sent_events WHERE num IN (${old})`, before, limit).changes);
    },
  };
}
