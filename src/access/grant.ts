import type { TeamFile } from "../config/team-file.ts";
import { callersOf } from "../config/topology.ts";
import { sha256 } from "../core/ids.ts";
import { OPERATOR, privateKeyOf, publicKeyOf } from "./keys.ts";

export interface ClientGrant {
  name: string;
  /** Enough to recognise the client's token, and not to use it. */
  tokenDigest: string;
  admin: boolean;
}

/** The part of an agent's slice that says who it is and who gets in. */
export interface AccessGrant {
  privateKey: string;
  /** The public keys of the agents that may call it. */
  callers: Record<string, string>;
  operatorKey: string;
  /** Absent when only this machine may call. */
  clients: ClientGrant[] | undefined;
}

export function clientGrants({ settings }: TeamFile): ClientGrant[] | undefined {
  const clients = settings.clients && Object.entries(settings.clients);
  return clients?.map(([name, { token, admin }]) => ({ name, tokenDigest: sha256(token), admin }));
}

export function accessGrant(team: TeamFile, name: string): AccessGrant {
  const { stateDir, agents } = team;
  return {
    privateKey: privateKeyOf(stateDir, name),
    callers: Object.fromEntries(callersOf(agents, name).map((caller) => [caller, publicKeyOf(stateDir, caller)])),
    operatorKey: publicKeyOf(stateDir, OPERATOR),
    clients: clientGrants(team),
  };
}
