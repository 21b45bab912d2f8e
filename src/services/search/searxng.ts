import * as z from "zod";
import type { Provider } from "./provider.ts";
import type { SearchSettings } from "./settings.ts";

const answer = z.object({
  results: z.array(z.object({ url: z.string().nullish(), title: z.string().nullish(), content: z.string().nullish() })),
  unresponsive_engines: z.array(z.array(z.string())).default([]),
});

/** SearXNG obeys a word that starts with one of these: `!!` redirects, `!` picks an engine, `:` a language. */
const COMMAND = /(?<=^|\s)[!:<]+/g;

/**
 * The body names only the engines that failed, and one or two are suspended most of the time. `Server-Timing` has
 * an entry such as `total_0_wikipedia` for each engine that answered, even with nothing.
 */
function noEngineAnswered(headers: Headers): boolean {
  const timings = headers.get("server-timing");
  return timings !== null && !/\btotal_\d+_/.test(timings);
}

/** Its scores are sums of ranks and say nothing of relevance, so no result is dropped for one. */
export function searxng({ url }: SearchSettings): Provider {
  const base = url.replace(/(\/search)?\/*$/, "");
  return {
    name: "SearXNG",
    request: (query) => ({
      url: `${base}/search?${new URLSearchParams({ q: query.replace(COMMAND, ""), format: "json" })}`,
    }),
    hits(body, headers) {
      const { results, unresponsive_engines: failed } = answer.parse(body);
      if (results.length === 0 && failed.length > 0 && noEngineAnswered(headers)) {
        throw new Error(`none of its engines answered (${failed.map((engine) => engine.join(": ")).join(", ")})`);
      }
      return results.map((hit) => ({ url: hit.url ?? "", title: hit.title ?? "", snippet: hit.content ?? "" }));
    },
    remedy(status) {
      if (status === 403) return "Add json to search.formats in the instance's settings.yml.";
      return status === 429 ? "Turn off the instance's limiter, or add this machine to its pass list." : undefined;
    },
  };
}
