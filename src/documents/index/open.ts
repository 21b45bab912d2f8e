import { join } from "node:path";
import { loadOptional } from "../../core/modules/installation.ts";
import type { Backend } from "./backend.ts";
import { DocumentIndex } from "./document-index.ts";

export interface IndexLocation {
  team: string;
  name: string;
  dataDir: string;
  /** A `postgres://` address; absent for SQLite. */
  store?: string | undefined;
}

export function indexFileOf({ dataDir }: IndexLocation): string {
  return join(dataDir, "documents.db");
}

async function backendAt(location: IndexLocation, withVectors: boolean): Promise<Backend> {
  const { team, name, store } = location;
  if (!store) return (await import("./sqlite.ts")).sqliteBackend(indexFileOf(location), withVectors);
  const { postgresBackend } = await loadOptional("A Postgres store", "pg", () => import("./postgres.ts"));
  return postgresBackend(store, team, name, withVectors);
}

export async function openIndex(location: IndexLocation, withVectors: boolean): Promise<DocumentIndex> {
  return new DocumentIndex(await backendAt(location, withVectors));
}
