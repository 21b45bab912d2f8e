/** How a command gets to an agent, and which token goes there. */

import type { Connection } from "../a2a/client/connection.ts";
import { anonymousOf } from "../config/access-settings.ts";
import type { TeamFile } from "../config/team-file.ts";
import { isServed } from "../config/topology.ts";
import { clientNameOf, triggersOf } from "../config/triggers.ts";
import { TeamError } from "../core/errors.ts";
import { ignore } from "../core/waiting.ts";
import { clientConnection, clientToken } from "../team/client/client.ts";
import { isUp, trustAt } from "../team/client/operator.ts";
import { loadTeam, requireAgent } from "../team/load.ts";
import { addressOf, directAddressOf } from "../team/slices.ts";
import { type RunningTeam, startPrivateTeam } from "../team/start-team.ts";
import { driftOf, driftText } from "./drift.ts";
import type { TeamOption } from "./program.ts";
import { warn } from "./terminal.ts";

export interface Credentials {
  as?: string | undefined;
  token?: string | undefined;
}

export interface Reach {
  connection: Connection;
  /** Stops the team if it was started for this command. */
  close(): Promise<void>;
}

const announced = new Set<string>();

/** Says why the command waits, once for each cause. */
function onRetry({ message }: TeamError): void {
  if (!announced.has(message)) warn(`${message} Trying again.`);
  announced.add(message);
}

/** One host may serve several teams, each under a path of its own. */
function isUnder(address: string, base: string): boolean {
  const folder = ({ origin, pathname }: URL): string => origin + pathname.replace(/\/*$/, "/");
  return folder(new URL(address)).startsWith(folder(new URL(base)));
}

/** `A2A_TEAM_TOKEN` is for the address in `A2A_TEAM_URL`, and without that for the team file's own agents. */
function environmentToken(address: string, isTeamsOwn: boolean): string | undefined {
  const { A2A_TEAM_TOKEN: token, A2A_TEAM_URL: home } = process.env;
  if (!token) return undefined;
  if (home && !/^https?:$/.test(URL.parse(home)?.protocol ?? "")) {
    throw new TeamError("usage", "A2A_TEAM_URL is not an address.", {
      hint: "Give that of the team which A2A_TEAM_TOKEN is for, such as https://agents.example.com.",
    });
  }
  return (home ? isUnder(address, home) : isTeamsOwn) ? token : undefined;
}

/** The token that the person brought, as against one that the team file or the state folder holds. */
function givenToken(team: TeamFile, name: string, { token, as }: Credentials): string | undefined {
  const { clients } = team.settings;
  if (token !== undefined || !clients) return token;
  const needsOwnToken = as === undefined || clients[clientNameOf(as)]?.oidc;
  return needsOwnToken ? environmentToken(addressOf(requireAgent(team, name)), true) : undefined;
}

function isLocal({ settings }: TeamFile, as = "local"): boolean {
  return as === "local" && anonymousOf(settings) === "local";
}

export function requireCallable(team: TeamFile, name: string, credentials: Credentials): void {
  const ownsRuns = triggersOf(team, name).some(({ person }) => person === credentials.as);
  if (!requireAgent(team, name).expose && !ownsRuns) {
    throw new TeamError("usage", `Clients may not call ${name}.`, {
      hint: `Ask ${team.entry}, or set agents.${name}.expose to true.`,
    });
  }
}

export async function reach(team: TeamFile, name: string, credentials: Credentials): Promise<Reach> {
  requireCallable(team, name, credentials);
  const { url, token, running } = await locate(team, name, credentials);
  return {
    connection: clientConnection(name, url, true, token, { ...trustAt(team, name, url), onRetry }),
    close: async () => running?.stop(),
  };
}

/** Where the agent is if it is up. The token is read when it is needed, since a first start makes the local one. */
export function routeTo(
  team: TeamFile,
  name: string,
  credentials: Credentials,
): { address: string; token(): string | undefined } {
  const agent = requireAgent(team, name);
  const given = givenToken(team, name, credentials);
  const token = (): string | undefined => given ?? clientToken(team, credentials.as);
  // A client that has no token fails here, before anything starts.
  token();
  // The local token is for this machine, and does not go by way of a proxy.
  const address = given === undefined && isLocal(team, credentials.as) ? directAddressOf(agent) : addressOf(agent);
  return { address, token };
}

/** The running agent, or else one of a private team that shares the stores and resumes nothing by itself. */
export async function locate(
  team: TeamFile,
  name: string,
  credentials: Credentials,
): Promise<{ url: string; token: string | undefined; running: RunningTeam | undefined }> {
  const { address, token } = routeTo(team, name, credentials);
  if (await isUp(team, name, address)) return { url: address, token: token(), running: undefined };
  // A private team would do the work with code and settings that the running one has not taken up.
  const drift = await driftOf(team.path);
  if (drift) throw new TeamError("unavailable", `${name} does not answer at ${address}.`, { hint: driftText(drift) });
  const running = await startPrivateTeam(team);
  return { url: running.addresses.get(name) ?? address, token: token(), running };
}

/** The agent of the team file that runs at this address, if there is a file and such an agent. */
async function ownAgentAt(
  url: URL,
  file: string,
): Promise<{ team: TeamFile; name: string; address: string } | undefined> {
  const team = await loadTeam(file, { needs: () => false }).catch(ignore);
  if (!team) return undefined;
  const spellings = [url.href, url.href.replace(/^http:\/\/localhost:/, "http://127.0.0.1:")];
  for (const [name, agent] of team.agents) {
    const addresses = isServed(agent) ? [directAddressOf(agent), addressOf(agent)] : [];
    const address = addresses.find((own) => spellings.some((href) => isUnder(href, own) && isUnder(own, href)));
    if (address && (await isUp(team, name, address))) return { team, name, address };
  }
  return undefined;
}

/** Any A2A agent. Unless it is one of the team file's, it gets no token but one that was given for it. */
export async function reachAddress(
  url: URL,
  options: Credentials & TeamOption,
  timeoutMs?: number,
): Promise<Connection> {
  const { token, as } = options;
  const own = token === undefined ? await ownAgentAt(url, options.team) : undefined;
  if (own) {
    const { team, name, address } = own;
    const isDirect = address === directAddressOf(requireAgent(team, name));
    const isFromFile = isLocal(team, as) ? isDirect : as !== undefined;
    const chosen = givenToken(team, name, options) ?? (isFromFile ? clientToken(team, as) : undefined);
    return clientConnection(url.host, address, false, chosen, { ...trustAt(team, name, address), onRetry }, timeoutMs);
  }
  if (token === undefined && as !== undefined) {
    throw new TeamError("usage", `--as names a client of the team file, and none of its agents is up at ${url.host}.`, {
      hint: "Pass a token for that address with --token.",
    });
  }
  const chosen = token ?? environmentToken(url.href, false);
  if (chosen === undefined && process.env.A2A_TEAM_TOKEN && !process.env.A2A_TEAM_URL) {
    warn(`A2A_TEAM_TOKEN is not sent to ${url.host}. If it is for that team, set A2A_TEAM_URL to its address.`);
  }
  return clientConnection(url.host, url.href, false, chosen, { onRetry }, timeoutMs);
}
