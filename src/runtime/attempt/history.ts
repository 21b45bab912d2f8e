import type { Turn } from "../../core/agent/content.ts";
import { fromParts, type ReadFile, restoreReply } from "../../core/task/parts.ts";
import { isEnded } from "../../core/task/wire.ts";
import type { TaskLog } from "../../store/task-log.ts";

const MAX_TURNS = 20;

/** The ended tasks of a conversation, oldest first. Their ids are recorded, which freezes a task's history. */
export async function earlierTasks(log: TaskLog, owner: string, contextId: string): Promise<string[]> {
  const rows = await log.store.list({ owner, contextId, limit: MAX_TURNS });
  const ended = rows.filter((row) => isEnded(row.state));
  return ended.sort((a, b) => a.createdAt - b.createdAt).map((row) => row.id);
}

export async function readTurns(log: TaskLog, taskIds: readonly string[], read: ReadFile): Promise<Turn[]> {
  const turns: Turn[] = [];
  for (const id of taskIds) {
    const events = await log.events(id);
    const submitted = events.find((event) => event.type === "task_submitted");
    const reply = events.find((event) => event.type === "task_ended")?.reply;
    if (!submitted) continue;
    turns.push({ input: fromParts(submitted.message.parts, read), ...(reply && { reply: restoreReply(reply, read) }) });
  }
  return turns;
}
