import * as z from "zod";
import { positiveCount } from "../../core/schema/values.ts";

export const options = z.object({
  stop: z
    .strictObject({
      same_failure: positiveCount
        .default(3)
        .describe("Stops once one failure has come so often, with no item done in between"),
      items: positiveCount.default(1000).describe("Stops once a run has started so many items"),
    })
    .prefault({})
    .describe("When a run gives up, besides at its limits"),
  attempts: positiveCount.default(2).describe("How often a run may try one item"),
  instruction: z.string().optional().describe("Advice to the model that plans"),
});

export type Options = z.output<typeof options>;
