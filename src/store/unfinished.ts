/** Reads a store without migrating it, so that the release that wrote it can still finish its tasks. */

import { existsSync } from "node:fs";
import { loadOptional } from "../core/modules/installation.ts";
import { ignore } from "../core/waiting.ts";
import { openStore, type StoreLocation, sqlitePathOf } from "./open.ts";
import { ENDED, type Store, type TaskRow } from "./store.ts";
import { fromText } from "./text.ts";

export type UnfinishedTask = Pick<TaskRow, "id" | "owner" | "contextId" | "title" | "createdAt">;

/** In the columns that every format has. */
function selectFrom(tasks: string): string {
  return `SELECT id, owner, context_id AS "contextId", title, CAST(created_at AS double precision) AS "createdAt"
    FROM ${tasks} WHERE state NOT IN ${ENDED} ORDER BY num`;
}

async function fromSqlite(path: string): Promise<UnfinishedTask[]> {
  if (!existsSync(path)) return [];
  const { Database } = await import("./sqlite/database.ts");
  const db = new Database(path, [], { readOnly: true });
  try {
    return db.all(selectFrom("tasks"));
  } finally {
    db.close();
  }
}

async function fromPostgres(url: string, { team, name }: StoreLocation): Promise<UnfinishedTask[]> {
  const { Database, schemaName } = await loadOptional("A Postgres store", "pg", () => import("./postgres/database.ts"));
  const db = await Database.open(url, schemaName(team, name));
  try {
    const tables = await db.query("SELECT FROM pg_tables WHERE schemaname = $1 AND tablename = 'tasks'", [db.name]);
    return tables.length === 0 ? [] : await db.query(selectFrom(`${db.schema}.tasks`));
  } finally {
    await db.close();
  }
}

/** The oldest first. */
export async function unfinishedTasks(location: StoreLocation): Promise<UnfinishedTask[]> {
  const rows = await (location.store ? fromPostgres(location.store, location) : fromSqlite(sqlitePathOf(location)));
  return rows.map(({ id, owner, contextId, title, createdAt }) => {
    return { id, owner: fromText(owner), contextId: fromText(contextId), title: fromText(title), createdAt };
  });
}

/** Only `allowed` reaches the target. Any other method does nothing, and never says that it is done. */
function only<T extends object>(target: T, allowed: Partial<T>): T {
  const never = (): Promise<never> => new Promise(ignore);
  return new Proxy(target, { get: (_, name) => allowed[name as keyof T] ?? (name in target ? never : undefined) });
}

/** A store from which tasks can be replayed, and that discards every write. */
export async function openDiscardingStore(location: StoreLocation): Promise<Store> {
  const store = await openStore(location, { readOnly: true });
  const { records, files } = store;
  // What wraps an agent may wait for a record of its own before the function runs.
  const discard = async (): Promise<void> => undefined;
  return only(store, {
    records: only(records, { get: records.get, list: records.list, put: discard, share: discard }),
    files: only(files, { piece: files.piece }),
    events: store.events.bind(store),
    list: store.list.bind(store),
    close: store.close.bind(store),
  });
}
