import type { AuthorizationServer, HttpRequestOptions } from "oauth4webapi";

const TIMEOUT_MS = 5000;

/** Issuers differ in whether their name ends in a slash, and their own documents often disagree with their tokens. */
export function withoutLastSlash(issuer: string): string {
  return issuer.replace(/\/$/, "");
}

export function discoveryUrl(issuer: string): string {
  return `${withoutLastSlash(issuer)}/.well-known/openid-configuration`;
}

/** Plain HTTP is used only with an issuer that the team file itself names so. */
export async function requestOptionsFor(issuer: string): Promise<Pick<HttpRequestOptions<"GET">, "signal">> {
  const { allowInsecureRequests } = await import("oauth4webapi");
  return { signal: () => AbortSignal.timeout(TIMEOUT_MS), ...{ [allowInsecureRequests]: issuer.startsWith("http:") } };
}

export async function discover(issuer: string): Promise<AuthorizationServer> {
  const { customFetch, discoveryRequest, processDiscoveryResponse } = await import("oauth4webapi");
  const response = await discoveryRequest(new URL(issuer), {
    ...(await requestOptionsFor(issuer)),
    [customFetch]: (url: string, request: RequestInit) => fetch(url, { ...request, redirect: "follow" }),
  });
  const bare = withoutLastSlash(issuer);
  const named = (name: string): Promise<AuthorizationServer> =>
    processDiscoveryResponse(new URL(name), response.clone());
  return named(bare).catch(() => named(`${bare}/`));
}
