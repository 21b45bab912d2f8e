/** What one person may spend in a day, a week or a month of UTC. A week starts on Monday. */

import { TeamError } from "../errors.ts";
import { DAY_MS, dayOf, roundedUsd } from "./usage.ts";

export const PERIODS = ["day", "week", "month"] as const;

export interface Quota {
  costUsd: number;
  per: (typeof PERIODS)[number];
  /** Where the team file sets it. */
  setting: string;
}

export interface QuotaState extends Omit<Quota, "setting"> {
  spentUsd: number;
  leftUsd: number;
  /** ISO 8601. */
  resetsAt: string;
}

export function periodOf({ per }: Quota, now: number): { firstDay: number; resetsAt: number } {
  const [today, date] = [dayOf(now), new Date(now)];
  if (per === "month") {
    const resetsAt = Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1);
    return { firstDay: today - date.getUTCDate() + 1, resetsAt };
  }
  const firstDay = per === "day" ? today : today - ((date.getUTCDay() + 6) % 7);
  return { firstDay, resetsAt: (firstDay + (per === "day" ? 1 : 7)) * DAY_MS };
}

export function quotaState(quota: Quota, spentUsd: number, now: number): QuotaState {
  const { costUsd, per } = quota;
  const resetsAt = new Date(periodOf(quota, now).resetsAt).toISOString();
  const leftUsd = roundedUsd(Math.max(0, costUsd - spentUsd));
  return { costUsd, per, spentUsd: roundedUsd(spentUsd), leftUsd, resetsAt };
}

export function quotaExceeded(person: string, quota: Quota, now: number): TeamError {
  const { resetsAt } = periodOf(quota, now);
  const what = `${person}'s quota of $${quota.costUsd} a ${quota.per} has too little left for this.`;
  return new TeamError("quota_exceeded", `${what} It resets at ${new Date(resetsAt).toISOString()}.`, {
    hint: `Ask again then, or have ${quota.setting} raised.`,
    retryAfterS: Math.ceil((resetsAt - now) / 1000),
  });
}

export function priceUnknown({ setting }: Quota, model = "a model"): TeamError {
  return new TeamError("price_unknown", `The price of ${model} is not known, so ${setting} cannot be kept.`, {
    hint: "List the model in the team file with a price: { input, output }. It was not called.",
  });
}
