/** The short-lived token with which one agent proves itself to one other, on behalf of one person. */

import { createPrivateKey, createPublicKey } from "node:crypto";
import { messageOf } from "../core/errors.ts";
import type { Caller } from "../core/task/owner.ts";
import { type LogRefusal, unauthenticated } from "./refusal.ts";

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

export function tokenSigner(
  issuer: string,
  privateKey: string,
  audience: string,
): (person: string, groups?: readonly string[]) => Promise<string> {
  const tokens = new Expiring<string>();
  return async (person, groups) => {
    const key = JSON.stringify([person, groups]);
    const cached = tokens.get(key);
    if (cached) return cached;
    const { SignJWT } = await import("jose/jwt/sign");
    const token = await new SignJWT({ iss: issuer, sub: person, aud: audience, groups })
      .setProtectedHeader({ alg: "EdDSA", typ: TYPE, kid: issuer })
      .setIssuedAt()
      .setExpirationTime(`${LIFETIME_S}s`)
      .sign(createPrivateKey(privateKey));
    return tokens.set(key, token, Date.now() + LIFETIME_S * 500);
  };
}

/** Undefined for a token of any other kind. */
async function claimedSigner(token: string): Promise<string | undefined> {
  const { decodeProtectedHeader } = await import("jose/decode/protected_header");
  try {
    const { typ, kid } = decodeProtectedHeader(token);
    return typ === TYPE ? String(kid) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Gives undefined for what is not an agent's token. It throws for one that is, unless it is current and one of these
 * agents made it for this audience.
 */
export function tokenVerifier(
  publicKeys: Record<string, string>,
  audience: string,
  logRefusal: LogRefusal,
): (token: string) => Promise<Caller | undefined> {
  const keys = new Map(Object.entries(publicKeys));
  const verified = new Expiring<Caller>();
  return async (token) => {
    const cached = verified.get(token);
    if (cached) return cached;
    const name = await claimedSigner(token);
    if (name === undefined) return undefined;
    const { jwtVerify } = await import("jose/jwt/verify");
    try {
      const key = keys.get(name);
      if (!key) throw new Error("no such agent may call this one");
      const { payload } = await jwtVerify<Pick<Caller, "groups">>(token, createPublicKey(key), {
        algorithms: ["EdDSA"],
        issuer: name,
        audience,
        requiredClaims: ["sub"],
        maxTokenAge: LIFETIME_S,
        clockTolerance: CLOCK_TOLERANCE_S,
      });
      const { sub = "", exp = 0, groups } = payload;
      return verified.set(token, { kind: "agent", name, person: sub, groups }, exp * 1000);
    } catch (error) {
      logRefusal(`As a token of the agent ${name.slice(0, 100)}: ${messageOf(error).slice(0, 200)}.`);
      throw unauthenticated();
    }
  };
}
