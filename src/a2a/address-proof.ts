/** How a process shows that it holds a port. Any account can take a free one, and answer `/health` as an agent would. */

import { type KeyLike, sign, verify } from "node:crypto";
import type { Socket } from "node:net";

export const PROOF_PATH = "/operator/proof";

function endOf(address = "", port?: number): string {
  return `${address.replace(/^::ffff:/, "")} ${port}`;
}

/**
 * It names the connection, or an impostor could pass the nonce on to the real process. Off loopback, a router may have
 * rewritten the client's end. Its spaces keep it from being a JWS, which the same key signs.
 */
function statement(nonce: string, server: string, client: string): Buffer {
  const from = /^(127\.|::1 )/.test(server) ? client : "afar";
  return Buffer.from(`a2a-team listens at ${server} from ${from} ${nonce}`);
}

/** `socket` is the server's. */
export function proveAddress(nonce: string, socket: Socket | undefined, privateKey: KeyLike): string {
  const server = endOf(socket?.localAddress, socket?.localPort);
  const client = endOf(socket?.remoteAddress, socket?.remotePort);
  return sign(null, statement(nonce, server, client), privateKey).toString("base64url");
}

/** `socket` is the client's, and must still be open. Gives the test for the server's answer. */
export function addressProofTest(
  nonce: string,
  socket: Socket,
  publicKeys: readonly string[],
): (proof: string) => boolean {
  const server = endOf(socket.remoteAddress, socket.remotePort);
  const expected = statement(nonce, server, endOf(socket.localAddress, socket.localPort));
  return (proof) => publicKeys.some((key) => verify(null, expected, key, Buffer.from(proof, "base64url")));
}
