import { TeamError } from "../../core/errors.ts";
import { personOf } from "../../core/task/owner.ts";
import { resultOf } from "../../core/task/result.ts";
import { isEnded } from "../../core/task/wire.ts";
import { readRun } from "../../team/runs/runs.ts";
import { cancelRun } from "../interruption.ts";
import { openTeam } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { reach } from "../reach.ts";
import { print, printJson } from "../terminal.ts";

export async function cancel(run: string, options: TeamOption & { token?: string; json?: boolean }): Promise<void> {
  const team = await openTeam(options.team);
  const { agent, row, task: stored } = await readRun(team, run);
  let task = stored;
  if (!isEnded(task.state)) {
    const { connection, close } = await reach(team, agent, { ...options, as: personOf(row.owner) });
    task = await cancelRun(connection, run).finally(close);
  }
  if (task.state !== "canceled") {
    throw new TeamError("task_not_cancelable", `Run ${run} has already ended as ${task.state}.`, {
      hint: `\`a2a-team show ${run}\` has its result.`,
    });
  }
  if (options.json) printJson(resultOf(task), 2);
  else print(`Canceled ${run}.`);
}
