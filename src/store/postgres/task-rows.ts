/** Task rows to and from their columns. */

import type { TaskQuery, TaskRow } from "../store.ts";
import { fromText, toText } from "../text.ts";

/** As JSON, a `bigint` arrives as a number. */
export const PACKED = `json_build_array(id, owner, context_id, message_id, title, priority, created_at, retry_of,
  state, updated_at, seq, due_at, holder, lease, crashes, questions, revision)::text AS packed`;

export type Packed = { packed: string };

export function unpack({ packed }: Packed): TaskRow {
  const [id, owner, contextId, messageId, title, priority, createdAt, retryOf, ...changing] = JSON.parse(
    packed,
    (_key, value) => (typeof value === "string" ? fromText(value) : value),
  );
  const [state, updatedAt, seq, dueAt, holder, lease, crashes, open, revision] = changing;
  const questions = open ? String(open).split(" ") : [];
  const fixed = { id, owner, contextId, messageId, title, priority, createdAt, retryOf };
  return { ...fixed, state, updatedAt, seq, dueAt, holder, lease, crashes, questions, revision };
}

/** A column's name, its type, and its value for one item. */
export type Column<Item> = [name: string, type: string, value: (item: Item) => string | number | null];

export const FIXED: Column<{ row: TaskRow }>[] = [
  ["id", "text", ({ row }) => row.id],
  ["owner", "text", ({ row }) => toText(row.owner)],
  ["context_id", "text", ({ row }) => toText(row.contextId)],
  ["message_id", "text", ({ row }) => toText(row.messageId)],
  ["title", "text", ({ row }) => toText(row.title)],
  ["priority", "integer", ({ row }) => row.priority],
  ["created_at", "bigint", ({ row }) => row.createdAt],
  ["retry_of", "text", ({ row }) => row.retryOf],
];

export const CHANGING: Column<{ row: TaskRow }>[] = [
  ["state", "text", ({ row }) => row.state],
  ["updated_at", "bigint", ({ row }) => row.updatedAt],
  ["seq", "integer", ({ row }) => row.seq],
  ["due_at", "bigint", ({ row }) => row.dueAt && Math.ceil(row.dueAt)],
  ["holder", "text", ({ row }) => row.holder],
  ["lease", "integer", ({ row }) => row.lease],
  ["crashes", "integer", ({ row }) => row.crashes],
  ["questions", "text", ({ row }) => toText(row.questions.join(" "))],
  ["revision", "integer", ({ row }) => row.revision],
];

export function namesOf(columns: readonly Column<never>[], prefix = ""): string {
  return columns.map(([name]) => prefix + name).join(", ");
}

/** Turns items into a query that selects them as rows, adding its parameters to `values`. */
export function asRows<Item>(columns: readonly Column<Item>[], items: readonly Item[], values: unknown[]): string {
  const arrays = columns.map(([, type, value]) => `$${values.push(items.map(value))}::${type}[]`);
  return `SELECT * FROM unnest(${arrays.join(", ")}) AS given (${namesOf(columns)})`;
}

/** The condition that selects the rows of a query, adding its parameters to `values`. */
export function filterOf(query: Omit<TaskQuery, "limit">, values: unknown[]): string {
  const { owner, contextId, state, updatedSince, after } = query;
  const bind = (value: string | number): string => `$${values.push(typeof value === "string" ? toText(value) : value)}`;
  const terms = [`owner = ${bind(owner)}`];
  if (contextId !== undefined) terms.push(`context_id = ${bind(contextId)}`);
  if (state) terms.push(`state = ${bind(state)}`);
  if (updatedSince !== undefined) terms.push(`updated_at >= ${bind(updatedSince)}`);
  if (after) terms.push(`(updated_at, id) < (${bind(after.updatedAt)}, ${bind(after.id)})`);
  return terms.join(" AND ");
}
