/** Compares three witnesses: what clients were sent, what the stores hold, and which steps really ran. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { LoggedEvent } from "../../src/core/task/events.ts";
import { TaskView } from "../../src/core/task/task-view.ts";
import { openStore } from "../../src/store/open.ts";
import type { TaskRow } from "../../src/store/store.ts";

export const AGENTS = ["front", "middle", "back"];

/** What one client had been told after an update. */
export type Sight = { text: string; entries: string };

export type Watched = { state: string; text: string; sights: Sight[] };

type Stored = { row: TaskRow; events: LoggedEvent[] };
type Execution = { task: string; step: string; at: number; nonce: string };

export interface Audit {
  violations: string[];
  /** Tasks that were taken up again after their process died, froze or let go. */
  resumed: number;
  /** Executions that were cut off before their result was recorded, and so had to be repeated. */
  cutOff: number;
}

export function entriesOf(timeline: readonly { seq: number }[]): string {
  return timeline.map(({ seq }) => `${seq},`).join("");
}

async function tasksOf(dir: string, name: string, address: string | undefined): Promise<Stored[]> {
  const store = await openStore({ team: "bench", name, stateDir: join(dir, ".a2a-team"), store: address });
  const tasks: Stored[] = [];
  for (const owner of new Set((await store.counts()).map((count) => count.owner))) {
    for (const row of await store.list({ owner, limit: 1e9 })) tasks.push({ row, events: await store.events(row.id) });
  }
  await store.close();
  return tasks;
}

/** Each recorded result of the named step, with when it was recorded. */
function results({ events }: Stored, step: string): { nonce: unknown; at: number }[] {
  const keys = events.flatMap((event) =>
    event.type === "operation_started" && event.label === `step "${step}"` ? [event.key] : [],
  );
  return events.flatMap((event) =>
    event.type === "operation_finished" && keys.includes(event.key)
      ? [{ nonce: event.outcome.value, at: event.at }]
      : [],
  );
}

function* faultsOfTask(task: Stored, executions: Execution[]): Generator<string> {
  const { row, events } = task;
  if (row.state !== "completed") yield `is ${row.state}`;
  if (events.filter(({ type }) => type === "task_ended").length !== 1) yield "did not end exactly once";
  if (events.length !== row.seq || events.some(({ seq }, index) => seq !== index + 1)) yield "has a gap in its log";
  for (const step of ["in", "out"]) {
    const [result, ...again] = results(task, step);
    const ran = executions.filter((execution) => execution.step === step);
    if (!result || again.length > 0) yield `did not record ${step} exactly once`;
    else if (!ran.some(({ nonce }) => nonce === result.nonce)) yield `recorded a result that ${step} never gave`;
    else if (ran.some(({ at }) => at > result.at)) yield `ran ${step} again after it had finished`;
  }
}

function* faultsOfRun(n: number, hops: Stored[], seen: Watched): Generator<string> {
  const said = (step: string) => hops.map((hop) => `${step}:${n}:${results(hop, step)[0]?.nonce} `);
  const answer = [...said("in"), ...said("out").reverse()].join("");
  if (seen.state !== "completed" || seen.text !== answer) yield `was answered ${seen.state} "${seen.text}"`;
  const { row, events } = hops[0]!;
  const entries = entriesOf(new TaskView({ ...row, agent: "front" }, events).timeline);
  const whole = seen.sights.every((sight) => answer.startsWith(sight.text) && entries.startsWith(sight.entries));
  if (!whole || seen.sights.at(-1)?.entries !== entries) yield "had a gap or a repeat in its stream";
}

export async function audit(dir: string, address: string | undefined, watched: Watched[]): Promise<Audit> {
  const lines = readFileSync(join(dir, "executions.jsonl"), "utf8").trim().split("\n");
  const executions: Execution[] = lines.map((line) => JSON.parse(line));
  const stores: Stored[][] = [];
  for (const name of AGENTS) stores.push(await tasksOf(dir, name, address));
  const violations: string[] = [];
  for (const [n, seen] of watched.entries()) {
    const hops = stores.map((tasks) => tasks.filter(({ row }) => row.title === String(n)));
    if (hops.some((tasks) => tasks.length !== 1)) {
      violations.push(`Run ${n} has ${hops.map((tasks) => tasks.length).join(", ")} tasks, and is ${seen.state}.`);
      continue;
    }
    for (const fault of faultsOfRun(n, hops.flat(), seen)) violations.push(`Run ${n} ${fault}.`);
    for (const task of hops.flat()) {
      const own = executions.filter((execution) => execution.task === task.row.id);
      for (const fault of faultsOfTask(task, own)) violations.push(`Task ${task.row.id} of run ${n} ${fault}.`);
    }
  }
  const tasks = stores.flat();
  const resumed = tasks.filter(({ events }) => events.filter(({ type }) => type === "attempt_started").length > 1);
  return { violations, resumed: resumed.length, cutOff: executions.length - tasks.length * 2 };
}
