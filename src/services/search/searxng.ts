import * as z from "zod";
import type { Provider } from "./provider.ts";
import type { SearchSettings } from "./settings.ts";

const answer = z.object({
  results: z.array(z.object({ url: z.string().nullish(), title: z.string().nullish(), content: z.string().nullish() })),
  unresponsive_engines: z.array(z.array(z.string())).default([]),
});

/** SearXNG obeys a word that starts with one of these: `!!` redirects, `!` picks an engine, `:` a language. */
const COMMAND = /(?<=^|\s)[!:<]+/g;

/** Its scores are sums of ranks and say nothing of relevance, so no result is dropped for one. */
export function searxng({ url }: SearchSettings): Provider {
  const base = url.replace(/(\/search)?\/*$/, "");
  return {
    name: "SearXNG",
    request: (query) => ({
      url: `${base}/search?${new URLSearchParams({ q: query.replace(COMMAND, ""), format: "json" })}`,
    }),
    hits(body) {
      const { results, unresponsive_engines: failed } = answer.parse(body);
      if (results.length === 0 && failed.length > 0) {
        throw new Error(`its engines did not answer (${failed.map((engine) => engine.join(": ")).join(", ")})`);
      }
      return results.map((hit) => ({ url: hit.url ?? "", title: hit.title ?? "", snippet: hit.content ?? "" }));
    },
    remedy(status) {
      if (status === 403) return "Add json to search.formats in the instance's settings.yml.";
      return status === 429 ? "Turn off the instance's limiter, or add this machine to its pass list." : undefined;
    },
  };
}
