import * as z from "zod";
import { count, duration, httpUrl, name } from "../core/schema/values.ts";

const details = z.strictObject({
  agent: name,
  delivery: z.enum(["stream", "wait", "poll", "push"]).optional().describe("By default, the best that the card offers"),
  timeout: duration.optional().describe("For each attempt; 0 lifts it"),
  retries: count.optional().describe("Further attempts, all with the same message id"),
});

export type Edge = z.output<typeof details>;

export const edge = z.union([name.transform((agent): Edge => ({ agent })), details]);

export const origins = z
  .array(httpUrl)
  .optional()
  .describe("Other origins that its card or redirects may lead to, and that are given its credentials");

export const dropsRepeats = z
  .boolean()
  .optional()
  .describe("It starts one task for a message id however often that is sent, so a message may be sent again");
