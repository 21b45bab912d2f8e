import { join } from "node:path";
import { loadOptional } from "../../core/modules/installation.ts";
import type { DocumentIndex } from "./document-index.ts";

export interface IndexLocation {
  team: string;
  name: string;
  dataDir: string;
  /** A `postgres://` address; absent for SQLite. */
  store?: string | undefined;
}

export async function openIndex(location: IndexLocation, withVectors: boolean): Promise<DocumentIndex> {
  const { team, name, dataDir, store } = location;
  if (!store) return (await import("./sqlite-index.ts")).sqliteIndex(join(dataDir, "documents.db"), withVectors);
  const { postgresIndex } = await loadOptional("A Postgres store", "pg", () => import("./postgres-index.ts"));
  return postgresIndex(store, team, name, withVectors);
}
