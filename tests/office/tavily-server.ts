import { localServer } from "../support/local-server.ts";

export type Result = { url: string; title: string; content: string; score: number };

export const TAVILY_KEY = "tvly-test-0123456789";

export function tavilyError(status: number, error: string, headers: Record<string, string> = {}): Response {
  return Response.json({ detail: { error } }, { status, headers });
}

/** Tavily's `POST /search`, as its documentation describes it. */
export async function tavilyServer(find: (query: string) => Result[] | Response | Promise<Result[]>) {
  const queries: string[] = [];
  const url = await localServer(async (request) => {
    if (request.method !== "POST" || !request.url.endsWith("/search")) return tavilyError(404, "Not Found");
    if (request.headers.get("authorization") !== `Bearer ${TAVILY_KEY}`) {
      return tavilyError(401, "Unauthorized: missing or invalid API key.");
    }
    const { query, max_results = 5 } = (await request.json()) as { query: string; max_results?: number };
    queries.push(query);
    if (!query || query.length > 400) return tavilyError(400, "Query is missing or too long.");
    const found = await find(query);
    if (found instanceof Response) return found;
    return Response.json({ query, results: found.slice(0, max_results), response_time: 0.1, request_id: "1" });
  });
  return { queries, search: { provider: "tavily", key: TAVILY_KEY, url } };
}
