/** Access tokens from an OAuth 2 or OpenID Connect issuer, checked against its published keys. */

import type { JWTVerifyGetKey } from "jose";
import type { OidcSettings } from "../config/access-settings.ts";
import { hasCode, TeamError } from "../core/errors.ts";

const TIMEOUT_MS = 5000;
const CLOCK_TOLERANCE_S = 30;
/** How soon a token under an unknown key may make us read the issuer's keys again. */
const COOLDOWN_MS = 5000;

export function discoveryUrl(issuer: string): string {
  return `${issuer.replace(/\/+$/, "")}/.well-known/openid-configuration`;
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

/** Gives a good token's subject, and undefined for any other. It throws while the issuer's keys cannot be read. */
export function oidcVerifier(settings: OidcSettings): (token: string) => Promise<string | undefined> {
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
      // One issuer that is down must not keep out the tokens of another.
      if (decodeJwt(token).iss !== issuer) return undefined;
      const options = { issuer, audience, requiredClaims: ["exp", "sub"], clockTolerance: CLOCK_TOLERANCE_S };
      const { payload } = await jwtVerify(token, keyFor, options);
      const granted = String(payload.scope ?? payload.scp ?? "").split(/[ ,]/);
      return !scope || scope.split(" ").every((wanted) => granted.includes(wanted)) ? payload.sub : undefined;
    } catch (error) {
      if (error instanceof TeamError) throw error;
      return undefined;
    }
  };
}
