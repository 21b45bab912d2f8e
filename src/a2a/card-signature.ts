/** Agent Card signatures: detached JWS over the card's canonical JSON. */

import { createPrivateKey, createPublicKey, type KeyObject } from "node:crypto";
import { type AgentCard, canonicalizeAgentCard } from "@a2a-js/sdk";
import canonicalize from "canonicalize";
import { FlattenedSign, flattenedVerify } from "jose";
import { messageOf, TeamError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";

export async function signCard<Card extends object>(card: Card, kid: string, privateKey: string): Promise<Card> {
  const { protected: header, signature } = await new FlattenedSign(
    Buffer.from(canonicalizeAgentCard(card as AgentCard)),
  )
    .setProtectedHeader({ alg: "EdDSA", typ: "JOSE", kid })
    .sign(createPrivateKey(privateKey));
  return { ...card, signatures: [{ protected: header, signature }] };
}

function publicKeyFrom(peer: string, text: string): KeyObject {
  try {
    return createPublicKey(text.includes("-----BEGIN") ? text : { key: JSON.parse(text), format: "jwk" });
  } catch (error) {
    throw new TeamError("team_file_invalid", `agents.${peer}.signed_by is not a public key: ${messageOf(error)}.`, {
      hint: "Give a PEM file, or a JSON file that holds one JWK.",
    });
  }
}

/** Throws `card_untrusted` unless this key signed the card as it stands. */
export async function verifyCard(peer: string, card: unknown, keyText: string): Promise<void> {
  const key = publicKeyFrom(peer, keyText);
  const { signatures, ...unsigned } = isObject(card) ? card : {};
  const listed = Array.isArray(signatures) ? signatures.filter(isObject) : [];
  // A 1.0 signature covers only the 1.0 fields, so it proves nothing of a card whose address is not among them.
  const hasInterfaces = Array.isArray(unsigned.supportedInterfaces) && unsigned.supportedInterfaces.length > 0;
  const texts = [canonicalize(unsigned) ?? "", ...(hasInterfaces ? [canonicalizeAgentCard(card as AgentCard)] : [])];
  const checks = texts.flatMap((text) =>
    listed.map(({ protected: header, signature }) => {
      const payload = Buffer.from(text).toString("base64url");
      return flattenedVerify({ payload, protected: String(header), signature: String(signature) }, key);
    }),
  );
  await Promise.any(checks).catch(() => {
    const fault = listed.length > 0 ? "was changed, or signed with another key" : "is not signed";
    throw new TeamError("card_untrusted", `${peer}'s card ${fault}.`, {
      hint: `Ask its owner for the current public key, and put it in agents.${peer}.signed_by.`,
    });
  });
}
