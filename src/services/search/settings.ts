import * as z from "zod";
import { amount, duration, httpUrl, positiveCount } from "../../core/schema/values.ts";

const shared = {
  max_results: positiveCount
    .refine((count) => count <= 20, "Expected at most 20")
    .default(5)
    .describe("How many results each query gives; at most 20"),
  timeout: duration.prefault("30s").describe("How long each request may take"),
};

export const searchSettings = z.discriminatedUnion(
  "provider",
  [
    z.strictObject({
      provider: z.literal("tavily").describe("Searches with Tavily"),
      key: z.string().min(1).describe("Tavily's API key"),
      url: httpUrl.default("https://api.tavily.com").describe("Tavily's address"),
      min_score: amount
        .refine((score) => score <= 1, "Expected a score from 0 to 1")
        .default(0.5)
        .describe("Tavily's results under this score, from 0 to 1, are dropped"),
      ...shared,
    }),
    z.strictObject({
      provider: z.literal("searxng").describe("Searches with a SearXNG instance"),
      url: httpUrl.describe("The instance's address"),
      ...shared,
    }),
  ],
  "Expected provider: tavily or provider: searxng",
);

export type SearchSettings = z.output<typeof searchSettings>;
