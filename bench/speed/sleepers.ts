/** What tasks cost while they sleep, each under a caller and each of another person. */

import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DatabaseSync } from "@photostructure/sqlite";
import { interleaved, median, ratio, report } from "./figures.ts";
import { flood } from "./load.ts";
import { ours, relayTo, type Subject, scratchDir, send } from "./subjects.ts";

const TASKS = 1_000_000;
const IDLE_MS = 20_000;
const SLEEPER = { run: resolve("bench/speed/servers/sleeper.mjs") };

async function pair(dir: string): Promise<Subject[]> {
  const sleeper = await ours(dir, SLEEPER);
  return [sleeper, await relayTo(sleeper)];
}

/** Copies the one task that the agent has really run, with its log. */
function multiply(dir: string, agent: string): void {
  const db = new DatabaseSync(join(dir, ".a2a-team/agents", agent, "tasks.db"));
  const [task] = db.prepare("SELECT holder, due_at FROM tasks").all();
  if (task?.holder !== null) throw new Error(`The task of ${agent} has not parked.`);
  db.exec(`
    PRAGMA cache_size = -1000000;
    WITH RECURSIVE copies (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copies WHERE n < ${TASKS})
    INSERT INTO tasks (num, id, owner, context_id, message_id, title, state, priority, created_at, updated_at, seq, due_at, lease, crashes, questions)
    SELECT n, id || n, owner || n, context_id, message_id, title, state, priority, created_at, updated_at, seq, due_at + n, lease, crashes, questions
    FROM copies, tasks WHERE num = 1;
    INSERT INTO commits SELECT (num << 32) | (place & 0xffffffff), at, events FROM tasks, commits WHERE num > 1 AND place < 2 << 32;
    INSERT INTO counts SELECT owner, state, 1 FROM tasks WHERE num > 1;
  `);
  db.close();
}

async function sleepingTeam(): Promise<string> {
  const dir = scratchDir();
  const agents = await pair(dir);
  await send(agents[1] as Subject, String(3 * 86_400_000), { returnImmediately: true });
  await sleep(4000);
  for (const agent of agents) await agent.stop();
  return dir;
}

async function idle(label: string, dir: string): Promise<{ rssMb: number; cpu: number; startMs: number }> {
  const starts: number[] = [];
  for (let round = 0; round < 5; round += 1) {
    const sleeper = await ours(dir, SLEEPER);
    starts.push(sleeper.startMs);
    await sleeper.stop();
  }
  const agents = await pair(dir);
  const total = (figure: (agent: Subject) => number): number => agents.reduce((sum, agent) => sum + figure(agent), 0);
  await sleep(IDLE_MS / 2);
  const before = total((agent) => agent.cpuMs());
  await sleep(IDLE_MS);
  const figures = {
    cpu: report(
      `${label}: CPU of both agents`,
      [(100 * (total((agent) => agent.cpuMs()) - before)) / IDLE_MS],
      "% of a core",
    ),
    rssMb: report(`${label}: memory of both`, [total((agent) => agent.rssMb())], "MB"),
    startMs: report(`${label}: start`, starts, "ms"),
  };
  const late = await Promise.all(
    Array.from({ length: 20 }, async (_, n) => Number(await send(agents[1] as Subject, String(4000 + 317 * n)))),
  );
  report(`${label}: a timer is late by`, late, "ms");
  ratio("ms late, at the median", median(late), "under 100");
  for (const agent of agents) await agent.stop();
  return figures;
}

export async function sleepers(): Promise<void> {
  const alone = await sleepingTeam();
  const one = await idle("1 asleep", alone);
  const dir = await sleepingTeam();
  for (const agent of ["echo", "relay"]) multiply(dir, agent);
  const many = await idle("1,000,000 asleep", dir);
  ratio("MB more", many.rssMb - one.rssMb, "under 20");
  ratio("% of a core more", many.cpu - one.cpu, "under 1");
  ratio("times the start", many.startMs / one.startMs, "1.2");
  const [few, crowded] = [await ours(alone), await ours(dir)];
  for (const { port } of [few, crowded]) await flood(port, { ms: 3000 });
  const rate = await interleaved(5, "tasks/s", {
    "1 asleep": () => flood(few.port, { ms: 2000 }),
    "1,000,000 asleep": () => flood(crowded.port, { ms: 2000 }),
  });
  ratio("times the throughput", rate["1,000,000 asleep"] / rate["1 asleep"], "0.8");
  for (const agent of [few, crowded]) await agent.stop();
}
