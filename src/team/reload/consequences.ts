/** What a reload cannot do, and what it does that its author may not have meant. */

import type { TeamFile } from "../../config/team-file.ts";
import { isServed } from "../../config/topology.ts";
import { TeamError } from "../../core/errors.ts";
import { statusOf } from "../client/operator.ts";
import { requireAgent } from "../load.ts";
import { addressOf, directAddressOf } from "../slices.ts";

const UNFINISHED = ["waiting", "delayed", "sleeping", "asking"] as const;

export function restartNeeded(message: string): TeamError {
  return new TeamError("restart_needed", message, { hint: "Run `a2a-team down`, and then `a2a-team up`." });
}

/** Old and new processes share their stores, the console stays where it is, and a port cannot be bound twice. */
function fixedSettings(team: TeamFile): Map<string, unknown> {
  const entry = requireAgent(team, team.entry);
  const served = [...team.agents.values()].filter(isServed);
  return new Map<string, unknown>([
    ["`name`", team.settings.name],
    ["`store`", team.settings.store],
    ["`port`", team.settings.port],
    ["The entry's `host`", entry.host],
    ["Whether the entry has `tls`", !!entry.tls],
    ...served.map(({ port, host }) => [`The \`host\` of port ${port}`, host] as const),
  ]);
}

/** The error that a reload gives, if a setting has changed that it cannot take up. */
export function obstacleToReload(before: TeamFile, after: TeamFile): TeamError | undefined {
  const old = fixedSettings(before);
  const [setting] = [...fixedSettings(after)].find(([name, value]) => old.has(name) && old.get(name) !== value) ?? [];
  return setting ? restartNeeded(`${setting} cannot change while the team runs.`) : undefined;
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
    const { queue } = await statusOf(before, name, directAddressOf(agent));
    const count = UNFINISHED.reduce((sum, state) => sum + (queue?.[state] ?? 0), 0);
    if (count > 0)
      warnings.push(
        `${name} is removed with ${count} waiting ${count === 1 ? "task" : "tasks"}. Its store is kept, and they resume if you put it back.`,
      );
  }
  return warnings;
}
