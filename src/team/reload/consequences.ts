/** What a reload cannot do, and what it does that its author may not have meant. */

import type { TeamFile } from "../../config/team-file.ts";
import { isServed } from "../../config/topology.ts";
import { TeamError } from "../../core/errors.ts";
import { statusOf } from "../client/operator.ts";
import { requireAgent } from "../load.ts";
import { addressOf, directAddressOf } from "../slices.ts";

export function restartNeeded(message: string): TeamError {
  return new TeamError("restart_needed", message, { hint: "Run `a2a-team down`, and then `a2a-team up`." });
}

/** Old and new processes share their stores, the console stays where it is, and a port cannot be bound twice. */
export function requireSameFooting(before: TeamFile, after: TeamFile): void {
  const [old, next] = [before, after].map((team): Map<string, unknown> => {
    const { name, store, port } = team.settings;
    const { host, tls } = requireAgent(team, team.entry);
    const hosts = [...team.agents.values()]
      .filter(isServed)
      .map((agent) => [`The \`host\` of port ${agent.port}`, agent.host] as const);
    const entry = { "The entry's `host`": host, "Whether the entry has `tls`": !tls };
    return new Map([...Object.entries({ "`name`": name, "`store`": store, "`port`": port, ...entry }), ...hosts]);
  });
  for (const [setting, value] of next ?? []) {
    if (old?.has(setting) && old.get(setting) !== value)
      throw restartNeeded(`${setting} cannot change while the team runs.`);
  }
}

export async function consequencesOf(before: TeamFile, after: TeamFile): Promise<string[]> {
  const warnings: string[] = [];
  for (const [name, agent] of before.agents) {
    const next = after.agents.get(name);
    if (!isServed(agent)) continue;
    if (next && isServed(next)) {
      if (agent.expose && next.expose && addressOf(next) !== addressOf(agent))
        warnings.push(
          `${name} has moved from ${addressOf(agent)} to ${addressOf(next)}. Tell the clients that call it.`,
        );
      continue;
    }
    const {
      waiting = 0,
      delayed = 0,
      sleeping = 0,
      asking = 0,
    } = (await statusOf(before, name, directAddressOf(agent))).queue ?? {};
    const count = waiting + delayed + sleeping + asking;
    if (count > 0)
      warnings.push(
        `${name} is removed with ${count} waiting ${count === 1 ? "task" : "tasks"}. Its store is kept, and they resume if you put it back.`,
      );
  }
  return warnings;
}
