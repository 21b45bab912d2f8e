import { TeamError } from "../../core/errors.ts";
import { restartNeeded } from "../../team/reload/consequences.ts";
import type { Reloaded } from "../../team/reload/live-team.ts";
import { askUp, tellReloaded } from "../drift.ts";
import type { TeamOption } from "../program.ts";
import { printJson } from "../terminal.ts";
import { runningUp } from "../up-record.ts";

export async function reload({ team, all, json }: TeamOption & { all?: boolean; json?: boolean }): Promise<void> {
  const up = await runningUp(team);
  if (!up) {
    throw new TeamError("not_up", "The team is not up, so there is nothing to reload.", {
      hint: "Start it with `a2a-team up`. An agent under `serve` takes up its files when it is started again.",
    });
  }
  if (!up.token) throw restartNeeded("The team was started by an earlier release, which cannot reload.");
  const reloaded = await askUp<Reloaded>(up, "POST", `?all=${!!all}`);
  if (json) printJson(reloaded, 2);
  else tellReloaded(reloaded);
}
