import * as z from "zod";
import { amount, count, duration } from "../core/schema/values.ts";
import type { LimitName, Limits } from "../core/task/extension.ts";

export const limitSettings = z.strictObject({
  model_calls: count.optional().describe("How many requests a model may answer; by default, 50 for a run"),
  tokens: count.optional().describe("How many tokens, input and output together; by default, any number"),
  cost_usd: amount
    .optional()
    .describe("How many US dollars; by default, any amount. Each model then needs a known price"),
  depth: count.optional().describe("How many agents deep a chain of calls may go; by default, 5 for a run"),
  time: duration.optional().describe("How long it may work, not counting waits; by default, 10m for a run"),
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
