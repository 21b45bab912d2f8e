import { requireOwnState } from "../config/state-folder.ts";
import type { TeamFile } from "../config/team-file.ts";
import { loadTeam } from "../team/load.ts";
import { claimState } from "../team/state/claim-state.ts";
import { warn } from "./terminal.ts";
import { movedPorts } from "./up-record.ts";

/** Loads a team for a command that uses its state, just as its file says. */
export async function openTeamAsWritten(...args: Parameters<typeof loadTeam>): Promise<TeamFile> {
  // First, since that account's .env may be closed too.
  requireOwnState(args[0]);
  return claimState(await loadTeam(...args), warn);
}

/** While the team is up, its agents are where `up` has put them, whatever its file says by now. */
export async function openTeam(...args: Parameters<typeof loadTeam>): Promise<TeamFile> {
  const team = await openTeamAsWritten(...args);
  const ports = await movedPorts(team);
  for (const [name, agent] of team.agents) agent.port = ports.get(name) ?? agent.port;
  return team;
}
