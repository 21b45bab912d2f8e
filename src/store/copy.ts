/** Copies one agent's history from SQLite to Postgres. The source is only read. */

import type { LoggedEvent, TaskEvent } from "../core/task/events.ts";
import { pagesOf } from "./pages.ts";
import type { StoredEvent, StoredWaiter } from "./postgres/mailbox.ts";
import type { PostgresStore } from "./postgres/postgres-store.ts";
import { Database } from "./sqlite/database.ts";
import { MIGRATIONS } from "./sqlite/migrations.ts";
import { SqliteStore } from "./sqlite/sqlite-store.ts";
import type { Commit, Store, TaskRow } from "./store.ts";
import { fromText } from "./text.ts";

const PAGE = 100;

export interface Copied {
  tasks: number;
  /** Tasks that were in Postgres already, and are left as they are there. */
  present: number;
  records: number;
}

/** Running it again copies only what is missing. */
export async function copyStore(path: string, target: PostgresStore): Promise<Copied> {
  // Records and events go first, since a replica may resume a task as soon as it appears.
  const copied = { tasks: 0, present: 0, records: await copyRecords(path, target) };
  for (const event of rowsOf<StoredEvent>(path, "sent_events", "*")) await target.mailbox.adoptEvent(event);
  const source = new SqliteStore(path);
  try {
    for await (const page of pagesOf(source)) {
      for (const { id } of page) await copyFiles(id, source, target);
      const adopt = async (row: TaskRow): Promise<boolean> => target.adopt(historyOf(row, await source.events(row.id)));
      for (const isNew of await Promise.all(page.map(adopt))) copied[isNew ? "tasks" : "present"] += 1;
    }
    for (const waiter of rowsOf<StoredWaiter>(path, "waiters", "*, task_id AS taskId")) {
      // One that still waits looks again, since a replica may have kept an event for it meanwhile.
      await target.mailbox.adoptWaiter({ ...waiter, unwoken: !!waiter.unwoken || waiter.data === null });
    }
    for (const { key: owner } of await source.runs.count("owner", {})) {
      for (const { key: day, runs } of await source.runs.count("day", { owner }))
        await target.runs.adoptCount(owner, Number(day), runs);
    }
    return copied;
  } finally {
    await source.close();
  }
}

async function copyFiles(taskId: string, { files: from }: Store, { files: to }: Store): Promise<void> {
  const digests = await from.linked(taskId);
  const stored = digests.length > 0 ? await to.link(taskId, digests) : {};
  for (const digest of digests) {
    for (let index = stored[digest] ?? 0; ; index += 1) {
      const bytes = await from.piece(digest, index);
      if (!bytes) break;
      await to.put([{ digest, index, bytes }]);
    }
  }
}

/** Commits that give each event its old number and time, and then the row, which no process holds now. */
function historyOf(row: TaskRow, logged: readonly LoggedEvent[]): Commit[] {
  const commits: (Commit & { events: TaskEvent[] })[] = [];
  for (const { seq, at, ...event } of logged) {
    const last = commits.at(-1);
    if (last?.at === at && last.row.seq === seq - 1) {
      last.events.push(event);
      last.row.seq = seq;
    } else commits.push({ row: { ...row, seq }, events: [event], at });
  }
  return [...commits, { row: { ...row, holder: null }, events: [], at: row.updatedAt }];
}

/** A table's rows in the order in which they were written, which no contract of the store gives. */
function* rowsOf<Row>(path: string, table: string, columns: string): Generator<Row> {
  const db = new Database(path, MIGRATIONS);
  const sql = `SELECT rowid AS place, ${columns} FROM ${table} WHERE rowid > ? ORDER BY rowid LIMIT ${PAGE}`;
  const after = (place = 0): (Row & { place: number })[] => db.all(sql, place);
  try {
    for (let page = after(); page.length > 0; page = after(page.at(-1)?.place)) yield* page;
  } finally {
    db.close();
  }
}

async function copyRecords(path: string, { records }: Store): Promise<number> {
  const columns = "json_array(space, key, value, task_id, used_until) AS packed";
  let count = 0;
  for (const { packed } of rowsOf<{ packed: string }>(path, "records", columns)) {
    const [space, key, value, taskId, usedUntil] = JSON.parse(packed);
    if ((await records.get(space, fromText(key))) !== undefined) continue;
    if (usedUntil) await records.share(space, fromText(key), fromText(value), usedUntil);
    else await records.put(space, fromText(key), fromText(value), taskId ?? undefined);
    count += 1;
  }
  return count;
}
