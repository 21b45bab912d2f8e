/** One moment of several databases, which other processes go on writing. */

import { statSync } from "node:fs";
import { messageOf, TeamError } from "../../core/errors.ts";
import { backoffMs, sleep } from "../../core/waiting.ts";
import { Database } from "./database.ts";

const MIN_PAGE_BYTES = 512;
/** The locks that are held already hold up their writers, so the wait for the next one is short. */
const LOCK_WAIT_MS = 200;
const GIVE_UP_MS = 30_000;

export interface Moment {
  at: Date;
  /** By path. Each shows its database as it was, until it is closed. */
  snapshots: Map<string, Database>;
}

/** SQLite is asked, since to open and close the file in any other way drops this process's locks on it. */
function isDatabase(path: string): boolean {
  // SQLite would take a very short file for an empty database.
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) < MIN_PAGE_BYTES) return false;
  const db = new Database(path, "as it is");
  try {
    db.exec("PRAGMA busy_timeout = 0; PRAGMA schema_version");
    return true;
  } catch (error) {
    return !messageOf(error).includes("not a database");
  } finally {
    db.close();
  }
}

/** Holds every write lock for the instant in which the snapshots begin. Gives the path that was in the way, if any. */
function tryMoment(files: () => string[]): Moment | string {
  const paths = files().filter(isDatabase);
  const connect = () => new Map(paths.map((path) => [path, new Database(path, "as it is")]));
  const [locks, snapshots] = [connect(), connect()];
  let obstacle: string | undefined;
  try {
    for (const [path, lock] of locks) {
      obstacle = path;
      lock.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}; BEGIN IMMEDIATE`);
    }
    for (const snapshot of snapshots.values()) snapshot.exec("BEGIN; SELECT count(*) FROM sqlite_schema");
    obstacle = undefined;
  } catch (error) {
    if (!messageOf(error).includes("database is locked")) {
      throw new TeamError("store_unreadable", `${obstacle} cannot be read: ${messageOf(error)}.`, {
        hint: "Check its permissions and its disk.",
        cause: error,
      });
    }
  } finally {
    for (const lock of locks.values()) lock.close();
  }
  const at = new Date();
  // The others may already refer to a database that was made in the meantime.
  obstacle ??= files().find((path) => !snapshots.has(path) && isDatabase(path));
  if (obstacle === undefined) return { at, snapshots };
  for (const snapshot of snapshots.values()) snapshot.close();
  return obstacle;
}

/** Takes those of `files` that are SQLite databases. */
export async function takeMoment(files: () => string[]): Promise<Moment> {
  const deadline = Date.now() + GIVE_UP_MS;
  for (let failures = 0; ; failures += 1) {
    const outcome = tryMoment(files);
    if (typeof outcome !== "string") return outcome;
    if (Date.now() > deadline) {
      throw new TeamError("store_unavailable", `${outcome} stayed locked for ${GIVE_UP_MS / 1000} seconds.`, {
        hint: "End the program that holds it, or try again later.",
        transient: true,
      });
    }
    await sleep(backoffMs(failures, 100, 1000));
  }
}
