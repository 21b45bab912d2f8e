import * as z from "zod";
import { count, name, positiveCount } from "../../core/schema/values.ts";

const step = z
  .strictObject({
    id: name.optional().describe("The name by which other steps need it; by default, the agent's name"),
    agent: name.describe("The agent that does it"),
    instruction: z.string().optional().describe("Comes before the request, or has it in place of {request}"),
    needs: z.array(name).default([]).describe("The steps whose results it gets"),
    attachments: z
      .boolean()
      .optional()
      .describe("Whether it gets the request's files; by default, if it needs no step"),
  })
  .transform(({ id, ...rest }) => ({ id: id ?? rest.agent, ...rest }));

export const keys = {
  fallback: z
    .array(name)
    .default([])
    .describe("The agents to try, in order, when no card fits or the chosen agent finds nothing"),
  steps: z.array(step).min(1).optional().describe("A fixed plan for every request"),
  instruction: z.string().optional().describe("Advice to the model that plans"),
  replans: count.default(1).describe("How often a model may plan again after a failed step"),
  requirements: z.boolean().default(false).describe("Turns the request into a numbered list for the reviewers"),
  dispatch: z
    .enum(["one", "all"])
    .default("one")
    .describe("Whether a request goes to the one agent that fits, or to all"),
  combine: z
    .enum(["merge", "first", "vote"])
    .optional()
    .describe("How the results of `dispatch: all` are joined. See docs/swarms.md"),
  quorum: positiveCount.optional().describe("The votes that an answer needs; by default, more than half"),
};

/** `reviewed` names the peers that have `review` in the team file. */
export type Settings = z.output<z.ZodObject<typeof keys>> & { reviewed: ReadonlySet<string> };
