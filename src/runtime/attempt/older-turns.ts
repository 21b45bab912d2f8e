import type { Turn } from "../../core/agent/content.ts";
import { isEnded } from "../../core/task/wire.ts";
import type { TaskRow } from "../../store/store.ts";
import type { TaskLog } from "../../store/task-log.ts";
import type { Attempt } from "./attempt.ts";
import { readTurns } from "./history.ts";

const PAGE_ROWS = 200;

/** The turns before a task's history, oldest first. Only those that had ended when it began, so a replay sees no more. */
export async function olderTurns(log: TaskLog, attempt: Attempt): Promise<Turn[]> {
  const recent = new Set(attempt.view.submission?.earlier);
  if (recent.size === 0) return [];
  const { owner, contextId, createdAt } = attempt.writer.row;
  const rows: TaskRow[] = [];
  for (let hasMore = true; hasMore; ) {
    const page = await log.store.list({ owner, contextId, after: rows.at(-1), limit: PAGE_ROWS });
    rows.push(...page);
    hasMore = page.length === PAGE_ROWS;
  }
  const ended = rows.filter((row) => isEnded(row.state) && row.updatedAt <= createdAt);
  const ids = ended.sort((a, b) => a.createdAt - b.createdAt).map(({ id }) => id);
  const start = ids.findIndex((id) => recent.has(id));
  return readTurns(log, ids.slice(0, Math.max(0, start)), attempt.read);
}
