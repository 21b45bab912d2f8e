/** The OAuth 2 client credentials grant, toward a `url:` agent's authorization server. */

import type { ForeignAuth } from "../config/access-settings.ts";
import { messageOf, TeamError } from "../core/errors.ts";

type OAuthSettings = NonNullable<ForeignAuth["oauth"]>;
type TokenResponse = { access_token?: string; expires_in?: number; error?: string };

const TIMEOUT_MS = 10_000;
const ASSUMED_LIFETIME_S = 300;

async function requestToken(peer: string, settings: OAuthSettings): Promise<{ token: string; renewAt: number }> {
  const { token_url, client_id, client_secret, scope, audience } = settings;
  const failure = (cause: string, transient: boolean): TeamError =>
    new TeamError("peer_auth_failed", `No access token could be had for ${peer}: ${cause}.`, {
      hint: `Check agents.${peer}.auth.oauth.`,
      transient,
    });
  const response = await fetch(token_url, {
    method: "POST",
    headers: { authorization: `Basic ${btoa([client_id, client_secret].map(encodeURIComponent).join(":"))}` },
    body: new URLSearchParams({
      grant_type: "client_credentials",
      ...(scope && { scope }),
      ...(audience && { audience }),
    }),
    redirect: "error",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: unknown) => Promise.reject(failure(messageOf(error), true)));
  const body = (await response.json().catch(() => null)) as TokenResponse | null;
  if (!response.ok || !body?.access_token) {
    const { status } = response;
    throw failure(`its server answered ${body?.error ?? `HTTP ${status}`}`, status === 429 || status >= 500);
  }
  return { token: body.access_token, renewAt: Date.now() + (body.expires_in ?? ASSUMED_LIFETIME_S) * 500 };
}

/** Keeps a token for half of its life. Requests that come together share one. */
export function oauthTokens(peer: string, settings: OAuthSettings): () => Promise<string> {
  let held: { token: string; renewAt: number } | undefined;
  let renewing: ReturnType<typeof requestToken> | undefined;
  return async () => {
    if (held && held.renewAt > Date.now()) return held.token;
    renewing ??= requestToken(peer, settings).finally(() => {
      renewing = undefined;
    });
    held = await renewing;
    return held.token;
  };
}
