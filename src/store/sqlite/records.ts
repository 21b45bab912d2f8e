import { ERASED, RECEIPTS, type Records } from "../store.ts";
import { fromText, toText } from "../text.ts";
import type { Database } from "./database.ts";
import type { GroupCommit } from "./group-commit.ts";

const LAST_CHARACTER = "\u{10FFFF}";

export function sqliteRecords(db: Database, commits: GroupCommit): Records {
  const isErased = (taskId: string | undefined): boolean =>
    taskId !== undefined && !!db.get("SELECT 1 FROM records WHERE space = ? AND key = ?", ERASED, taskId);
  return {
    async put(space, key, value, taskId) {
      const sql = "INSERT OR REPLACE INTO records (space, key, task_id, value) VALUES (?, ?, ?, ?)";
      await commits.write(() => isErased(taskId) || db.run(sql, space, toText(key), taskId ?? null, toText(value)));
    },
    async share(space, key, value, usedUntil) {
      const sql = "INSERT OR REPLACE INTO records (space, key, used_until, value) VALUES (?, ?, ?, ?)";
      await commits.write(() => db.run(sql, space, toText(key), usedUntil, toText(value)));
    },
    async get(space, key) {
      const sql = "SELECT value FROM records WHERE space = ? AND key = ?";
      const found = db.get<{ value: string }>(sql, space, toText(key));
      return found && fromText(found.value);
    },
    async list(space, prefix = "") {
      const sql = "SELECT key, value FROM records WHERE space = ? AND key BETWEEN ? AND ? ORDER BY key";
      const rows = db.all<{ key: string; value: string }>(sql, space, toText(prefix), toText(prefix) + LAST_CHARACTER);
      return rows.map(({ key, value }) => ({ key: fromText(key), value: fromText(value) }));
    },
    async count(space, prefix) {
      const sql = "SELECT count(*) AS count FROM records WHERE space = ? AND key BETWEEN ? AND ?";
      return db.get<{ count: number }>(sql, space, toText(prefix), toText(prefix) + LAST_CHARACTER)?.count ?? 0;
    },
    writeOnce: (space, key, value, { id, taskId }) =>
      commits.write(() => {
        const receipt = "INSERT OR IGNORE INTO records (space, key, task_id, value) VALUES (?, ?, ?, '')";
        if (isErased(taskId) || db.run(receipt, RECEIPTS, id, taskId).changes === 0) return;
        const put = "INSERT OR REPLACE INTO records (space, key, value) VALUES (?, ?, ?)";
        if (value === undefined) db.run("DELETE FROM records WHERE space = ? AND key = ?", space, toText(key));
        else db.run(put, space, toText(key), toText(value));
      }),
    add: (space, amounts) =>
      commits.write(() => {
        const sql = `INSERT INTO records (space, key, value) VALUES (?, ?, ?)
          ON CONFLICT DO UPDATE SET value = value + excluded.value`;
        for (const [key, amount] of amounts) db.run(sql, space, toText(key), String(amount));
      }),
    async delete(space, key) {
      await commits.write(() => db.run("DELETE FROM records WHERE space = ? AND key = ?", space, toText(key)));
    },
  };
}
