import { exportSlice } from "../../team/export.ts";
import { openTeamAsWritten } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { print, tell, warn } from "../terminal.ts";

export async function exportAgent(name: string, dir: string, options: TeamOption & { force?: boolean }): Promise<void> {
  const team = await openTeamAsWritten(options.team, { needs: ([key]) => key === "policy" });
  const { files, variables, secretFiles, warnings } = await exportSlice(team, name, dir, !!options.force);
  for (const warning of [...team.warnings, ...warnings]) warn(warning);
  for (const file of files) print(file);
  if (variables.length > 0) tell(`Set there, in the environment or in .env: ${variables.join(", ")}`);
  if (secretFiles.length > 0) tell(`Copy there yourself, since they are secret: ${secretFiles.join(", ")}`);
  tell(`Then, in that folder: a2a-team serve ${name}`);
}
