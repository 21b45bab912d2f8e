/** The signatures of Standard Webhooks (standardwebhooks.com) and of GitHub's webhooks. Both are HMAC-SHA256. */

import { createHmac, timingSafeEqual } from "node:crypto";
import { sha256 } from "../core/ids.ts";

/** How far a signed timestamp may be from this machine's time, either way. */
export const TOLERANCE_MS = 300_000;

export interface Delivery {
  header(name: string): string | undefined;
  /** The bytes as they were sent. */
  body: Uint8Array;
}

/** An `id` is the same for each repeat of a delivery, and rests only on what is signed. A `refusal` quotes no secret. */
export type Verified = { id: string } | { refusal: string };

/** Takes as long wherever the two differ. */
export function isSameSecret(given: string, expected: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

function standardSignature(secret: string, id: string, timestamp: string, body: string | Uint8Array): string {
  const key = Buffer.from(secret.replace(/^whsec_/, ""), "base64");
  // Node reads a header's bytes as Latin-1, so this gives them back.
  return `v1,${createHmac("sha256", key).update(`${id}.${timestamp}.`, "latin1").update(body).digest("base64")}`;
}

/** The headers that sign one attempt to post `body`. Every attempt at one message has the same `id`. */
export function signStandard(secret: string, id: string, body: string, nowMs = Date.now()): Record<string, string> {
  const timestamp = String(Math.floor(nowMs / 1000));
  return {
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": standardSignature(secret, id, timestamp, body),
  };
}

export function verifyStandard(secret: string, { header, body }: Delivery, nowMs = Date.now()): Verified {
  const [id, timestamp, signatures] = ["id", "timestamp", "signature"].map((name) => header(`webhook-${name}`));
  if (!id || !timestamp || !signatures) {
    return { refusal: "It lacks one of the headers webhook-id, webhook-timestamp and webhook-signature." };
  }
  if (!/^\d+$/.test(timestamp)) return { refusal: "Its webhook-timestamp is not a whole number of seconds." };
  const expected = standardSignature(secret, id, timestamp, body);
  // A sender that is changing its secret signs with the old one and the new.
  if (!signatures.split(" ").some((signature) => isSameSecret(signature, expected))) {
    return { refusal: "No v1 signature in its webhook-signature matches the secret." };
  }
  const ageMs = nowMs - Number(timestamp) * 1000;
  if (Math.abs(ageMs) <= TOLERANCE_MS) return { id };
  const side = ageMs > 0 ? "behind" : "ahead of";
  return { refusal: `Its webhook-timestamp is over ${TOLERANCE_MS / 60_000} minutes ${side} this machine's clock.` };
}

/** GitHub signs the body alone. Whoever has seen a delivery can send it under another id, so the body is its identity. */
export function verifyGithub(secret: string, { header, body }: Delivery): Verified {
  const signature = header("x-hub-signature-256");
  if (!signature)
    return { refusal: "It has no X-Hub-Signature-256, which GitHub sends once the webhook has a secret." };
  const expected = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
  if (!isSameSecret(signature, expected)) return { refusal: "Its X-Hub-Signature-256 does not match the secret." };
  return { id: sha256(body) };
}
