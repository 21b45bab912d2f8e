/** What `usage` reports. Its days are UTC's, so that every replica and every reader agrees on them. */

import { TeamError } from "../errors.ts";

export const DAY_MS = 86_400_000;

export const GROUPINGS = ["person", "agent", "model", "day"] as const;
export type Grouping = (typeof GROUPINGS)[number];

/** Times in milliseconds, both of which are within it. */
export interface Span {
  since?: number | undefined;
  until?: number | undefined;
}

/** It counts the whole of each day that the span touches. */
export interface UsageQuery extends Span {
  by: Grouping;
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

/** The first day and the last. */
export function daysOf({ since = 0, until = Date.UTC(9999, 0) }: Span): [number, number] {
  return [dayOf(since), dayOf(until)];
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

/** From `--since` and `--until`. A date is the whole of its day. */
export function spanOf(given: { since?: string | undefined; until?: string | undefined }): Span {
  const since = given.since === undefined ? undefined : sinceOf(given.since);
  const until =
    given.until === undefined ? undefined : sinceOf(given.until) + (given.until.includes("T") ? 0 : DAY_MS - 1);
  if (since === undefined || until === undefined || since <= until) return { since, until };
  throw new TeamError("invalid_params", `--until ${given.until} is before --since ${given.since}.`, {
    hint: "Give the first day to --since, and the last to --until.",
  });
}
