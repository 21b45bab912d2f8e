import { Database } from "./database.ts";
import { unlinkFiles } from "./files.ts";
import { MIGRATIONS } from "./migrations.ts";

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
        unlinkFiles(db, id);
      }
      db.exec("DELETE FROM counts; INSERT INTO counts SELECT owner, state, count(*) FROM tasks GROUP BY owner, state");
    });
    db.exec("VACUUM");
  } finally {
    db.close();
  }
}
