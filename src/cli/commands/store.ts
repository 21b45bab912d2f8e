import { copyTeamStores } from "../../team/state/store-copy.ts";
import { openTeam } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { printTable, tell } from "../terminal.ts";

export async function store(_action: "copy", options: TeamOption): Promise<void> {
  const copied = await copyTeamStores(
    await openTeam(options.team, { needs: ([key]) => key === "store" || key === "name" }),
  );
  printTable(
    ["AGENT", "TASKS COPIED", "ALREADY THERE", "RECORDS COPIED"],
    [...copied].map(([agent, { tasks, present, records }]) => [agent, ...[tasks, present, records].map(String)]),
  );
  tell("The SQLite files are kept. Unfinished runs resume at the next `a2a-team up`.");
}
