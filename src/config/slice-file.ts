/** The team file of one agent alone, made from the file as it was written, so that variables stay names. */

import type { Peer } from "../core/agent/agent.ts";
import { isObject } from "../core/json.ts";
import type { AgentSettings } from "./schema.ts";
import type { TeamFile } from "./team-file.ts";
import { callersOf, edgesOf, isServed } from "./topology.ts";
import { clientNameOf, triggersOf } from "./triggers.ts";

type Written = Record<string, unknown>;

/** Where a callee is, and what it does. */
export type Locate = (
  name: string,
  agent: AgentSettings,
) => Omit<Peer, "name"> & { public_url: string; direct: boolean };

function writtenAgent({ written }: TeamFile, name: string): Written {
  const agent = isObject(written.agents) && written.agents[name];
  return isObject(agent) ? agent : {};
}

/** The agents whose verdicts may reach `name`, with those on the way to them. */
function reviewedBelow({ agents }: TeamFile, name: string): Set<string> {
  const reach = (top: string): Set<string> => {
    const found = new Set([top]);
    for (const member of found) {
      const agent = agents.get(member);
      for (const edge of agent ? edgesOf(agent) : []) found.add(edge.agent);
    }
    return found;
  };
  const reviews = (member: string): boolean => !!agents.get(member)?.review || !!agents.get(member)?.reviews;
  return new Set([...reach(name)].filter((member) => [...reach(member)].some(reviews)));
}

/** Its callers, callees and reviewers; and for a reviewer, those who assign the work that it is sent. */
function acquaintances(team: TeamFile, name: string, callees: readonly string[]): Set<string> {
  const callers = callersOf(team.agents, name);
  const workers = callers.filter((caller) => team.agents.get(caller)?.review?.by.some(({ agent }) => agent === name));
  const assigners = workers.flatMap((worker) => callersOf(team.agents, worker));
  return new Set([name, team.entry, ...callees, ...callers, ...assigners, ...reviewedBelow(team, name)]);
}

/** Another agent's edges among those that are known, without their settings. */
function outline({ role, calls, review }: AgentSettings, known: ReadonlySet<string>): Written {
  const among = (edges: readonly { agent: string }[]): string[] =>
    edges.map(({ agent }) => agent).filter((agent) => known.has(agent));
  const by = among(review?.by ?? []);
  return {
    role,
    ...(among(calls).length > 0 && { calls: among(calls) }),
    ...(by.length > 0 && { review: { ...review, by } }),
  };
}

/**
 * The clients that own its triggers' runs or send it events, and those whose persons may be in a group and can prove
 * themselves to it.
 */
function innerClients(team: TeamFile, agent: string, { tls, events_from = [] }: AgentSettings): Written | undefined {
  const { written, settings } = team;
  const named = [...triggersOf(team, agent).map(({ person }) => clientNameOf(person)), ...events_from];
  const kept = Object.entries(isObject(written.clients) ? written.clients : {}).filter(([name]) => {
    const { groups = [], oidc, common_name } = settings.clients?.[name] ?? {};
    return named.includes(name) || ((groups.length > 0 || oidc?.groups_claim) && (!common_name || tls?.client_ca));
  });
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** Signing people in is the work of the console, which no slice has. */
function withoutSignIn(clients: unknown): unknown {
  if (!isObject(clients)) return clients;
  const stripped = (client: unknown): unknown =>
    isObject(client) && isObject(client.oidc) ? { ...client, oidc: { ...client.oidc, sign_in: undefined } } : client;
  return Object.fromEntries(Object.entries(clients).map(([name, client]) => [name, stripped(client)]));
}

function writtenTriggers(team: TeamFile, agent: string): Written | undefined {
  const all = isObject(team.written.triggers) ? team.written.triggers : {};
  const own = triggersOf(team, agent).map(({ name }) => [name, all[name]]);
  return own.length > 0 ? Object.fromEntries(own) : undefined;
}

export function sliceFile(team: TeamFile, name: string, own: AgentSettings, locate: Locate): Written {
  const { agents: _agents, others: _others, triggers: _all, clients, anonymous, model, ...shared } = team.written;
  const { enabled_if: _enabledIf, ...written } = writtenAgent(team, name);
  const callees = edgesOf(own).map(({ agent }) => agent);
  const known = acquaintances(team, name, callees);
  const agents: Record<string, Written> = { [name]: { ...written, port: own.port } };
  const others: Record<string, Written> = {};
  for (const [other, agent] of team.agents) {
    if (other === name || !known.has(other)) continue;
    if (!callees.includes(other)) others[other] = outline(agent, known);
    else if (!isServed(agent) && !agent.elsewhere) agents[other] = writtenAgent(team, other);
    else {
      const ca = agent.tls?.ca;
      others[other] = { ...outline(agent, known), ...locate(other, agent), ...(ca && { tls: { ca } }) };
    }
  }
  for (const peer of team.leftOut) others[peer] = { enabled_if: writtenAgent(team, peer).enabled_if };
  // An inner agent takes no client's request, whichever address it listens on.
  const admission = own.expose
    ? { clients, anonymous }
    : { clients: innerClients(team, name, own), anonymous: own.events_from?.includes("anyone") ? anonymous : "local" };
  admission.clients = withoutSignIn(admission.clients);
  const usesTeamModel = !own.model && !own.url;
  const triggers = writtenTriggers(team, name);
  return { ...shared, entry: team.entry, ...(usesTeamModel && { model }), ...admission, triggers, agents, others };
}
