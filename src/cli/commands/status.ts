import { logPathOf } from "../../config/state-folder.ts";
import { isServed } from "../../config/topology.ts";
import { statusOf } from "../../team/client/operator.ts";
import { requireAgent } from "../../team/load.ts";
import { configuredAddresses } from "../../team/slices.ts";
import { driftOf, driftText } from "../drift.ts";
import { openTeam } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { printJson, printTable, tell, warn } from "../terminal.ts";

const FIGURES = ["waiting", "active", "delayed", "sleeping", "asking", "completed", "failed"] as const;
const REASONS = { ended: "had ended", unresponsive: "had stopped answering" };

export async function status(options: TeamOption & { json?: boolean }): Promise<void> {
  const drift = await driftOf(options.team);
  // First, since a mistake in the files ends the command.
  if (drift) warn(driftText(drift));
  const team = await openTeam(options.team, { needs: () => false });
  const agents = await Promise.all(
    [...configuredAddresses(team)].map(async ([agent, url]) => {
      const { health, pid = null, queue = null, error = null, restarts } = await statusOf(team, agent, url);
      return {
        agent,
        url,
        health,
        pid,
        queue,
        error,
        restarts: restarts?.count ?? null,
        lastRestart: restarts?.last ?? null,
        differs: drift?.changes.find((change) => change.agent === agent)?.parts ?? null,
      };
    }),
  );
  if (options.json) return printJson(agents, 2);
  printTable(
    ["AGENT", "HEALTH", "ADDRESS", "PID", "RESTARTS", ...FIGURES.map((figure) => figure.toUpperCase())],
    agents.map(({ agent, health, url, pid, restarts, queue }) => [
      agent,
      health,
      url,
      ...[pid, restarts, ...FIGURES.map((figure) => queue?.[figure])].map((value) => String(value ?? "-")),
    ]),
  );
  const isTeamUp = agents.some(({ health }) => health === "up");
  for (const { agent, health, error, lastRestart } of agents) {
    if (isTeamUp && health !== "up" && isServed(requireAgent(team, agent)))
      tell(`${agent} is ${health}. Its log is ${logPathOf(team, agent)}.`);
    if (error) warn(`${agent}: ${error.message}`);
    if (lastRestart)
      tell(`${agent} was last restarted at ${lastRestart.at}: its process ${REASONS[lastRestart.reason]}.`);
  }
}
