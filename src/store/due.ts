import { PRIORITIES } from "../core/task/extension.ts";

/**
 * SQL, for either store, that lists each owner who has work to come, with each priority. It steps from one owner
 * to the next in the index, so that no owner's pile is read to find another's.
 */
export function linesOf(tasks: string): string {
  const first = `SELECT min(owner) FROM ${tasks} WHERE due_at IS NOT NULL`;
  const priorities = PRIORITIES.map((_, rank) => `SELECT ${rank} AS rank`).join(" UNION ALL ");
  return `WITH RECURSIVE owners (name) AS (
      SELECT (${first}) UNION ALL SELECT (${first} AND owner > name) FROM owners WHERE name IS NOT NULL
    ) SELECT name, rank FROM owners CROSS JOIN (${priorities}) AS ranks`;
}
