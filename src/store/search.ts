/** Search reads the log itself. With no index it costs a task no write, and an erased run leaves no words behind. */

import { setImmediate as nextTurn } from "node:timers/promises";
import type { TaskEvent } from "../core/task/events.ts";
import { textOf } from "../core/task/parts.ts";
import type { Part } from "../core/task/wire.ts";
import { lackedBy, passageAt, wordsOf } from "../core/text/word-match.ts";
import type { Store, TaskQuery, TaskRow } from "./store.ts";

const BATCH = 200;

export interface Found {
  row: TaskRow;
  /** Where a word stands that the title lacks. */
  passage?: string | undefined;
}

export interface FoundPage {
  found: Found[];
  /** The row after which to go on. Undefined when none is left. */
  last: TaskRow | undefined;
}

function wordingOf(parts: readonly Part[]): string {
  const data = parts.flatMap((part) => (part.data === undefined ? [] : JSON.stringify(part.data)));
  return [textOf(parts) || data.join("\n"), ...parts.flatMap(({ filename }) => filename ?? [])].join("\n");
}

/** The request and the answer, which is what was streamed until there is a reply. */
function saidIn(events: readonly TaskEvent[]): string[] {
  let [request, answer] = ["", ""];
  for (const event of events) {
    if (event.type === "task_submitted") request = wordingOf(event.message.parts);
    else if (event.type === "text_written") answer = event.replace ? event.text : answer + event.text;
    else if (event.type === "task_ended" && event.reply) answer = wordingOf(event.reply.parts);
  }
  return [request, answer];
}

function hasBoth(events: readonly TaskEvent[]): boolean {
  const hasReply = events.some((event) => event.type === "task_ended" && event.reply);
  return hasReply && events.some(({ type }) => type === "task_submitted");
}

async function match(store: Store, row: TaskRow, words: string[], ends: TaskEvent[] = []): Promise<Found | undefined> {
  const [first, ...others] = lackedBy(row.title, words);
  if (first === undefined) return { row };
  const said = saidIn(hasBoth(ends) ? ends : await store.events(row.id));
  if (lackedBy(said.join("\n"), [first, ...others]).length > 0) return undefined;
  return { row, passage: passageAt(said.find((text) => lackedBy(text, [first]).length === 0) ?? "", first) };
}

/**
 * A page of the tasks whose request and answer have every word of `search`. At the `deadline` the page ends
 * with what it has, which may be nothing.
 */
export async function findTasks(store: Store, query: TaskQuery, search = "", deadline = Infinity): Promise<FoundPage> {
  const words = wordsOf(search);
  const limit = words.length > 0 ? BATCH : query.limit + 1;
  const found: Found[] = [];
  for (let { after } = query; ; await nextTurn()) {
    const rows = await store.list({ ...query, after, limit });
    const ends = words.length > 0 ? await store.ends(rows.map(({ id }) => id)) : undefined;
    for (const [index, row] of rows.entries()) {
      const hit = await match(store, row, words, ends?.get(row.id));
      if (hit) found.push(hit);
      const isLast = rows.length < limit && index === rows.length - 1;
      if (!isLast && (found.length === query.limit || (ends && Date.now() >= deadline))) return { found, last: row };
    }
    if (rows.length < limit) return { found, last: undefined };
    after = rows.at(-1);
  }
}
