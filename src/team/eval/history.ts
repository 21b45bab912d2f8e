/** Each eval has a state folder of its own inside the team's. The latest are kept, so that `show` can open their runs. */

import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { TeamFile } from "../../config/team-file.ts";
import { isServed } from "../../config/topology.ts";
import { hasCode } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { withRun } from "../runs/runs.ts";

const KEPT_EVALS = 10;

/** The latest first. */
export function evalFolders({ stateDir }: TeamFile): string[] {
  const root = join(stateDir, "evals");
  const names = existsSync(root) ? readdirSync(root).filter((name) => /^[\da-f-]{36}$/.test(name)) : [];
  return names
    .sort()
    .reverse()
    .map((name) => join(root, name));
}

export function newEvalFolder(team: TeamFile): string {
  for (const old of evalFolders(team).slice(KEPT_EVALS - 1)) rmSync(old, { recursive: true, force: true });
  return join(team.stateDir, "evals", newId());
}

/** The team as it must be read to find this run: as it is, or with the state of the eval that made the run. */
export async function teamWithRun(team: TeamFile, run: string): Promise<TeamFile> {
  const agents = new Map([...team.agents].map(([name, agent]) => [name, { ...agent, expose: isServed(agent) }]));
  const settings = { ...team.settings, store: undefined };
  const copies = evalFolders(team).map((stateDir) => ({ ...team, agents, settings, stateDir }));
  for (const candidate of copies.length > 0 ? [team, ...copies] : []) {
    try {
      return await withRun(candidate, run, async () => candidate);
    } catch (error) {
      if (!hasCode(error, "run_not_found")) throw error;
    }
  }
  return team;
}
