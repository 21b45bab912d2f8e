import * as z from "zod";
import { edge } from "./edge-settings.ts";
import { count, oneOrMany } from "./values.ts";

export const reviewTeamKeys = {};

export const reviewAgentKeys = {
  review: z
    .strictObject({
      by: oneOrMany(edge),
      reworks: count.default(3),
      rule: z.enum(["all", "majority"]).default("all"),
    })
    .optional(),
};
