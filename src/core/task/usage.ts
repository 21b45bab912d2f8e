/** What `usage` reports. Its days are UTC's, so that every replica and every reader agrees on them. */

import { TeamError } from "../errors.ts";

export const DAY_MS = 86_400_000;

export const GROUPINGS = ["person", "agent", "model", "day"] as const;
export type Grouping = (typeof GROUPINGS)[number];

export interface UsageQuery {
  by: Grouping;
  /** From the start of the day that holds this time. */
  since?: number | undefined;
  person?: string | undefined;
}

export const NO_USAGE = {
  runs: 0,
  modelCalls: 0,
  inputTokens: 0,
  outputTokens: 0,
  costUsd: 0,
  /** The part of `costUsd` from calls that were cut off, and so count at what they reserved. */
  estimatedUsd: 0,
  /** Calls of models with no known price, which `costUsd` lacks. */
  unpricedCalls: 0,
};

export type UsageRow = { key: string } & typeof NO_USAGE;

/** Days since 1970. */
export function dayOf(time: number): number {
  return Math.floor(time / DAY_MS);
}

export function dateOf(day: number): string {
  return new Date(day * DAY_MS).toISOString().slice(0, 10);
}

/** Without the noise of a sum of fractions. */
export function roundedUsd(amount: number): number {
  return Number(amount.toFixed(9));
}

/** A date, or a time in ISO 8601. Without a zone it is UTC's. */
export function sinceOf(text: string): number {
  const [, date = "", time = "T00:00", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)(?:(T\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/.exec(text) ?? [];
  const since = date ? Date.parse(date + time + zone) : Number.NaN;
  // `Date.parse` takes 30 February for a day in March.
  if (!Number.isNaN(since) && dateOf(dayOf(Date.parse(date))) === date) return since;
  throw new TeamError("invalid_params", `"${text.slice(0, 40)}" is not a date.`, {
    hint: `Give the year, month and day, such as ${dateOf(dayOf(Date.now()))}.`,
  });
}
