/** Access tokens from an OAuth 2 or OpenID Connect issuer, checked against its published keys. */

import type { JWTPayload, JWTVerifyGetKey } from "jose";
import type { OidcSettings } from "../config/access-settings.ts";
import { hasCode, messageOf, TeamError } from "../core/errors.ts";

const TIMEOUT_MS = 5000;
const CLOCK_TOLERANCE_S = 30;
/** How soon a token under an unknown key may make us read the issuer's keys again. */
const COOLDOWN_MS = 5000;

/** Issuers differ in whether their name ends in a slash, and their own documents often disagree with their tokens. */
function withoutLastSlash(issuer: string): string {
  return issuer.replace(/\/$/, "");
}

export function discoveryUrl(issuer: string): string {
  return `${withoutLastSlash(issuer)}/.well-known/openid-configuration`;
}

/** A token that a program got for itself has `roles` where a person's has scopes. Each is a list, or words in a text. */
function grantedBy({ scope, scp, roles }: JWTPayload): unknown[] {
  return [scope, scp, roles].flatMap((claim) => (typeof claim === "string" ? claim.split(/[ ,]/) : claim));
}

export interface TokenCheck {
  /** Of a good token. */
  subject?: unknown;
  /** Why any other is refused. */
  reason?: string;
  /** The token may be good, but the issuer's keys cannot be read. */
  outage?: TeamError;
}

async function publishedKeys({ issuer, jwks }: OidcSettings): Promise<JWTVerifyGetKey> {
  const { createRemoteJWKSet } = await import("jose/jwks/remote");
  const discovered = async (): Promise<string> => {
    const response = await fetch(discoveryUrl(issuer), { signal: AbortSignal.timeout(TIMEOUT_MS) });
    return ((await response.json()) as { jwks_uri: string }).jwks_uri;
  };
  const options = { timeoutDuration: TIMEOUT_MS, cooldownDuration: COOLDOWN_MS };
  return createRemoteJWKSet(new URL(jwks ?? (await discovered())), options);
}

export function oidcVerifier(settings: OidcSettings): (token: string) => Promise<TokenCheck> {
  const { issuer, audience, scope } = settings;
  let keys: JWTVerifyGetKey | undefined;
  const keyFor: JWTVerifyGetKey = async (header, token) => {
    try {
      keys ??= await publishedKeys(settings);
      return await keys(header, token);
    } catch (cause) {
      if (hasCode(cause, "ERR_JWKS_NO_MATCHING_KEY", "ERR_JWKS_MULTIPLE_MATCHING_KEYS", "ERR_JOSE_NOT_SUPPORTED")) {
        throw cause;
      }
      const hint = "Try again shortly. If it lasts, check the client's `issuer` and `jwks`.";
      throw new TeamError("unavailable", `The keys of ${issuer} cannot be read.`, { hint, transient: true, cause });
    }
  };
  return async (token) => {
    const [{ jwtVerify }, { decodeJwt }] = await Promise.all([import("jose/jwt/verify"), import("jose/jwt/decode")]);
    try {
      const { iss } = decodeJwt(token);
      // One issuer that is down must not keep out the tokens of another.
      if (typeof iss !== "string" || withoutLastSlash(iss) !== withoutLastSlash(issuer)) {
        return { reason: `its issuer is ${String(iss).slice(0, 200)}, not ${issuer}` };
      }
      const options = { audience, requiredClaims: ["exp", "sub"], clockTolerance: CLOCK_TOLERANCE_S };
      const { payload } = await jwtVerify(token, keyFor, options);
      const lacking = scope?.split(" ").find((wanted) => wanted && !grantedBy(payload).includes(wanted));
      return lacking ? { reason: `none of its scope, scp and roles has ${lacking}` } : { subject: payload.sub };
    } catch (error) {
      if (!(error instanceof TeamError)) return { reason: messageOf(error).slice(0, 200) };
      return { reason: `the keys of ${issuer} cannot be read: ${messageOf(error.cause)}`, outage: error };
    }
  };
}
