/** How an agent shows that it holds a port. Any account can take a free one, and answer `/health` as an agent would. */

import { sign, verify } from "node:crypto";

export interface Challenge {
  nonce: string;
  /** The server's end of the connection. Without it, an impostor could pass the challenge on to the real agent. */
  address: string | undefined;
  port: number | undefined;
}

/** Its spaces keep it from being a JWS, which the same key signs. */
function statement({ nonce, address = "", port }: Challenge): Buffer {
  return Buffer.from(`a2a-team listens at ${address.replace(/^::ffff:/, "")} ${port} ${nonce}`);
}

export function proveAddress(challenge: Challenge, privateKey: string): string {
  return sign(null, statement(challenge), privateKey).toString("base64url");
}

export function isAddressProof(proof: string, challenge: Challenge, publicKey: string): boolean {
  return verify(null, statement(challenge), publicKey, Buffer.from(proof, "base64url"));
}
