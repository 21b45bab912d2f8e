export type Hit = { url: string; title: string; snippet: string };

/** All that differs between search services. */
export interface Provider {
  name: string;
  request(query: string): { url: string; init?: RequestInit };
  /** Best first. Throws when the body is not a list of results. */
  hits(body: unknown, headers: Headers): Hit[];
  /** What to do about a refusal with this HTTP status. */
  remedy(status: number): string | undefined;
}
