/** The authorization code flow with PKCE. The page keeps what an attempt needs, so any replica can finish it. */

import * as oauth from "oauth4webapi";
import type { OidcSettings } from "../config/access-settings.ts";
import { messageOf, TeamError } from "../core/errors.ts";
import { discover, requestOptionsFor } from "./discovery.ts";

export interface Attempt {
  /** The page's own address, to which the provider sends the person back. */
  home: string;
  state: string;
  nonce: string;
  verifier: string;
}

export interface Tokens {
  token: string;
  lastsS: number | undefined;
  refreshToken: string | undefined;
  /** As the provider calls the person. It is only shown. */
  name: string | undefined;
  /** Where the provider ends its own session. */
  signOutUrl: string | undefined;
}

export type Provider = OidcSettings & { sign_in: NonNullable<OidcSettings["sign_in"]> };

function withQuery(address: string, query: Record<string, string>): string {
  const url = new URL(address);
  if (!/^https?:$/.test(url.protocol)) throw new Error(`${url.protocol} is no web address`);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return url.href;
}

export function signInFailure(issuer: string, cause: unknown): TeamError {
  const refused = cause instanceof oauth.AuthorizationResponseError || cause instanceof oauth.ResponseBodyError;
  const reason = refused ? (cause.error_description ?? cause.error) : messageOf(cause);
  return new TeamError("sign_in_failed", `The sign-in at ${issuer} failed: ${reason.slice(0, 300)}.`, {
    hint: "Try again. If it lasts, whoever runs the team has to check the client's `oidc` and its entry at the provider.",
    cause,
  });
}

/** With `afresh`, the provider asks who this is even if it remembers someone. */
export async function begin(provider: Provider, home: string, afresh: boolean): Promise<Attempt & { url: string }> {
  const { issuer, audience, scope, sign_in } = provider;
  const { authorization_endpoint = "" } = await discover(issuer);
  const [state, nonce] = [oauth.generateRandomState(), oauth.generateRandomNonce()];
  const verifier = oauth.generateRandomCodeVerifier();
  const url = withQuery(authorization_endpoint, {
    scope: `openid profile ${scope ?? ""}`.trim(),
    audience,
    ...sign_in.params,
    ...(afresh && { prompt: "login" }),
    response_type: "code",
    client_id: sign_in.client_id,
    redirect_uri: home,
    state,
    nonce,
    code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
    code_challenge_method: "S256",
  });
  return { url, home, state, nonce, verifier };
}

async function tokenEndpointOf({ issuer, sign_in: { client_id, client_secret, params } }: Provider) {
  const server = await discover(issuer);
  const takesPost = server.token_endpoint_auth_methods_supported?.includes("client_secret_post");
  const withSecret = takesPost ? oauth.ClientSecretPost : oauth.ClientSecretBasic;
  const additionalParameters: Record<string, string> = params.resource ? { resource: params.resource } : {};
  const options = { ...(await requestOptionsFor(issuer)), additionalParameters };
  return { server, client: { client_id }, proof: client_secret ? withSecret(client_secret) : oauth.None(), options };
}

function tokensOf(answer: oauth.TokenEndpointResponse): Omit<Tokens, "signOutUrl"> {
  const { name, preferred_username, email } = oauth.getValidatedIdTokenClaims(answer) ?? ({} as oauth.JsonObject);
  const shown = [name, preferred_username, email].find((claim) => typeof claim === "string");
  return { token: answer.access_token, lastsS: answer.expires_in, refreshToken: answer.refresh_token, name: shown };
}

/** `query` is what the provider has added to the page's address. */
export async function finish(provider: Provider, attempt: Attempt, query: string): Promise<Tokens> {
  const { home, state, nonce, verifier } = attempt;
  const { server, client, proof, options } = await tokenEndpointOf(provider);
  const code = oauth.validateAuthResponse(server, client, new URLSearchParams(query), state);
  const response = await oauth.authorizationCodeGrantRequest(server, client, proof, code, home, verifier, options);
  const answer = await oauth.processAuthorizationCodeResponse(server, client, response, { expectedNonce: nonce });
  const leaving = { ...client, id_token_hint: answer.id_token ?? "", post_logout_redirect_uri: home };
  const signOutUrl = server.end_session_endpoint && withQuery(server.end_session_endpoint, leaving);
  return { ...tokensOf(answer), signOutUrl };
}

export async function renew(provider: Provider, refreshToken: string): Promise<Omit<Tokens, "signOutUrl">> {
  const { server, client, proof, options } = await tokenEndpointOf(provider);
  const response = await oauth.refreshTokenGrantRequest(server, client, proof, refreshToken, options);
  return tokensOf(await oauth.processRefreshTokenResponse(server, client, response));
}
