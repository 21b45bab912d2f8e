/** How much an agent takes on, and where its work is kept. */

import * as z from "zod";
import { count, duration, positiveCount, rate } from "../core/schema/values.ts";

/**
 * An address, or undefined for the built-in choice, which an empty `${NAME:-}` also gives.
 * `${NAME}` passes, since commands that need no secrets leave unset variables as they are written.
 */
function service(builtIn: string, schemes: RegExp, help: string): z.ZodType<string | undefined, string | undefined> {
  const isBuiltIn = (text: string): boolean => text === "" || text.toLowerCase() === builtIn;
  return z
    .string(help)
    .trim()
    .refine((text) => isBuiltIn(text) || text.includes("${") || schemes.test(text), { error: help, abort: true })
    .refine(
      (text) => !schemes.test(text) || text.includes("${") || URL.canParse(text),
      "This address cannot be read. In a password, write # as %23, / as %2F and ? as %3F",
    )
    .transform((text) => (isBuiltIn(text) ? undefined : text.replace(schemes, (scheme) => scheme.toLowerCase())))
    .optional();
}

export const scaleTeamKeys = {
  store: service(
    "sqlite",
    /^postgres(ql)?:\/\//i,
    "Expected sqlite, or an address such as postgres://user@host/db",
  ).describe("Where runs are kept: `sqlite`, which is the default, or a Postgres address. See docs/scaling.md"),
  queue: service(
    "in-process",
    /^(rediss?|postgres(ql)?):\/\//i,
    "Expected in-process, or an address such as redis://host:6379 or postgres://user@host/db",
  ).describe("Where tasks wait for a worker: `in-process`, which is the default, or a Redis or Postgres address"),
  lease: duration
    .refine((ms) => ms >= 500, "Expected at least 500ms")
    .prefault("15s")
    .describe("How long a silent process keeps its tasks before another takes them over"),
  drain: duration
    .refine((ms) => ms <= 3_600_000, "Expected at most 1h")
    .prefault("60s")
    .describe("How long a process that stops, or is replaced, may take to finish its calls. See docs/operating.md"),
};

export const scaleAgentKeys = {
  replicas: positiveCount
    .refine((replicas) => replicas <= 64, "Expected at most 64. Run more with `serve`, on other machines")
    .default(1)
    .describe("How many processes `up` runs for it, on one port; at most 64. See docs/scaling.md"),
  concurrency: positiveCount.default(64).describe("How many tasks each replica works on at once"),
  rate: rate.optional().describe("How many tasks may start in so long; by default, any number"),
  retries: count.default(0).describe("How often a task runs again after a temporary failure"),
  park_after: duration
    .prefault("2m")
    .describe("How long a task waits in memory for a silent peer, before it waits in the store. See docs/waiting.md"),
};
