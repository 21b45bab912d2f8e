import * as z from "zod";
import { count, duration, httpUrl, name } from "../core/schema/values.ts";

const details = z.strictObject({
  agent: name.describe("The agent's name"),
  delivery: z
    .enum(["stream", "wait", "poll", "push"])
    .optional()
    .describe("How its answer is fetched; by default, the best way that its card offers. See docs/foreign-agents.md"),
  timeout: duration
    .optional()
    .describe(
      "How long each attempt may take; 0 lifts it. By default a `url` agent has 5 minutes in all, and others the run's time",
    ),
  retries: count
    .optional()
    .describe(
      "How many further attempts are made, all with the same message id; by default 3, or a minute's worth within the team if there is no `timeout`",
    ),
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
