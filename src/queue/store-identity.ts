import { statSync } from "node:fs";
import { hostname } from "node:os";
import { derivedId } from "../core/ids.ts";
import { ignore } from "../core/waiting.ts";
import { type StoreLocation, sqlitePathOf } from "../store/open.ts";

/** Asks the server, since replicas may reach one database by several addresses, and two by the same. */
async function databaseOf(url: string): Promise<string> {
  const { default: pg } = await import("pg");
  const { connectionTo, openingFailure } = await import("../store/postgres/connection.ts");
  const client = new pg.Client(await connectionTo(url, "store")).on("error", ignore);
  try {
    await client.connect();
    const { rows } = await client.query("SELECT system_identifier, current_database() FROM pg_control_system()");
    return JSON.stringify(rows);
  } catch (error) {
    throw openingFailure(url, "store", error);
  } finally {
    await client.end();
  }
}

function fileOf(path: string): string {
  const { dev, ino } = statSync(path, { bigint: true });
  return `${hostname()}:${dev}:${ino}`;
}

/** Names a store that has been opened. It is the same in every process that uses the store, and differs in a copy. */
export async function identityOf(location: StoreLocation): Promise<string> {
  return derivedId(location.store ? await databaseOf(location.store) : fileOf(sqlitePathOf(location))).slice(0, 12);
}
