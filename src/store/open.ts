import { join } from "node:path";
import { SqliteStore } from "./sqlite/sqlite-store.ts";
import type { Store } from "./store.ts";

export interface StoreLocation {
  team: string;
  name: string;
  stateDir: string;
  /** A `postgres://` address; absent for SQLite. */
  store?: string | undefined;
}

export async function openStore({ name, stateDir }: StoreLocation): Promise<Store> {
  return new SqliteStore(join(stateDir, "agents", name, "tasks.db"));
}
