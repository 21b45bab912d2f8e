import type { FileTable } from "../store.ts";
import type { Queries } from "./database.ts";

export function postgresFiles({ schema, query }: Queries): FileTable {
  return {
    async link(taskId, digests) {
      // The update locks each file's row, so that a removal either waits and fails, or comes wholly before.
      const sql = `WITH known AS (
          INSERT INTO ${schema}.files SELECT unnest($2::text[]) ORDER BY 1
          ON CONFLICT (digest) DO UPDATE SET digest = excluded.digest RETURNING digest
        ) INSERT INTO ${schema}.task_files SELECT $1, digest, $3 FROM known ON CONFLICT DO NOTHING`;
      await query(sql, [taskId, digests, Date.now()]);
      // A statement of its own, which sees a removal that the first one waited for.
      const count = `SELECT digest, count(*)::integer FROM ${schema}.file_pieces WHERE digest = ANY($1) GROUP BY digest`;
      const stored = await query<{ digest: string; count: number }>(count, [digests]);
      return Object.fromEntries(stored.map(({ digest, count }) => [digest, count]));
    },
    async unlink(taskId) {
      await query(`DELETE FROM ${schema}.task_files WHERE task_id = $1`, [taskId]);
    },
    async linked(taskId) {
      const sql = `SELECT digest FROM ${schema}.task_files WHERE task_id = $1`;
      return (await query<{ digest: string }>(sql, [taskId])).map(({ digest }) => digest);
    },
    async put(pieces) {
      // One parameter holds all the bytes, since the driver would write an array of them out as text.
      const sql = `INSERT INTO ${schema}.file_pieces
        SELECT digest, place, substr($4::bytea, (sum(size) OVER (ORDER BY n) - size + 1)::integer, size)
        FROM unnest($1::text[], $2::integer[], $3::integer[]) WITH ORDINALITY AS given (digest, place, size, n)
        ORDER BY digest, place ON CONFLICT DO NOTHING`;
      const bytes = pieces.map((piece) => piece.bytes);
      const places = [pieces.map(({ digest }) => digest), pieces.map(({ index }) => index)];
      await query(sql, [...places, bytes.map(({ length }) => length), Buffer.concat(bytes)]);
    },
    async piece(digest, index) {
      const sql = `SELECT bytes FROM ${schema}.file_pieces WHERE digest = $1 AND place = $2`;
      return (await query<{ bytes: Buffer }>(sql, [digest, index]))[0]?.bytes;
    },
  };
}

/** Removes the files that no task has. A link that was made before `abandonedBefore` to no task is ended first. */
export async function pruneFiles({ schema, query }: Queries, abandonedBefore: number): Promise<void> {
  const abandoned = `DELETE FROM ${schema}.task_files
    WHERE linked_at < $1 AND NOT EXISTS (SELECT FROM ${schema}.tasks WHERE id = task_id)`;
  await query(abandoned, [abandonedBefore]);
  await query(`DELETE FROM ${schema}.files WHERE digest IN (
    SELECT digest FROM ${schema}.files WHERE NOT EXISTS (
      SELECT FROM ${schema}.task_files WHERE task_files.digest = files.digest) FOR UPDATE SKIP LOCKED)`);
}
