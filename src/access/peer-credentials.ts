import type { ConnectionSettings } from "../a2a/client/connection.ts";
import type { PeerSlice, Slice } from "../config/slice.ts";
import { audienceOf, tokenSigner } from "./agent-token.ts";
import type { AccessGrant } from "./grant.ts";

export type PeerCredentials = Pick<ConnectionSettings, "headers" | "tls" | "verifyCard">;

export function bearer(token: string | undefined): Record<string, string> {
  return token === undefined ? {} : { authorization: `Bearer ${token}` };
}

/** How an agent proves itself to one peer. A foreign agent never gets a token signed with the agent's key. */
export function peerCredentials(slice: Slice, grant: AccessGrant, { edge, foreign }: PeerSlice): PeerCredentials {
  if (foreign) return { headers: async () => bearer(foreign.auth?.token) };
  const sign = tokenSigner(slice.name, grant.privateKey, audienceOf(slice.team, edge.agent));
  return { headers: async (person) => bearer(await sign(person)) };
}
