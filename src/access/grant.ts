import { type Anonymous, anonymousOf, type ClientSettings } from "../config/access-settings.ts";
import type { TeamFile } from "../config/team-file.ts";
import { callersOf, edgesOf, isServed } from "../config/topology.ts";
import { sha256 } from "../core/ids.ts";
import { OPERATOR, privateKeyOf, publicKeyOf } from "./keys.ts";
import { localToken } from "./local-token.ts";

export interface ClientGrant extends Omit<ClientSettings, "token"> {
  name: string;
  /** Enough to recognise the client's tokens, and not to use them. */
  tokenDigests: string[];
}

/** Who may call the agents that are exposed. */
export interface Admission {
  named: ClientGrant[];
  /** Who needs no credentials. */
  anonymous: Anonymous;
  /** Of the tokens that stand for the account that started the team. */
  localDigests: string[];
}

/** The part of an agent's slice that says who it is and who gets in. */
export interface AccessGrant {
  privateKey: string;
  /** The public keys of the agents that may call it. */
  callers: Record<string, string>;
  /** The public keys of the team's own agents that it calls. */
  callees: Record<string, string>;
  operatorKey: string;
  clients: Admission;
}

export function clientGrants(team: TeamFile): Admission {
  const named = Object.entries(team.settings.clients ?? {}).map(([name, { token, ...client }]) => ({
    ...client,
    name,
    tokenDigests: token?.map((one) => sha256(one)) ?? [],
    // Signing people in is the console's work, and its secret reaches no agent.
    oidc: client.oidc && { ...client.oidc, sign_in: undefined },
  }));
  const anonymous = anonymousOf(team.settings);
  const token = anonymous === "local" ? localToken(team) : undefined;
  return { named, anonymous, localDigests: token ? [sha256(token)] : [] };
}

export function accessGrant(team: TeamFile, name: string): AccessGrant {
  const keysOf = (names: string[]): Record<string, string> =>
    Object.fromEntries(names.map((member) => [member, publicKeyOf(team, member)]));
  const own = team.agents.get(name);
  const callees = (own ? edgesOf(own) : []).flatMap(({ agent }) => {
    const callee = team.agents.get(agent);
    return callee?.elsewhere || (callee && isServed(callee)) ? [agent] : [];
  });
  return {
    privateKey: privateKeyOf(team, name),
    callers: keysOf(callersOf(team.agents, name)),
    callees: keysOf(callees),
    operatorKey: publicKeyOf(team, OPERATOR),
    clients: clientGrants(team),
  };
}
