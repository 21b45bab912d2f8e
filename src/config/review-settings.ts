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

const limits = z.strictObject({
  time: duration.refine((ms) => ms > 0 && ms <= 86_400_000, "Expected a time above 0, and of at most 1d"),
  memory: size,
  processes: positiveCount,
  disk: size,
  output: size,
});

const DEFAULT_LIMITS = limits.parse({ time: "10s", memory: "1GB", processes: 64, disk: "256MB", output: "1MB" });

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
  .describe("The limits of generated code; `none` runs it with no isolation");

export const reviewTeamKeys = { sandbox };

export const reviewAgentKeys = {
  review: z
    .strictObject({
      by: oneOrMany(edge),
      reworks: count.default(3),
      rule: z.enum(["all", "majority"]).default("all"),
    })
    .optional(),
};
