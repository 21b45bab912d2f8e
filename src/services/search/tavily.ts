import * as z from "zod";
import type { Provider } from "./provider.ts";
import type { SearchSettings } from "./settings.ts";

const answer = z.object({
  results: z.array(
    z.object({ url: z.string(), title: z.string().nullish(), content: z.string().nullish(), score: z.number() }),
  ),
});

export function tavily({ url, key, max_results, min_score }: SearchSettings & { provider: "tavily" }): Provider {
  return {
    name: "Tavily",
    request: (query) => ({
      url: `${url.replace(/\/+$/, "")}/search`,
      init: {
        method: "POST",
        headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
        body: JSON.stringify({ query, max_results }),
      },
    }),
    hits: (body) =>
      answer
        .parse(body)
        .results.filter(({ score }) => score >= min_score)
        .sort((a, b) => b.score - a.score)
        .map((hit) => ({ url: hit.url, title: hit.title ?? "", snippet: hit.content ?? "" })),
    remedy(status) {
      if (status === 401) return "Check search.key in the team file.";
      return [403, 429, 432, 433].includes(status) ? "Check the usage limits of the Tavily account." : undefined;
    },
  };
}
