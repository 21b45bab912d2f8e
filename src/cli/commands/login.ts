import { TeamError } from "../../core/errors.ts";
import { driveSettings } from "../../services/drive/settings.ts";
import { signIn } from "../../services/drive/sign-in.ts";
import { dataDirOf } from "../../team/agent/agent-context.ts";
import { requireAgent } from "../../team/load.ts";
import { openTeam } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { print, tell } from "../terminal.ts";

export async function login(agent: string, options: TeamOption): Promise<void> {
  const team = await openTeam(options.team, { needs: ([key, name]) => key === "agents" && name === agent });
  const found = requireAgent(team, agent);
  if (!("drive" in found && found.drive)) {
    throw new TeamError("usage", `${agent} does not use Google Drive.`, {
      hint: "Name a files agent that has `drive`.",
    });
  }
  const dataDir = dataDirOf({ stateDir: team.stateDir, name: agent });
  await signIn({ agent, settings: driveSettings.parse(found.drive), dir: team.dir, dataDir }, (url) =>
    tell(`Open this address in a browser on this machine, and allow access:\n${url}`),
  );
  print(`${agent} is signed in to Google Drive.`);
}
