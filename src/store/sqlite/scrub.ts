import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { messageOf, TeamError } from "../../core/errors.ts";
import { packagePath } from "../../core/modules/installation.ts";
import { BUSY_TIMEOUT_MS } from "./database.ts";

const SCRUBBER = `
  const { from, path, first, timeout } = require("node:worker_threads").workerData;
  const { DatabaseSync } = require("node:module").createRequire(from)("@photostructure/sqlite");
  const db = new DatabaseSync(path, { timeout });
  try {
    db.exec(first + "; VACUUM");
    if (db.prepare("PRAGMA wal_checkpoint(TRUNCATE)").get().busy) throw new Error("another program is reading it");
  } finally {
    db.close();
  }`;

/**
 * Writes a database anew and empties its WAL, so that neither has a byte of a deleted row. `secure_delete` would
 * slow every commit, and miss the copies that a page keeps of rows which have moved. A thread does it, so that
 * the agent goes on reading and answering meanwhile.
 */
export async function scrubFile(path: string, first = ""): Promise<void> {
  const workerData = { from: packagePath("package.json"), path, first, timeout: BUSY_TIMEOUT_MS };
  await once(new Worker(SCRUBBER, { eval: true, execArgv: [], workerData }), "exit").catch((cause: unknown) => {
    throw new TeamError("store_unavailable", `${path} cannot be written anew: ${messageOf(cause)}.`, {
      hint: "It needs free disk space of twice its size, and no other program may hold it open in a transaction.",
      transient: true,
      cause,
    });
  });
}
