import * as z from "zod";
import { amount, duration, httpUrl, positiveCount } from "../../core/schema/values.ts";

const shared = {
  max_results: positiveCount.refine((count) => count <= 20, "Expected at most 20").default(5),
  timeout: duration.default(30_000).describe("For each request"),
};

export const searchSettings = z.discriminatedUnion(
  "provider",
  [
    z.strictObject({
      provider: z.literal("tavily"),
      key: z.string().min(1),
      url: httpUrl.default("https://api.tavily.com"),
      min_score: amount.refine((score) => score <= 1, "Expected a score from 0 to 1").default(0.5),
      ...shared,
    }),
    z.strictObject({ provider: z.literal("searxng"), url: httpUrl, ...shared }),
  ],
  "Expected provider: tavily or provider: searxng",
);

export type SearchSettings = z.output<typeof searchSettings>;
