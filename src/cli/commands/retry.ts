import { TeamError } from "../../core/errors.ts";
import { retryData } from "../../core/task/follow-ups.ts";
import { personOf } from "../../core/task/owner.ts";
import { fromParts } from "../../core/task/parts.ts";
import { isEnded } from "../../core/task/wire.ts";
import { unknownStep } from "../../runtime/journal/rewind.ts";
import { teamWithRun } from "../../team/eval/history.ts";
import { readInside } from "../../team/runs/inside.ts";
import { readRun } from "../../team/runs/runs.ts";
import { converse, type OutputOptions } from "../converse.ts";
import { indexWithProgress } from "../index-progress.ts";
import { openTeam } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { reach } from "../reach.ts";

export async function retry(
  run: string,
  options: TeamOption & OutputOptions & { token?: string; from?: string },
): Promise<void> {
  const team = await openTeam(options.team);
  if ((await teamWithRun(team, run)) !== team) {
    throw new TeamError("usage", `Run ${run} was made by an eval, in a scratch copy of the team.`, {
      hint: "Run the eval again, or send its request with `a2a-team ask`.",
    });
  }
  const { agent, row, task } = await readRun(team, run, { files: true });
  const { from } = options;
  if (!isEnded(task.state) || (task.state === "completed" && from === undefined)) {
    throw new TeamError("usage", `Run ${run} is ${task.state}, and only a run that failed or was stopped is retried.`, {
      hint: isEnded(task.state)
        ? `To run it again from a step that \`a2a-team show ${run}\` lists, add --from STEP. To start afresh, use \`a2a-team ask\`.`
        : `To stop it, run: a2a-team cancel ${run}`,
    });
  }
  if (from !== undefined && from !== "0") {
    const steps = (await readInside(team, { agent, row })).steps.map(({ step }) => step);
    if (!steps.includes(from)) throw unknownStep(from, steps);
  }
  const [message] = task.history;
  if (!message) {
    throw new TeamError("record_damaged", `The request of run ${run} cannot be read.`, {
      hint: "Send it again with `a2a-team ask`.",
    });
  }
  await indexWithProgress(team);
  const { connection, close } = await reach(team, agent, { ...options, as: personOf(row.owner) });
  const request = { content: fromParts(message.parts), after: task, data: retryData(run, message, from) };
  await converse(connection, request, { ...options, currency: team.settings.currency }).finally(close);
}
