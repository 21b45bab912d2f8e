import * as z from "zod";
import { amount, count, duration } from "../core/schema/values.ts";
import type { LimitName, Limits } from "../core/task/extension.ts";

export const limitSettings = z.strictObject({
  model_calls: count.optional(),
  tokens: count.optional(),
  cost_usd: amount.optional(),
  depth: count.optional(),
  time: duration.optional(),
});

export type LimitSettings = z.output<typeof limitSettings>;

export const DEFAULT_LIMITS: LimitSettings = { model_calls: 50, depth: 5, time: 600_000 };

const NAMES: Record<keyof LimitSettings, LimitName> = {
  model_calls: "modelCalls",
  tokens: "tokens",
  cost_usd: "costUsd",
  depth: "depth",
  time: "timeMs",
};

/** `path` is where the settings stand in the team file. A limit of 0 is lifted. */
export function limitsOf(settings: LimitSettings, path: string): Limits {
  const set = Object.entries(settings).filter(([, max]) => max);
  return Object.fromEntries(
    set.map(([key, max]) => [NAMES[key as keyof LimitSettings], { max, setting: `${path}.${key}` }]),
  );
}
