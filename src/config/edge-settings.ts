import * as z from "zod";
import { count, duration, name } from "./values.ts";

const details = z.strictObject({
  agent: name,
  delivery: z.enum(["stream", "wait", "poll", "push"]).optional(),
  timeout: duration.optional().describe("For each attempt"),
  retries: count.optional(),
});

export type Edge = z.output<typeof details>;

export const edge = z.union([name.transform((agent): Edge => ({ agent })), details]);
