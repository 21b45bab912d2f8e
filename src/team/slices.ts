import { type AccessGrant, accessGrant } from "../access/grant.ts";
import { DEFAULT_LIMITS, type LimitSettings, limitsOf } from "../config/limit-settings.ts";
import { withKey } from "../config/model-settings.ts";
import { rulesOf } from "../config/policy.ts";
import { beginsRuns, quotasOf } from "../config/quotas.ts";
import type { AgentSettings } from "../config/schema.ts";
import { secretsIn } from "../config/secrets.ts";
import type { PeerSlice, Slice } from "../config/slice.ts";
import { logPathOf } from "../config/state-folder.ts";
import type { TeamFile } from "../config/team-file.ts";
import { tracingOf, variableHeaders } from "../config/telemetry-settings.ts";
import { callersOf, edgesOf, isServed } from "../config/topology.ts";
import { triggerSecrets, triggersOf } from "../config/triggers.ts";
import { substitute, type Variables } from "../config/variables.ts";
import type { Peer, Skill } from "../core/agent/agent.ts";
import { toJsonSchema } from "../core/schema/standard-schema.ts";
import { type Limits, tightest } from "../core/task/extension.ts";
import { bracketedHost } from "../core/urls/hosts.ts";
import { type ReviewGrant, reviewGrant } from "../review/grant.ts";
import { ROLE_LIMITS } from "../roles/index.ts";
import { keepingAbilities } from "../roles/peers/abilities.ts";
import { placementOf, requireAgent, roleOf, roleOptions } from "./load.ts";

/** All that an agent's process is handed. */
export interface Share {
  slice: Slice;
  grant: AccessGrant;
  review: ReviewGrant | undefined;
}

/** Where each served agent is reached. */
export type Addresses = ReadonlyMap<string, string>;

export function addressOf({ public_url, host, port, tls }: AgentSettings): string {
  if (public_url) return public_url.replace(/\/+$/, "");
  const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  return `http${tls ? "s" : ""}://${bracketedHost(reachable)}:${port}`;
}

/** From the agent's own machine. A `public_url` may not lead back there, but it is what a certificate names. */
export function directAddressOf(agent: AgentSettings): string {
  return addressOf({ ...agent, public_url: agent.tls && agent.public_url });
}

/**
 * Whether the agent itself must answer at this address, and so can prove that it holds the port. With TLS its
 * certificate does that. A `public_url` may lead to a proxy, where no port can be proved: the team file vouches for it.
 */
export function provesPort(agent: AgentSettings, address: string): boolean {
  const isPublic = address === addressOf(agent) && address !== addressOf({ ...agent, public_url: undefined });
  return address.startsWith("http:") && (agent.direct ?? !isPublic);
}

export function configuredAddresses(team: TeamFile): Map<string, string> {
  return new Map(
    [...team.agents]
      .filter(([, agent]) => isServed(agent) || (agent.elsewhere && agent.public_url))
      .map(([name, agent]) => [name, addressOf(agent)]),
  );
}

/** The team file's words come first. A definition's schemas go on every skill that has none of its own. */
export function describeAgent(name: string, agent: AgentSettings, definition = roleOf(agent)): Peer {
  const { skills: declared, input, output } = definition ?? {};
  const description = agent.description ?? definition?.description ?? name;
  const schemas = {
    ...(input && { input: toJsonSchema(input, "The agent's input") }),
    ...(output && { output: toJsonSchema(output, "The agent's output", "output") }),
  };
  const skills = keepingAbilities(
    agent.skills,
    typeof declared === "function" ? declared(agent.description) : declared,
  );
  const whole = (skill: Pick<Skill, "id">): Skill => ({ name: skill.id, description, tags: [], ...schemas, ...skill });
  return { name, description, skills: (skills ?? [{ id: name, tags: [name] }]).map(whole) };
}

/** The peer through which the process that fronts a `url:` agent reaches the agent itself. */
export function originOf(name: string): string {
  return `${name} (remote)`;
}

function peersOf(team: TeamFile, name: string, addresses: Addresses): PeerSlice[] {
  const own = requireAgent(team, name);
  const peers = edgesOf(own).map((edge): PeerSlice => {
    const peer = requireAgent(team, edge.agent);
    const known = { edge, declared: describeAgent(edge.agent, peer) };
    const served = addresses.get(edge.agent);
    if (!served) return { ...known, url: peer.url ?? "", foreign: peer };
    return { ...known, url: served, provesPort: provesPort(peer, served), ca: peer.tls?.ca };
  });
  if (!own.url) return peers;
  const agent = originOf(name);
  return [...peers, { edge: { agent }, declared: describeAgent(agent, own), url: own.url, foreign: own }];
}

function optionPlacesOf(team: TeamFile, name: string): Slice["optionPlaces"] {
  const { run, with: options } = requireAgent(team, name);
  const pathsIn = (value: unknown, path: string[]): string[][] => [
    path,
    ...(value instanceof Object ? Object.entries(value).flatMap(([key, item]) => pathsIn(item, [...path, key])) : []),
  ];
  const paths = run ? pathsIn(options, []) : [];
  return paths.map((path) => [path.join("."), team.placeOf(["agents", name, "with", ...path])]);
}

function limitsFor(name: string, agent: AgentSettings, team: LimitSettings): Limits {
  const byRole = Object.entries(ROLE_LIMITS[agent.role ?? ""] ?? {}).filter(([key]) => !(key in team));
  const lifted = Object.fromEntries(byRole.map(([key]) => [key, 0]));
  return tightest(
    limitsOf({ ...DEFAULT_LIMITS, ...lifted, ...team }, "limits"),
    limitsOf({ ...Object.fromEntries(byRole), ...agent.limits }, `agents.${name}.limits`),
  );
}

export function sliceOf(team: TeamFile, name: string, addresses: Addresses): Slice {
  const settings = requireAgent(team, name);
  const { clients, model, limits, triggers: _all, ...shared } = team.settings;
  const variables = [...settings.env, ...(roleOf(settings)?.variables?.(roleOptions(settings)) ?? [])];
  const declared = variables.flatMap((variable) => {
    const value = team.variables[variable];
    return value === undefined ? [] : [[variable, value] as const];
  });
  const slice = {
    team: shared.name,
    ...placementOf(team, name),
    stateDir: team.stateDir,
    cacheDir: team.cacheDir,
    privateFiles: team.privateFiles,
    logPlace: logPathOf(team, name),
    url: addresses.get(name) ?? "",
    settings,
    optionPlaces: optionPlacesOf(team, name),
    shared,
    tracing: tracingOf(shared.tracing, team.variables),
    limits: limitsFor(name, settings, limits),
    models: (settings.url ? [] : (settings.model ?? model ?? [])).map((listed) => withKey(listed, team.variables)),
    peers: peersOf(team, name, addresses),
    callers: callersOf(team.agents, name).flatMap((caller) => {
      const [agent, url] = [requireAgent(team, caller), addresses.get(caller)];
      return url ? { name: caller, url, provesPort: provesPort(agent, url), ca: agent.tls?.ca } : [];
    }),
    env: Object.fromEntries(declared),
  };
  // A trigger's `text` and `data` are the run's input, whatever their keys are named.
  const triggers = triggersOf(team, name);
  const secrets = secretsIn(
    [slice, variableHeaders(slice.tracing), variablesUsed(team, [slice, triggers])],
    settings.plain,
  );
  return {
    ...slice,
    triggers,
    rules: rulesOf(team, name),
    quotas: beginsRuns(team, name) ? quotasOf(team) : undefined,
    secrets: [...new Set([...secrets, ...triggerSecrets(triggers)])],
  };
}

/** A `${TOKEN}` may stand in a setting whose own name says nothing, such as a program's arguments. */
function variablesUsed({ written, variables }: TeamFile, slice: object): Variables {
  const settings = JSON.stringify(slice);
  const used: Variables = {};
  substitute(written, variables, (name) => {
    const value = variables[name];
    if (value && settings.includes(JSON.stringify(value).slice(1, -1))) used[name] = value;
  });
  return used;
}

/** For a process that speaks for the whole team. */
export function teamSecrets(team: TeamFile): string[] {
  const ofAgents = [...team.agents.keys()].flatMap((name) => sliceOf(team, name, new Map()).secrets);
  return [...new Set([...ofAgents, ...secretsIn(team.settings.clients)])];
}

export function shareOf(team: TeamFile, name: string, addresses: Addresses): Share {
  return { slice: sliceOf(team, name, addresses), grant: accessGrant(team, name), review: reviewGrant(team, name) };
}

/** For a process that must leave the team file's ports to others. */
export function withoutGrpc({ slice, ...rest }: Share): Share {
  return { ...rest, slice: { ...slice, settings: { ...slice.settings, grpc_port: undefined } } };
}
