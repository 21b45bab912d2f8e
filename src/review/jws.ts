/**
 * Compact JWS with Ed25519. These are synchronous, unlike a JOSE library's: a wait on the thread pool
 * between a call's result and the agent would let a replayed race have another winner.
 */

import { sign, verify } from "node:crypto";
import type * as z from "zod";

function encode(value: unknown): string {
  return Buffer.from(JSON.stringify(value)).toString("base64url");
}

function decode(segment: string): unknown {
  return JSON.parse(Buffer.from(segment, "base64url").toString());
}

/** One kind of signed statement. Its type is signed too, so that no other kind can stand in for it. */
export interface Statement<Claims> {
  sign(claims: Claims, signer: string, privateKey: string): string;
  /** Undefined unless `jws` is such a statement, signed with a key that `keysOf` gives for its claims. */
  open(jws: unknown, keysOf: (claims: Claims) => readonly string[] | undefined): Claims | undefined;
}

export function statement<Claims>(type: string, schema: z.ZodType<Claims>): Statement<Claims> {
  return {
    sign(claims, signer, privateKey) {
      const signed = `${encode({ alg: "EdDSA", typ: type, kid: signer })}.${encode(claims)}`;
      return `${signed}.${sign(null, Buffer.from(signed), privateKey).toString("base64url")}`;
    },
    open(jws, keysOf) {
      const [, header = "", payload = "", text = ""] = /^([\w-]+)\.([\w-]+)\.([\w-]+)$/.exec(String(jws)) ?? [];
      try {
        const claims = schema.parse(decode(payload));
        const signature = Buffer.from(text, "base64url");
        const intact = (decode(header) as { typ?: string }).typ === type && signature.toString("base64url") === text;
        const signed = Buffer.from(`${header}.${payload}`);
        return intact && keysOf(claims)?.some((key) => verify(null, signed, key, signature)) ? claims : undefined;
      } catch {
        return undefined;
      }
    },
  };
}
