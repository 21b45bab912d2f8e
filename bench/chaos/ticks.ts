/** The cron line of the chaos run, and which of its times must have a run. */

import { type Stored, triggerOf } from "./stores.ts";

const TICK_MS = 3000;
export const CRON = `*/${TICK_MS / 1000} * * * * *`;

export type Span = { from: number; to: number };

/** The time for which the team was up, and those within it for which its store was not. */
export type Uptime = Span & { outages: Span[] };

/** NaN for a task that is no tick's run. */
export function tickOf(task: Stored): number {
  return Date.parse(triggerOf(task)?.time ?? "");
}

/** After an outage only the latest time gets its run, so the times at an outage's two ends are not owed either. */
export function owedTicks({ from, to, outages }: Uptime): number[] {
  const owed: number[] = [];
  for (let time = Math.ceil(from / TICK_MS) * TICK_MS; time <= to; time += TICK_MS) {
    if (!outages.some((outage) => time > outage.from - TICK_MS && time < outage.to + TICK_MS)) owed.push(time);
  }
  return owed;
}

export function* faultsOfTicks(ticks: Stored[], uptime: Uptime): Generator<string> {
  for (const time of new Set([...owedTicks(uptime), ...ticks.map(tickOf)])) {
    const runs = ticks.filter((task) => tickOf(task) === time);
    const tick = `The tick of ${new Date(time).toISOString()}`;
    if (runs.length !== 1) yield `${tick} has ${runs.length} runs.`;
    if (runs.some(({ row }) => row.createdAt < time)) yield `${tick} fired early.`;
  }
}
