/** How much an agent takes on, and where its work is kept. */

import * as z from "zod";
import { count, duration, positiveCount } from "./values.ts";

export const scaleTeamKeys = {
  store: z.string().optional(),
  queue: z.string().optional(),
  lease: duration.default(15_000).describe("How long a silent process keeps its tasks"),
};

export const scaleAgentKeys = {
  concurrency: positiveCount.default(64),
  rate: z.strictObject({ count: positiveCount, per: duration }).optional(),
  retries: count.default(0).describe("How often a task that failed for a passing reason runs again"),
  park_after: duration.default(120_000).describe("How long a task waits in memory for a silent peer"),
};
