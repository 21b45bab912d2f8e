/** The SQL that reads task rows. */

import { WIRE_STATES } from "../../core/task/wire.ts";
import type { TaskQuery, TaskRow } from "../store.ts";
import { fromText, toText } from "../text.ts";
import type { SqlValue } from "./database.ts";

export interface NumberedRow {
  /** The short key under which a task's commits are kept. */
  num: number;
  row: TaskRow;
}

// One JSON column crosses from SQLite into JavaScript several times faster than sixteen plain ones.
export const SELECT_TASKS = `
  SELECT json_array(num, id, owner, context_id, message_id, title, state, priority, created_at, updated_at,
    seq, due_at, holder, lease, crashes, questions, retry_of, revision) AS packed FROM tasks`;

/** Naming every state lets one index serve lists of all tasks too, which saves keeping a second. */
const ANY_STATE = `state IN ('${Object.keys(WIRE_STATES).join("', '")}')`;

export type Packed = { packed: string };

export function unpack({ packed }: Packed): NumberedRow {
  const [num, id, owner, contextId, messageId, title, state, priority, createdAt, updatedAt, ...rest] = JSON.parse(
    packed,
  ).map((value: unknown) => (typeof value === "string" ? fromText(value) : value));
  const [seq, dueAt, holder, lease, crashes, open, retryOf, revision] = rest;
  const questions = open ? String(open).split(" ") : [];
  const fixed = { id, owner, contextId, messageId, title, priority, createdAt, retryOf };
  return { num, row: { ...fixed, state, updatedAt, seq, dueAt, holder, lease, crashes, questions, revision } };
}

/** What follows `FROM tasks` to select the rows of a query. */
export function filterOf(query: Omit<TaskQuery, "limit">): { sql: string; values: SqlValue[] } {
  const { owner, contextId, state, updatedSince, after } = query;
  const terms: [sql: string, ...values: SqlValue[]][] = [["owner = ?", owner]];
  if (contextId !== undefined) terms.push(["context_id = ?", contextId]);
  terms.push(state ? ["state = ?", state] : [ANY_STATE]);
  if (updatedSince !== undefined) terms.push(["updated_at >= ?", updatedSince]);
  if (after) terms.push(["(updated_at, id) < (?, ?)", after.updatedAt, after.id]);
  const index = contextId === undefined ? "" : "INDEXED BY tasks_by_context";
  return {
    sql: `${index} WHERE ${terms.map(([sql]) => sql).join(" AND ")}`,
    values: terms
      .flatMap(([, ...values]) => values)
      .map((value) => (typeof value === "string" ? toText(value) : value)),
  };
}
