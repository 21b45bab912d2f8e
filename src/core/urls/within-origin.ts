const MAX_REDIRECTS = 5;
/** The redirects that keep a request's method and body. */
const REPEATS = [307, 308];

/**
 * A `fetch` for requests that carry a key. Across origins `fetch` drops only `Authorization`, and sends any other header
 * on. This one follows a redirect within the origin, or up to its https, and gives any other as the answer.
 */
export function withinOrigin(send: typeof fetch): (url: string | URL, init?: RequestInit) => Promise<Response> {
  return async (first, init) => {
    let url = new URL(first);
    const origins = [url.origin, `https://${url.host}`];
    for (let redirects = 0; ; redirects += 1) {
      const response = await send(url, { ...init, redirect: "manual" });
      const next = REPEATS.includes(response.status) && URL.parse(response.headers.get("location") ?? "", url.href);
      if (!next || !origins.includes(next.origin) || redirects === MAX_REDIRECTS) return response;
      await response.body?.cancel();
      url = next;
    }
  };
}
