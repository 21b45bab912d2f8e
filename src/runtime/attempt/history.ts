import type { Turn } from "../../core/agent/content.ts";
import type { PastTurn } from "../../core/task/events.ts";
import { isClient } from "../../core/task/owner.ts";
import { fromParts, type ReadFile, restoreReply } from "../../core/task/parts.ts";
import { TaskView } from "../../core/task/task-view.ts";
import { isEnded } from "../../core/task/wire.ts";
import type { TaskRow } from "../../store/store.ts";
import type { TaskLog } from "../../store/task-log.ts";

export const MAX_TURNS = 20;

/** A follow-up looks again after a tenth of its wait so far, within these bounds. */
const LOOK_MS = { first: 50, last: 2000 };

type NewTurn = Pick<TaskRow, "id" | "owner" | "contextId" | "createdAt">;

export interface Conversation {
  /** The ended tasks, oldest first. Their ids are recorded, which freezes a task's history. */
  earlier: string[];
  /** A person's earlier turns that are still being answered, which this one waits for. An agent's calls run side by side. */
  underWay: TaskRow[];
}

export async function conversationBefore(
  log: TaskLog,
  { id, owner, contextId, createdAt }: NewTurn,
): Promise<Conversation> {
  const rows = await log.store.list({ owner, contextId, limit: MAX_TURNS + 1 });
  const ended = rows.filter((row) => isEnded(row.state)).slice(0, MAX_TURNS);
  // One that waits for its person, sleeps or is delayed holds nothing up.
  const isUnderWay = (row: TaskRow): boolean =>
    (row.state === "submitted" || row.state === "working") && (row.dueAt ?? Infinity) <= Date.now() + LOOK_MS.last;
  const isOlder = (row: TaskRow): boolean => row.createdAt < createdAt || (row.createdAt === createdAt && row.id < id);
  return {
    earlier: ended.sort((a, b) => a.createdAt - b.createdAt).map((row) => row.id),
    underWay: isClient(owner) ? rows.filter((row) => isOlder(row) && isUnderWay(row)) : [],
  };
}

/** Those of the latest turns before a task that its history lacks. */
export async function openTurns(log: TaskLog, row: NewTurn, earlier: readonly string[] = []): Promise<string[]> {
  const rows = await log.store.list({ owner: row.owner, contextId: row.contextId, limit: MAX_TURNS });
  return rows.filter(({ id, createdAt }) => createdAt < row.createdAt && !earlier.includes(id)).map(({ id }) => id);
}

export function nextLookAt({ createdAt }: Pick<TaskRow, "createdAt">): number {
  return Date.now() + Math.ceil(Math.min(LOOK_MS.last, Math.max(LOOK_MS.first, (Date.now() - createdAt) / 10)));
}

export async function readTurns(log: TaskLog, past: readonly PastTurn[], read: ReadFile): Promise<Turn[]> {
  const turns: Turn[] = [];
  for (const turn of past) {
    if (typeof turn !== "string") {
      turns.push({
        input: fromParts(turn.input, read),
        ...(turn.reply !== undefined && { reply: { text: turn.reply } }),
      });
      continue;
    }
    const events = await log.events(turn);
    const submitted = events.find((event) => event.type === "task_submitted");
    if (!submitted) continue;
    const given = events.find((event) => event.type === "task_ended")?.reply;
    const reply =
      given ?? (log.soFar && new TaskView({ id: turn, contextId: "", agent: "" }, events, log.soFar).soFar());
    turns.push({ input: fromParts(submitted.message.parts, read), ...(reply && { reply: restoreReply(reply, read) }) });
  }
  return turns;
}
