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

function hasRequestAndReply(events: readonly TaskEvent[]): boolean {
  const hasReply = events.some((event) => event.type === "task_ended" && event.reply);
  return hasReply && events.some(({ type }) => type === "task_submitted");
}

/**
 * Gives a test of whether a task's request and answer have every word of `search`. One query reads the first and last
 * commits of the whole page, which hold both for most tasks. Only the others have their whole log read.
 */
export async function matcher(
  store: Store,
  page: readonly TaskRow[],
  search = "",
): Promise<(row: TaskRow) => Promise<Found | undefined>> {
  const words = wordsOf(search);
  const known = words.length > 0 ? await store.ends(page.map(({ id }) => id)) : undefined;
  return async (row) => {
    const [first, ...others] = lackedBy(row.title, words);
    if (first === undefined) return { row };
    const ends = known?.get(row.id) ?? [];
    const said = saidIn(hasRequestAndReply(ends) ? ends : await store.events(row.id));
    if (lackedBy(said.join("\n"), [first, ...others]).length > 0) return undefined;
    return { row, passage: passageAt(said.find((text) => lackedBy(text, [first]).length === 0) ?? "", first) };
  };
}

/** A page of the tasks that match. At the `deadline` a search ends its page with what it has, which may be nothing. */
export async function findTasks(store: Store, query: TaskQuery, search = "", deadline = Infinity): Promise<FoundPage> {
  const limit = search ? BATCH : query.limit + 1;
  const found: Found[] = [];
  for (let { after } = query; ; await nextTurn()) {
    const rows = await store.list({ ...query, after, limit });
    const match = await matcher(store, rows, search);
    for (const [index, row] of rows.entries()) {
      const hit = await match(row);
      if (hit) found.push(hit);
      const isLast = rows.length < limit && index === rows.length - 1;
      if (!isLast && (found.length === query.limit || (search && Date.now() >= deadline))) return { found, last: row };
    }
    if (rows.length < limit) return { found, last: undefined };
    after = rows.at(-1);
  }
}
