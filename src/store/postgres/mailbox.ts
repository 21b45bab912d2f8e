import type { Delivery, Mailbox, Posted, SentEvent, Unwoken, Waiter } from "../mailbox.ts";
import type { Queries } from "./database.ts";

/** An event that has been taken has no data, and a waiter has none until it is given one. */
type Stored<Row> = Omit<Row, "data"> & { data: string | null };

export type StoredEvent = Stored<SentEvent>;
export type StoredWaiter = Stored<Waiter> & { unwoken: boolean };

export interface PostgresMailbox extends Mailbox {
  /** These store what another store had, unless it is here already. */
  adoptEvent(event: StoredEvent): Promise<void>;
  adoptWaiter(waiter: StoredWaiter): Promise<void>;
}

/** Posting and taking are functions in the database, so that their lock on a name is never held across a round trip. */
export function postgresMailbox({ schema, query }: Queries): PostgresMailbox {
  return {
    async post({ id, name, sender, at, data }, { since, maxKept, fits, misses }) {
      const sql = `SELECT ${schema}.post_event($1, $2, $3, $4, $5, $6, $7, $8, $9) AS posted`;
      const [row] = await query<{ posted: Posted }>(sql, [id, name, sender, at, data, since, maxKept, fits, misses]);
      return row?.posted as Posted;
    },
    async take(waiter, { since, leaving }) {
      const sql = `SELECT ${schema}.take_event($1, $2, $3, $4, $5, $6, $7) AS delivery`;
      const values = [waiter.id, waiter.taskId, waiter.name, waiter.deadline, waiter.schema, since, leaving];
      return (await query<{ delivery: Delivery | null }>(sql, values))[0]?.delivery ?? undefined;
    },
    async discard({ id, taskId }) {
      await query(`DELETE FROM ${schema}.waiters WHERE id = $1 AND task_id = $2`, [id, taskId]);
    },
    unwoken: (limit) =>
      query<Unwoken>(`SELECT id, task_id AS "taskId" FROM ${schema}.waiters WHERE unwoken ORDER BY id LIMIT $1`, [
        limit,
      ]),
    async markWoken(waiters) {
      // A row that is locked is being marked by another replica, or removed.
      const sql = `UPDATE ${schema}.waiters SET unwoken = false WHERE id = ANY(ARRAY(
        SELECT id FROM ${schema}.waiters WHERE id = ANY($1) AND task_id = ANY($2) FOR UPDATE SKIP LOCKED))`;
      await query(sql, [waiters.map(({ id }) => id), waiters.map(({ taskId }) => taskId)]);
    },
    sentBy: (sender) => query(`SELECT id, name FROM ${schema}.sent_events WHERE sender = $1`, [sender]),
    async remove(ids) {
      await query(`DELETE FROM ${schema}.sent_events WHERE id = ANY($1)`, [ids]);
    },
    async expire(before, limit) {
      const sql = `DELETE FROM ${schema}.sent_events WHERE id = ANY(ARRAY(
        SELECT id FROM ${schema}.sent_events WHERE at < $1 ORDER BY at LIMIT $2 FOR UPDATE SKIP LOCKED)) RETURNING id`;
      return (await query(sql, [before, limit])).length;
    },
    async adoptEvent({ id, name, sender, at, data }) {
      const sql = `INSERT INTO ${schema}.sent_events (id, name, sender, at, data) VALUES ($1, $2, $3, $4, $5)
        ON CONFLICT DO NOTHING`;
      await query(sql, [id, name, sender, at, data]);
    },
    async adoptWaiter({ id, taskId, name, deadline, schema: wanted, data, unwoken }) {
      // A replica may have resumed the task already, and have found nothing for it.
      const sql = `INSERT INTO ${schema}.waiters VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id) DO UPDATE
        SET data = excluded.data, unwoken = true WHERE waiters.data IS NULL AND excluded.data IS NOT NULL`;
      await query(sql, [id, taskId, name, deadline, wanted, data, unwoken]);
    },
  };
}
