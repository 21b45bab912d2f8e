import { isUp, statusOf } from "../../team/operator.ts";
import { configuredAddresses } from "../../team/slices.ts";
import { openTeam } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { printJson, printTable } from "../terminal.ts";

const FIGURES = ["waiting", "active", "delayed", "asking", "completed", "failed"] as const;

export async function status(options: TeamOption & { json?: boolean }): Promise<void> {
  const team = await openTeam(options.team, { needs: () => false });
  const agents = await Promise.all(
    [...configuredAddresses(team)].map(async ([agent, url]) => {
      // A copy of a team's folder has its keys too, so the original would answer.
      const found = (await isUp(team, agent, url)) ? await statusOf(team, agent, url) : undefined;
      return { agent, url, health: found ? "up" : "down", pid: found?.pid ?? null, queue: found?.queue ?? null };
    }),
  );
  if (options.json) return printJson(agents, 2);
  printTable(
    ["AGENT", "HEALTH", "ADDRESS", "PID", ...FIGURES.map((figure) => figure.toUpperCase())],
    agents.map(({ agent, health, url, pid, queue }) => [
      agent,
      health,
      url,
      ...[pid, ...FIGURES.map((figure) => queue?.[figure])].map((value) => String(value ?? "-")),
    ]),
  );
}
