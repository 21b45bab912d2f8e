import { indexWithProgress } from "../index-progress.ts";
import { openTeam } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { print, tell, warn } from "../terminal.ts";

export async function index(options: TeamOption): Promise<void> {
  const reports = await indexWithProgress(await openTeam(options.team), { modules: true });
  if (reports.size === 0) tell("No agent of this team has documents. Add one with `role: docs` and a `folder`.");
  for (const [agent, { files, changed, warnings }] of reports) {
    for (const warning of warnings) warn(warning);
    print(`${agent}: ${files} files, ${changed} changed`);
  }
}
