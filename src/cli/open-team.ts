import { requireOwnState } from "../config/state-folder.ts";
import type { TeamFile } from "../config/team-file.ts";
import { loadTeam } from "../team/load.ts";
import { claimState } from "../team/state/claim-state.ts";
import { warn } from "./terminal.ts";

/** Loads a team for a command that uses its state. */
export async function openTeam(...args: Parameters<typeof loadTeam>): Promise<TeamFile> {
  // First, since that account's .env may be closed too.
  requireOwnState(args[0]);
  return claimState(await loadTeam(...args), warn);
}
