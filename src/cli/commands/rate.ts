import type { Rating } from "../../core/task/rating.ts";
import { rateRun } from "../../team/runs/runs.ts";
import { openTeam } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { print, printJson } from "../terminal.ts";

type RateOptions = TeamOption & { note?: string; as?: string; json?: boolean };

export async function rate(run: string, rating: Rating["rating"], options: RateOptions): Promise<void> {
  const team = await openTeam(options.team, { needs: ([key]) => key === "store" });
  const rated = await rateRun(team, run, { rating, note: options.note }, options.as);
  if (options.json) printJson({ run, ...rated }, 2);
  else print(`Rated ${run} ${rating}.`);
}
