import { ERASED, RECEIPTS, type Records } from "../store.ts";
import { fromText, toText } from "../text.ts";
import type { Database } from "./database.ts";

const LAST_CHARACTER = "\u{10FFFF}";

export function postgresRecords(db: Database): Records {
  const table = `${db.schema}.records`;
  const unlessErased = (taskId: string): string =>
    `WHERE NOT EXISTS (SELECT FROM ${table} WHERE space = '${ERASED}' AND key = ${taskId})`;
  return {
    async put(space, key, value, taskId) {
      const sql = `INSERT INTO ${table} (space, key, value, task_id) SELECT $1, $2, $3, $4 ${unlessErased("$4")}
        ON CONFLICT (space, key) DO UPDATE SET value = excluded.value, task_id = excluded.task_id`;
      await db.query(sql, [...[space, key, value].map(toText), taskId]);
    },
    async share(space, key, value, usedUntil) {
      const sql = `INSERT INTO ${table} (space, key, value, used_until) VALUES ($1, $2, $3, $4)
        ON CONFLICT (space, key) DO UPDATE SET value = excluded.value, used_until = excluded.used_until`;
      await db.query(sql, [...[space, key, value].map(toText), usedUntil]);
    },
    async get(space, key) {
      const sql = `SELECT value FROM ${table} WHERE space = $1 AND key = $2`;
      const [found] = await db.query<{ value: string }>(sql, [space, key].map(toText));
      return found && fromText(found.value);
    },
    async list(space, prefix = "") {
      const sql = `SELECT key, value FROM ${table} WHERE space = $1 AND key BETWEEN $2 AND $3 ORDER BY key`;
      const bounds = [space, prefix, prefix + LAST_CHARACTER].map(toText);
      const rows = await db.query<{ key: string; value: string }>(sql, bounds);
      return rows.map(({ key, value }) => ({ key: fromText(key), value: fromText(value) }));
    },
    async count(space, prefix) {
      const sql = `SELECT count(*)::integer AS count FROM ${table} WHERE space = $1 AND key BETWEEN $2 AND $3`;
      const [found] = await db.query<{ count: number }>(sql, [space, prefix, prefix + LAST_CHARACTER].map(toText));
      return found?.count ?? 0;
    },
    async writeOnce(space, key, value, { id, taskId }) {
      const receipt = `INSERT INTO ${table} (space, key, task_id, value) SELECT '${RECEIPTS}', $1, $2, ''
        ${unlessErased("$2")} ON CONFLICT DO NOTHING RETURNING key`;
      const write =
        value === undefined
          ? `DELETE FROM ${table} WHERE space = $3 AND key = $4 AND EXISTS (SELECT FROM receipt)`
          : `INSERT INTO ${table} (space, key, value) SELECT $3, $4, $5 FROM receipt
             ON CONFLICT (space, key) DO UPDATE SET value = excluded.value`;
      const values = [id, taskId, space, key, ...(value === undefined ? [] : [value])];
      await db.query(`WITH receipt AS (${receipt}) ${write}`, values.map(toText));
    },
    async add(space, amounts) {
      // In the order of the keys, so that two processes cannot each hold a row that the other waits for.
      const sql = `INSERT INTO ${table} AS old (space, key, value)
        SELECT $1, * FROM unnest($2::text[], $3::text[]) ORDER BY 2
        ON CONFLICT (space, key) DO UPDATE SET value = (old.value::numeric + excluded.value::numeric)::text`;
      await db.query(sql, [toText(space), [...amounts.keys()].map(toText), [...amounts.values()].map(String)]);
    },
    async delete(space, key) {
      await db.query(`DELETE FROM ${table} WHERE space = $1 AND key = $2`, [space, key].map(toText));
    },
  };
}
