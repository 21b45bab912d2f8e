import { fork } from "node:child_process";
import { once } from "node:events";
import { sparePort, startPostgres } from "../../tests/support/services.ts";
import { interleaved, ratio } from "../speed/figures.ts";
import { flood } from "../speed/load.ts";
import { up } from "./processes.ts";

const ROUND_MS = 2000;

/** A task of three steps against a DBOS workflow of three steps, on one Postgres server, at 32 connections. */
export async function versusDbos(): Promise<void> {
  const postgres = await startPostgres();
  const port = await sparePort();
  const dbos = fork(new URL("./dbos.mjs", import.meta.url), [String(port), await postgres.database()], {
    execArgv: [],
  });
  await once(dbos, "message");
  process.env.STEPS = "3";
  const solo = { env: ["STEPS"] };
  const team = await up(new URL("./steps.mjs", import.meta.url), { store: await postgres.database() }, { solo });
  try {
    for (const warmed of [port, team.port]) await flood(warmed, { ms: 2 * ROUND_MS });
    const rate = await interleaved(5, "tasks/s", {
      "a2a-team": () => flood(team.port, { ms: ROUND_MS }),
      DBOS: () => flood(port, { ms: ROUND_MS }),
    });
    ratio("times DBOS", rate["a2a-team"] / rate.DBOS, "2");
  } finally {
    dbos.kill();
    await team.close();
    await postgres.close();
  }
}
