import type { FilePiece, FileTable } from "../store.ts";
import type { Database } from "./database.ts";
import type { GroupCommit } from "./group-commit.ts";

export function linkFile(db: Database, taskId: string, digest: string): void {
  db.run("INSERT OR IGNORE INTO task_files VALUES (?, ?, ?)", taskId, digest, Date.now());
}

export function putPiece(db: Database, { digest, index, bytes }: FilePiece): void {
  db.run("INSERT OR IGNORE INTO file_pieces VALUES (?, ?, ?)", digest, index, bytes);
}

/** Ends a task's links, and removes the files that then have none. */
export function unlinkFiles(db: Database, taskId: string): void {
  const unlinked = db.all<{ digest: string }>("DELETE FROM task_files WHERE task_id = ? RETURNING digest", taskId);
  const sql = "DELETE FROM file_pieces WHERE digest = ? AND NOT EXISTS (SELECT 1 FROM task_files WHERE digest = ?)";
  for (const { digest } of unlinked) db.run(sql, digest, digest);
}

export function sqliteFiles(db: Database, commits: GroupCommit): FileTable {
  const countOf = (digest: string): number =>
    db.get<{ count: number }>("SELECT count(*) AS count FROM file_pieces WHERE digest = ?", digest)?.count ?? 0;
  return {
    link: (taskId, digests) =>
      commits.write(() => {
        for (const digest of digests) linkFile(db, taskId, digest);
        return Object.fromEntries(digests.map((digest) => [digest, countOf(digest)]));
      }),
    unlink: (taskId) => commits.write(() => unlinkFiles(db, taskId)),
    async linked(taskId) {
      const rows = db.all<{ digest: string }>("SELECT digest FROM task_files WHERE task_id = ?", taskId);
      return rows.map(({ digest }) => digest);
    },
    put: (pieces) =>
      commits.write(() => {
        for (const piece of pieces) putPiece(db, piece);
      }),
    async piece(digest, index) {
      const sql = "SELECT bytes FROM file_pieces WHERE digest = ? AND place = ?";
      return db.get<{ bytes: Uint8Array }>(sql, digest, index)?.bytes;
    },
  };
}
