/** The short-lived token with which one agent proves itself to one other, on behalf of one person. */

import { createPrivateKey, createPublicKey } from "node:crypto";
import type { Caller } from "../core/owner.ts";

const TYPE = "a2a-team+jwt";
const LIFETIME_S = 120;
const CLOCK_TOLERANCE_S = 30;
const MAX_CACHED = 10_000;

/** Signing and verifying cost more than the rest of a request, so each is done once for a token. */
class Expiring<Value> {
  readonly #entries = new Map<string, { value: Value; until: number }>();

  get(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.until > Date.now() ? entry.value : undefined;
  }

  set(key: string, value: Value, until: number): Value {
    if (this.#entries.size >= MAX_CACHED) this.#entries.clear();
    this.#entries.set(key, { value, until });
    return value;
  }
}

export function audienceOf(team: string, agent: string): string {
  return `${team}/${agent}`;
}

export function tokenSigner(issuer: string, privateKey: string, audience: string): (person: string) => Promise<string> {
  const tokens = new Expiring<string>();
  return async (person) => {
    const cached = tokens.get(person);
    if (cached) return cached;
    const { SignJWT } = await import("jose/jwt/sign");
    const token = await new SignJWT({ iss: issuer, sub: person, aud: audience })
      .setProtectedHeader({ alg: "EdDSA", typ: TYPE, kid: issuer })
      .setIssuedAt()
      .setExpirationTime(`${LIFETIME_S}s`)
      .sign(createPrivateKey(privateKey));
    return tokens.set(person, token, Date.now() + LIFETIME_S * 500);
  };
}

/** Gives undefined for anything but a current token that one of these agents made for this audience. */
export function tokenVerifier(
  publicKeys: Record<string, string>,
  audience: string,
): (token: string) => Promise<Caller | undefined> {
  const keys = new Map(Object.entries(publicKeys));
  const verified = new Expiring<Caller>();
  return async (token) => {
    const cached = verified.get(token);
    if (cached) return cached;
    const { jwtVerify } = await import("jose/jwt/verify");
    try {
      const { payload, protectedHeader } = await jwtVerify(
        token,
        ({ kid = "" }) => createPublicKey(keys.get(kid) ?? ""),
        {
          algorithms: ["EdDSA"],
          typ: TYPE,
          audience,
          maxTokenAge: LIFETIME_S,
          clockTolerance: CLOCK_TOLERANCE_S,
        },
      );
      const { iss, sub, exp = 0 } = payload;
      if (!iss || iss !== protectedHeader.kid || sub === undefined) return undefined;
      return verified.set(token, { kind: "agent", name: iss, person: sub }, exp * 1000);
    } catch {
      return undefined;
    }
  };
}
