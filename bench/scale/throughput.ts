import { flood } from "../speed/load.ts";
import { type Servers, up } from "./processes.ts";

const CONCURRENCY = 8;
const WARM_UP_MS = 2000;
const MEASURE_MS = 15_000;

/** Tasks a second through so many replicas of an agent that waits 200 ms. */
export async function throughput(servers: Servers, replicas: number): Promise<number> {
  const solo = { replicas, concurrency: CONCURRENCY };
  const team = await up(new URL("./waits.mjs", import.meta.url), servers.settings, { solo });
  // The same callers for any number of replicas: twice as many as four of them have slots.
  const send = (ms: number) => flood(team.port, { connections: CONCURRENCY * 8, ms });
  return send(WARM_UP_MS)
    .then(() => send(MEASURE_MS))
    .finally(team.close);
}
