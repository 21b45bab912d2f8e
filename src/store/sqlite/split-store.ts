import { Database } from "./database.ts";
import { unlinkFiles } from "./files.ts";
import { MIGRATIONS } from "./migrations.ts";

/** Through SQLite, since a process that reads the file in any other way loses its locks on it. */
export function copyStoreFile(from: string, to: string): void {
  const db = new Database(from, MIGRATIONS);
  try {
    db.run("VACUUM INTO ?", to);
  } finally {
    db.close();
  }
}

/** Removes tasks in any state from a store that no process is using, and leaves none of their bytes in its file. */
export function removeTasks(path: string, ids: readonly string[]): void {
  const db = new Database(path, MIGRATIONS);
  try {
    db.transaction(() => {
      for (const id of ids) {
        const task = db.get<{ num: number }>("DELETE FROM tasks WHERE id = ? RETURNING num", id);
        if (!task) continue;
        db.run("DELETE FROM commits WHERE place >= ? << 32 AND place < ? << 32", task.num, task.num + 1);
        db.run("DELETE FROM records WHERE task_id = ?", id);
        db.run("DELETE FROM waiters WHERE task_id = ?", id);
        unlinkFiles(db, id);
      }
      db.exec("DELETE FROM counts; INSERT INTO counts SELECT owner, state, count(*) FROM tasks GROUP BY owner, state");
    });
    db.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
  } finally {
    db.close();
  }
}
