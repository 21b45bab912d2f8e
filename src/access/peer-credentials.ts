import type { ConnectionSettings } from "../a2a/client/connection.ts";
import type { AgentSettings } from "../config/schema.ts";
import type { PeerSlice, Slice } from "../config/slice.ts";
import { audienceOf, tokenSigner } from "./agent-token.ts";
import type { AccessGrant } from "./grant.ts";
import { oauthTokens } from "./oauth-token.ts";
import { clientTls, readKeyFile } from "./tls.ts";

type PeerCredentials = Pick<ConnectionSettings, "headers" | "tls" | "portKeys" | "verifyCard">;

export function bearer(token: string | undefined): Record<string, string> {
  return token === undefined ? {} : { authorization: `Bearer ${token}` };
}

function foreignCredentials(dir: string, name: string, { auth, signed_by }: AgentSettings): PeerCredentials {
  const token = auth?.oauth ? oauthTokens(name, auth.oauth) : async () => auth?.token;
  const apiKey = auth?.api_key ? { [auth.header.toLowerCase()]: auth.api_key } : {};
  const cardKey = signed_by && readKeyFile(dir, signed_by);
  return {
    headers: async () => ({ ...bearer(await token()), ...apiKey }),
    tls: auth && clientTls(dir, auth),
    verifyCard: cardKey
      ? async (card) => (await import("../a2a/card-signature.ts")).verifyCard(name, card, cardKey)
      : undefined,
  };
}

/** How an agent and one peer know each other. A foreign agent never gets a token signed with the agent's key. */
export function peerCredentials(slice: Slice, grant: AccessGrant, peer: PeerSlice): PeerCredentials {
  const { edge, foreign, ca, provesPort } = peer;
  if (foreign) return foreignCredentials(slice.dir, edge.agent, foreign);
  const sign = tokenSigner(slice.name, grant.privateKey, audienceOf(slice.team, edge.agent));
  return {
    headers: async (person, groups) => bearer(await sign(person, groups)),
    tls: clientTls(slice.dir, { ca }),
    portKeys: provesPort ? [grant.callees[edge.agent] ?? []].flat() : undefined,
  };
}
