/** Settings that would let in more than the file says, or fewer. */

import { type Path, type Problem, suggest } from "../core/schema/problem.ts";
import { anonymousOf } from "./access-settings.ts";
import { knownGroups, unknownGroupHint } from "./groups.ts";
import type { AgentSettings, TeamSettings } from "./schema.ts";
import { isServed } from "./topology.ts";
import { secretProblem } from "./webhook-secret.ts";

const LOOPBACK = /^(localhost|127\.\d+\.\d+\.\d+|::1)$/i;
const MIN_TOKEN_CHARS = 16;

function senderProblems(name: string, { events_from = [] }: AgentSettings, team: TeamSettings): Problem[] {
  const known = [...Object.keys(team.clients ?? {}), anonymousOf(team) ?? []].flat();
  return events_from.flatMap((sender, index) => {
    if (known.includes(sender)) return [];
    const remedy = team.clients
      ? suggest(sender, known)
      : "Add it under clients, or leave events_from out, and the account that starts the team may send events.";
    return { path: ["agents", name, "events_from", index], message: `There is no client "${sender}". ${remedy}` };
  });
}

/** A command that needs no secrets leaves an unset variable as it is written. */
function notifyProblems(path: Path, { notify }: Pick<TeamSettings, "notify">): Problem[] {
  const message = notify && !notify.secret.includes("${") && secretProblem({ ...notify, signature: "standard" });
  return message ? [{ path: [...path, "notify", "secret"], message }] : [];
}

export function accessProblems(agents: ReadonlyMap<string, AgentSettings>, team: TeamSettings): Problem[] {
  const problems: Problem[] = [];
  for (const [name, agent] of agents) {
    problems.push(...senderProblems(name, agent, team));
    if (!isServed(agent) || LOOPBACK.test(agent.host) || team.clients || team.anonymous) continue;
    problems.push({
      path: ["agents", name, "host"],
      message: `Other machines can reach ${agent.host}, and the file does not say who may call. Add clients, or set anonymous to local (your account on this machine) or anyone`,
    });
  }
  const groups = knownGroups(team);
  problems.push(...notifyProblems([], team));
  for (const [name, agent] of agents) {
    problems.push(...notifyProblems(["agents", name], agent));
    for (const [index, { by }] of agent.approve.entries()) {
      if (!by || !groups || groups.includes(by)) continue;
      const message = `There is no group "${by}". ${unknownGroupHint(by, groups)}`;
      problems.push({ path: ["agents", name, "approve", index, "by"], message });
    }
  }
  return [...problems, ...clientProblems(agents, team)];
}

function clientProblems(agents: ReadonlyMap<string, AgentSettings>, team: TeamSettings): Problem[] {
  const problems: Problem[] = [];
  const holders = new Map<string, string>();
  for (const [name, { token, common_name, groups: joined }] of Object.entries(team.clients ?? {})) {
    for (const proof of token?.map((one) => `token ${one}`) ?? (common_name ? [`name ${common_name}`] : [])) {
      const other = holders.get(proof) ?? name;
      if (other !== name)
        problems.push({
          path: ["clients", name],
          message: `Nothing tells this client from ${other}: they have the same ${token ? "token" : "common_name"}`,
        });
      holders.set(proof, name);
    }
    if (team.anonymous === name) {
      problems.push({ path: ["clients", name], message: "Anonymous callers have this name", onKey: true });
    }
    const served = [...agents.values()].filter(
      (agent) => agent.expose || joined.length > 0 || agent.events_from?.includes(name),
    );
    const ownsTrigger = Object.values(team.triggers ?? {}).some(({ as }) => as === name);
    if (common_name && !ownsTrigger && !served.some((agent) => agent.tls?.client_ca)) {
      const message = "No agent that clients may call has tls.client_ca, so none can check a certificate";
      problems.push({ path: ["clients", name, "common_name"], message });
    }
  }
  return problems;
}

/** A short token is enough to try a team on one machine. From elsewhere it can be found by guessing. */
export function guessableTokens(agents: ReadonlyMap<string, AgentSettings>, team: TeamSettings): string[] {
  const isReachable = [...agents.values()].some(
    (agent) => isServed(agent) && (agent.public_url || !LOOPBACK.test(agent.host)),
  );
  return Object.entries(team.clients ?? {})
    .filter(([, { token = [] }]) => isReachable && token.some(({ length }) => length < MIN_TOKEN_CHARS))
    .map(
      ([name]) =>
        `Other machines can reach the team, and could guess ${name}'s token, which has under ${MIN_TOKEN_CHARS} characters. Make one with \`openssl rand -hex 32\`.`,
    );
}
