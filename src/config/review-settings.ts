import * as z from "zod";
import type { Limit, SandboxSettings } from "../core/agent/sandbox.ts";
import { count, duration, oneOrMany, positiveCount } from "../core/schema/values.ts";
import { edge } from "./edge-settings.ts";

const SIZE = /^(\d+(?:\.\d+)?) ?([kmg])i?b$/i;
const SIZE_HELP = "Expected a size with a unit, such as 500KB, 64MB or 2GB";

/** Parses to bytes. */
const size = z
  .string(SIZE_HELP)
  .regex(SIZE, SIZE_HELP)
  .transform((text) => {
    const [, number = "0", unit = "k"] = SIZE.exec(text) ?? [];
    return Math.round(Number(number) * 1024 ** ("kmg".indexOf(unit.toLowerCase()) + 1));
  })
  .refine((bytes) => bytes > 0, "Expected a size above 0");

const USUAL = { time: "10s", memory: "1GB", processes: 64, disk: "256MB", output: "1MB" };

const limits = z.strictObject({
  time: duration
    .refine((ms) => ms > 0 && ms <= 86_400_000, "Expected a time above 0, and of at most 1d")
    .describe(`How long one command may run; by default, ${USUAL.time}`),
  memory: size.describe(`How much memory it may use; by default, ${USUAL.memory}`),
  processes: positiveCount.describe(`How many processes it may have; by default, ${USUAL.processes}`),
  disk: size.describe(`How much it may write; by default, ${USUAL.disk}`),
  output: size.describe(`How much it may print; by default, ${USUAL.output}`),
});

const DEFAULT_LIMITS = limits.parse(USUAL);

const sandboxKeys = limits.partial().extend({
  read: z.array(z.string().min(1)).default([]).describe("Further folders that the code may read, such as a toolchain"),
});

const sandbox = z
  .union([z.literal("none"), sandboxKeys], 'Expected "none", or limits such as { time: 30s, memory: 2GB }')
  .transform((value): SandboxSettings => {
    const { read, ...stated } = value === "none" ? { read: [] } : value;
    return { isolated: value !== "none", ...DEFAULT_LIMITS, ...stated, read, stated: Object.keys(stated) as Limit[] };
  })
  .prefault({})
  .describe(
    "The limits of generated code, which runs under bubblewrap; `none` runs it with no isolation. See docs/sandbox.md",
  );

export const reviewTeamKeys = { sandbox };

export const reviewAgentKeys = {
  review: z
    .strictObject({
      by: oneOrMany(edge).describe("The reviewers, who are asked in parallel"),
      reworks: count.default(3).describe("How often a rejected draft goes back to be improved"),
      rule: z.enum(["all", "majority"]).default("all").describe("How many of the reviewers must pass a draft"),
    })
    .optional()
    .describe("Has its work checked before anyone gets it. See docs/review.md"),
};
