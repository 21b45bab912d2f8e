/** Reads a store without migrating it, so that the release that wrote it can still finish its tasks. */

import { existsSync } from "node:fs";
import { loadOptional } from "../core/modules/installation.ts";
import type { LoggedEvent } from "../core/task/events.ts";
import { type StoreLocation, sqlitePathOf } from "./open.ts";
import { decodeCommit } from "./store.ts";
import { fromText } from "./text.ts";

export interface UnfinishedTask {
  id: string;
  owner: string;
  title: string;
  events: LoggedEvent[];
}

/** One commit, in the columns that every format has. */
type Row = { id: string; owner: string; title: string; events: string };

const COLUMNS = "id, owner, title, events";
const UNFINISHED = "state NOT IN ('completed', 'failed', 'canceled', 'rejected')";

async function fromSqlite(path: string): Promise<Row[]> {
  if (!existsSync(path)) return [];
  const { Database } = await import("./sqlite/database.ts");
  const db = new Database(path, [], { readOnly: true });
  try {
    return db.all<Row>(
      `SELECT ${COLUMNS} FROM tasks CROSS JOIN commits ON place >= num << 32 AND place < (num + 1) << 32
       WHERE ${UNFINISHED} ORDER BY place`,
    );
  } finally {
    db.close();
  }
}

async function fromPostgres(url: string, { team, name }: StoreLocation): Promise<Row[]> {
  const { Database, schemaName } = await loadOptional("A Postgres store", "pg", () => import("./postgres/database.ts"));
  const db = await Database.open(url, schemaName(team, name));
  try {
    const tables = await db.query("SELECT FROM pg_tables WHERE schemaname = $1 AND tablename = 'tasks'", [db.name]);
    if (tables.length === 0) return [];
    return await db.query<Row>(
      `SELECT ${COLUMNS} FROM ${db.schema}.tasks JOIN ${db.schema}.commits ON task = num
       WHERE ${UNFINISHED} ORDER BY num, commits.seq`,
    );
  } finally {
    await db.close();
  }
}

/** The oldest first. Their events have no numbers and no times. */
export async function unfinishedTasks(location: StoreLocation): Promise<UnfinishedTask[]> {
  const rows = await (location.store ? fromPostgres(location.store, location) : fromSqlite(sqlitePathOf(location)));
  const tasks = new Map<string, UnfinishedTask>();
  for (const { id, owner, title, events } of rows) {
    const task = tasks.get(id) ?? { id, owner, title: fromText(title), events: [] };
    task.events.push(...decodeCommit(events, 0, 0));
    tasks.set(id, task);
  }
  return [...tasks.values()];
}
