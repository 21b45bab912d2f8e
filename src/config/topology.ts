/** Who is in a team, where each listens, and who may call whom. */

import { type Problem, suggest } from "../core/schema/problem.ts";
import type { Edge } from "./edge-settings.ts";
import type { AgentSettings, TeamSettings } from "./schema.ts";

type Agents = ReadonlyMap<string, AgentSettings>;

export function edgesOf({ calls, review }: AgentSettings): Edge[] {
  return [...calls, ...(review?.by ?? [])];
}

export function callersOf(agents: Agents, name: string): string[] {
  return [...agents]
    .filter(([, agent]) => edgesOf(agent).some((edge) => edge.agent === name))
    .map(([caller]) => caller);
}

/** A `url:` agent needs a process here only to be reviewed, or to be reached by clients. */
export function isServed(agent: AgentSettings): agent is AgentSettings & { port: number } {
  return agent.port !== undefined;
}

/** Disabled agents keep their places, so that setting a key moves no other agent's port. */
export function assignPorts(agents: Agents, teamPort: number, entry: string): Map<string, AgentSettings> {
  let next = teamPort;
  return new Map(
    [...agents].map(([name, agent]): [string, AgentSettings] => {
      const expose = agent.expose || name === entry;
      if (agent.elsewhere || (agent.url && !agent.review && !expose)) return [name, { ...agent, port: undefined }];
      next += 1;
      return [name, { ...agent, expose, port: agent.port ?? next }];
    }),
  );
}

export function withoutDisabled(agents: Agents, disabled: readonly string[]): Map<string, AgentSettings> {
  const enabled = [...agents].filter(([name]) => !disabled.includes(name));
  return new Map(
    enabled.map(([name, agent]) => [
      name,
      { ...agent, calls: agent.calls.filter((edge) => !disabled.includes(edge.agent)) },
    ]),
  );
}

/** Agents with public addresses on different hosts may share a port. */
function place(port: number, publicUrl = ""): string {
  return `${URL.parse(publicUrl)?.hostname ?? ""}:${port}`;
}

export function topologyProblems(all: Agents, enabled: Agents, team: TeamSettings, entry: string): Problem[] {
  const problems: Problem[] = [];
  const unknown = (name: string): string => `There is no agent "${name}". ${suggest(name, [...all.keys()])}`;
  const leftOut = (name: string): string => `${name} is left out until ${all.get(name)?.enabled_if} is set`;
  if (!enabled.has(entry))
    problems.push({ path: ["entry"], message: all.has(entry) ? leftOut(entry) : unknown(entry) });

  const ports = new Map([[place(team.port), "the console"]]);
  const folders = new Map<string, string>();
  for (const [name, agent] of all) {
    const at = (...steps: PropertyKey[]): PropertyKey[] => ["agents", name, ...steps];
    const twin = folders.get(name.normalize().toLowerCase());
    if (twin) problems.push({ path: at(), message: `This name differs from "${twin}" only in case`, onKey: true });
    folders.set(name.normalize().toLowerCase(), name);

    if (isServed(agent)) {
      for (const key of ["port", "grpc_port"] as const) {
        const port = agent[key];
        if (port === undefined) continue;
        const user = ports.get(place(port, agent.public_url));
        if (user)
          problems.push({ path: at(key), message: `Port ${port} is also that of ${user}. Give one another port` });
        ports.set(place(port, agent.public_url), key === "port" ? name : `${name}'s gRPC`);
      }
      if (agent.port > 65_535) problems.push({ path: ["port"], message: `This leaves no port for ${name}` });
    }

    if (agent.register && !agent.expose) {
      problems.push({ path: at("register"), message: "A registered agent is called as by a client. Set expose: true" });
    } else if (agent.register && team.clients && !team.anonymous && !agent.register.client_token) {
      problems.push({ path: at("register"), message: "Give client_token, the token of one of this team's clients" });
    }

    const seen = new Set<string>();
    for (const [index, { agent: peer }] of edgesOf(agent).entries()) {
      const reviews = index >= agent.calls.length;
      const path = reviews ? at("review", "by", index - agent.calls.length) : at("calls", index);
      if (!all.has(peer)) problems.push({ path, message: unknown(peer) });
      else if (seen.has(peer)) problems.push({ path, message: `The edge to ${peer} is written twice` });
      else if (reviews && peer === name) problems.push({ path, message: "An agent cannot review itself" });
      else if (reviews && enabled.has(name) && !enabled.has(peer)) problems.push({ path, message: leftOut(peer) });
      seen.add(peer);
    }

    const ids = agent.skills?.map(({ id }) => id) ?? [];
    const repeated = ids.findIndex((id, index) => ids.indexOf(id) < index);
    if (repeated >= 0) problems.push({ path: at("skills", repeated, "id"), message: "Another skill has this id" });
  }
  return problems;
}
