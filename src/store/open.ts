import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { TeamError } from "../core/errors.ts";
import { loadOptional } from "../core/modules/installation.ts";
import type { PostgresStore } from "./postgres/postgres-store.ts";
import type { Store, StoreAccess } from "./store.ts";

export interface StoreLocation {
  team: string;
  name: string;
  stateDir: string;
  /** A `postgres://` address; absent for SQLite. */
  store?: string | undefined;
}

export function sqlitePathOf({ stateDir, name }: StoreLocation): string {
  return join(stateDir, "agents", name, "tasks.db");
}

async function loadPostgres(url: string): Promise<typeof PostgresStore> {
  // A command that needs no secrets leaves an unset variable as it is written.
  const unset = /\$\{(\w+)\}/.exec(url)?.[1];
  if (unset) {
    throw new TeamError("team_file_invalid", `The store's address needs ${unset}, which is not set.`, {
      hint: "Set it in the environment, or in the .env beside the team file.",
    });
  }
  return (await loadOptional("A Postgres store", "pg", () => import("./postgres/postgres-store.ts"))).PostgresStore;
}

export async function openPostgres(
  url: string,
  { team, name }: StoreLocation,
  access: StoreAccess = {},
): Promise<PostgresStore> {
  return (await loadPostgres(url)).open(url, team, name, access);
}

/** The agents that have a store here, whether or not the team still has them. */
export async function storedAgents(
  place: Omit<StoreLocation, "name">,
  known: readonly string[] = [],
): Promise<string[]> {
  if (place.store) return (await loadPostgres(place.store)).agents(place.store, place.team, known);
  const folder = join(place.stateDir, "agents");
  return (existsSync(folder) ? readdirSync(folder) : []).filter((name) => existsSync(sqlitePathOf({ ...place, name })));
}

export async function openStore(location: StoreLocation, access: StoreAccess = {}): Promise<Store> {
  if (location.store) return openPostgres(location.store, location, access);
  const { SqliteStore } = await import("./sqlite/sqlite-store.ts");
  return new SqliteStore(sqlitePathOf(location), access);
}
