/** What one task costs, from the counters of the servers and of Linux. */

import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { sql } from "../../tests/support/services.ts";
import { flood } from "../speed/load.ts";
import { childrenOf, type Servers, type UpTeam, up } from "./processes.ts";

const TASKS = 5000;
const WARM_UP_TASKS = 2000;
const TICK_MS = 10;

type Counters = Record<string, number>;

/** Of the process and its children, the ended ones too. */
function cpuMs(pid: number): number {
  const ticks = (id: number) => readFileSync(`/proc/${id}/stat`, "utf8").split(") ")[1]!.split(" ").slice(11, 15);
  return [pid, ...childrenOf(pid)].flatMap(ticks).reduce((sum, count) => sum + Number(count) * TICK_MS, 0);
}

async function postgresCounters(url: string): Promise<Counters> {
  const [counters] = await sql(
    url,
    `SELECT (SELECT sum(revision) FROM "a2a:bench:solo".tasks)::float8 AS writes,
      (SELECT sum(octet_length(events)) FROM "a2a:bench:solo".commits)::float8 AS "event bytes",
      pg_database_size(current_database())::float8 AS "stored bytes",
      (pg_current_wal_lsn() - '0/0')::float8 AS "written bytes",
      pg_current_xact_id()::text::float8 AS "synced transactions"`,
  );
  return counters;
}

function redisCounters(url: string): Counters {
  const info = execFileSync("redis-cli", ["-u", url, "info", "stats"], { encoding: "utf8" });
  const field = (name: string) => Number(new RegExp(`^${name}:(\\d+)`, "m").exec(info)![1]);
  return {
    "Redis round trips": field("total_reads_processed"),
    "Redis bytes": field("total_net_input_bytes") + field("total_net_output_bytes"),
  };
}

function sqliteCounters({ dir, supervisor }: UpTeam): Counters {
  const path = join(dir, ".a2a-team/agents/solo/tasks.db");
  const db = new DatabaseSync(path);
  db.exec("PRAGMA busy_timeout = 5000; PRAGMA wal_checkpoint(TRUNCATE)");
  const logged = db.prepare("SELECT count(*) AS writes, sum(length(events)) AS 'event bytes' FROM commits").get();
  db.close();
  const io = readFileSync(`/proc/${childrenOf(supervisor.pid!)[0]}/io`, "utf8");
  const written = Number(/^write_bytes: (\d+)/m.exec(io)![1]);
  return { ...logged, "stored bytes": statSync(path).size, "written bytes": written };
}

async function countersOf(team: UpTeam, { postgres, redis }: Servers): Promise<Counters> {
  return {
    ...(postgres ? await postgresCounters(postgres.url) : sqliteCounters(team)),
    ...(redis && redisCounters(redis.url)),
    "agent CPU ms": cpuMs(team.supervisor.pid!),
    ...(postgres && { "Postgres CPU ms": cpuMs(postgres.pid()) }),
    ...(redis && { "Redis CPU ms": cpuMs(redis.pid()) }),
  };
}

/** For each task of so many steps, with 64 callers at once and one replica. */
export async function cost(servers: Servers, steps: number): Promise<Counters> {
  process.env.STEPS = String(steps);
  const team = await up(new URL("./steps.mjs", import.meta.url), servers.settings, { solo: { env: ["STEPS"] } });
  try {
    await flood(team.port, { connections: 64, tasks: WARM_UP_TASKS });
    const before = await countersOf(team, servers);
    const rate = await flood(team.port, { connections: 64, tasks: TASKS });
    const after = Object.entries(await countersOf(team, servers));
    const each = after.map(([name, value]) => [name, (value - before[name]!) / TASKS]);
    return { ...Object.fromEntries(each), "tasks a second": rate };
  } finally {
    await team.close();
  }
}
