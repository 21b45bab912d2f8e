import type { TeamFile } from "../config/team-file.ts";
import type { IndexReport } from "../core/agent/define-agent.ts";
import { messageOf } from "../core/errors.ts";
import { askAsOperator } from "../team/client/operator.ts";
import { roleOf } from "../team/load.ts";
import { configuredAddresses } from "../team/slices.ts";
import { tell, warn } from "./terminal.ts";

const SLOW_MS = 3000;

/** Has the running agents read their own folders, so that the console and questions share that one pass. */
export async function indexRunning(team: TeamFile, signal: AbortSignal): Promise<void> {
  for (const [name, address] of configuredAddresses(team)) {
    const agent = team.agents.get(name);
    if (!agent || agent.elsewhere || !roleOf(agent)?.documents) continue;
    let isSlow = false;
    const timer = setTimeout(() => {
      isSlow = true;
      tell(`${name} is reading its documents. The console's team page shows how far it is.`);
    }, SLOW_MS);
    try {
      const body = await askAsOperator(team, name, address, "documents/index", undefined, { method: "POST", signal });
      const { files, warnings }: IndexReport = JSON.parse(String(body));
      for (const warning of warnings) warn(warning);
      if (isSlow) tell(`${name} has read its documents: ${files} in all.`);
    } catch (error) {
      if (!signal.aborted) warn(`${name} did not finish reading its documents. ${messageOf(error)}`);
    } finally {
      clearTimeout(timer);
    }
  }
}
