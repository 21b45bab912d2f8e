import type { PastRun } from "../asked/past-runs.ts";

export interface Bucket {
  start: number;
  runs: number;
  costUsd: number;
  failures: number;
  unpriced: number;
}

const BUCKETS = { day: 24, week: 7, month: 30 };
export type Period = keyof typeof BUCKETS;

/** When each bucket begins, in local hours or days, oldest first. */
export function startsOf(period: Period): number[] {
  const now = new Date();
  const [year, month, day] = [now.getFullYear(), now.getMonth(), now.getDate()];
  return Array.from({ length: BUCKETS[period] }, (_, back) =>
    Number(period === "day" ? new Date(year, month, day, now.getHours() - back) : new Date(year, month, day - back)),
  ).reverse();
}

export function tally(starts: readonly number[], runs: readonly PastRun[]): Bucket[] {
  const buckets = starts.map((start) => ({ start, runs: 0, costUsd: 0, failures: 0, unpriced: 0 }));
  for (const { changedAt, costUsd, state } of runs) {
    const bucket = buckets.findLast(({ start }) => start <= changedAt);
    if (!bucket) continue;
    bucket.runs += 1;
    bucket.costUsd += costUsd ?? 0;
    bucket.failures += Number(state === "failed");
    bucket.unpriced += Number(costUsd === null);
  }
  return buckets;
}
