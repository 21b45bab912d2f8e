import type { Records } from "../store.ts";
import type { Database } from "./database.ts";
import type { GroupCommit } from "./group-commit.ts";

const LAST_CHARACTER = "\u{10FFFF}";

export function sqliteRecords(db: Database, commits: GroupCommit): Records {
  return {
    async put(space, key, value, taskId) {
      const sql = "INSERT OR REPLACE INTO records (space, key, task_id, value) VALUES (?, ?, ?, ?)";
      await commits.write(() => db.run(sql, space, key, taskId ?? null, value));
    },
    async get(space, key) {
      return db.get<{ value: string }>("SELECT value FROM records WHERE space = ? AND key = ?", space, key)?.value;
    },
    async list(space, prefix = "") {
      const sql = "SELECT key, value FROM records WHERE space = ? AND key BETWEEN ? AND ? ORDER BY key";
      const rows = db.all<{ key: string; value: string }>(sql, space, prefix, prefix + LAST_CHARACTER);
      return rows.map(({ key, value }) => ({ key, value }));
    },
    async delete(space, key) {
      await commits.write(() => db.run("DELETE FROM records WHERE space = ? AND key = ?", space, key));
    },
  };
}
