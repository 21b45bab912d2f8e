/** Access tokens from an OAuth 2 or OpenID Connect issuer, checked against its published keys. */

import type { JWTPayload, JWTVerifyGetKey } from "jose";
import type { OidcSettings } from "../config/access-settings.ts";
import { hasCode, messageOf, TeamError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import { discover, withoutLastSlash } from "./discovery.ts";

const TIMEOUT_MS = 5000;
const CLOCK_TOLERANCE_S = 30;
/** How soon a token under an unknown key may make us read the issuer's keys again. */
const COOLDOWN_MS = 5000;

/** A token that a program got for itself has `roles` where a person's has scopes. Each is a list, or words in a text. */
function grantedBy({ scope, scp, roles }: JWTPayload): unknown[] {
  return [scope, scp, roles].flatMap((claim) => (typeof claim === "string" ? claim.split(/[ ,]/) : claim));
}

/** A claim's own name may hold dots, as an address does, so at each level the whole name is tried first. */
function claimAt(claims: unknown, path: string): unknown {
  if (!isObject(claims)) return undefined;
  if (Object.hasOwn(claims, path)) return claims[path];
  return Object.keys(claims)
    .filter((name) => path.startsWith(`${name}.`))
    .map((name) => claimAt(claims[name], path.slice(name.length + 1)))
    .find((found) => found !== undefined);
}

/** A text is one group, since a group's name may hold spaces and commas. Some issuers number their groups. */
function groupsIn(claim: unknown): string[] {
  return [claim]
    .flat()
    .flatMap((group) => (typeof group === "string" || typeof group === "number" ? String(group) : []));
}

export interface TokenCheck {
  /** Of a good token. */
  subject?: unknown;
  groups?: string[];
  /** Why any other is refused. */
  reason?: string;
  /** The token may be good, but the issuer's keys cannot be read. */
  outage?: TeamError;
}

async function publishedKeys({ issuer, jwks }: OidcSettings): Promise<JWTVerifyGetKey> {
  const { createRemoteJWKSet } = await import("jose/jwks/remote");
  const options = { timeoutDuration: TIMEOUT_MS, cooldownDuration: COOLDOWN_MS };
  return createRemoteJWKSet(new URL(jwks ?? (await discover(issuer)).jwks_uri ?? ""), options);
}

export function oidcVerifier(settings: OidcSettings): (token: string) => Promise<TokenCheck> {
  const { issuer, audience, scope, groups_claim } = settings;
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
      if (lacking) return { reason: `none of its scope, scp and roles has ${lacking}` };
      return { subject: payload.sub, groups: groups_claim ? groupsIn(claimAt(payload, groups_claim)) : [] };
    } catch (error) {
      if (!(error instanceof TeamError)) return { reason: messageOf(error).slice(0, 200) };
      return { reason: `the keys of ${issuer} cannot be read: ${messageOf(error.cause)}`, outage: error };
    }
  };
}
