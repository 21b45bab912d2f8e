import { spanOf } from "../../core/task/usage.ts";
import { listedRun, listRuns, type RunQuery } from "../../team/runs/runs.ts";
import { requirePerson } from "../../team/runs/usage.ts";
import { openTeam } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { costText } from "../result-text.ts";
import { printStats } from "../run-stats.ts";
import { oneLine, printJson, printTable, tell } from "../terminal.ts";

interface RunsOptions extends TeamOption, Omit<RunQuery, "since" | "until"> {
  since?: string;
  until?: string;
  stats?: boolean;
  json?: boolean;
}

export async function runs({ team: file, json, stats, limit, since, until, ...given }: RunsOptions): Promise<void> {
  const filters = { ...given, ...spanOf({ since, until }) };
  const team = await openTeam(file, { needs: ([key]) => key === "store" });
  if (filters.person !== undefined) await requirePerson(team, filters.person);
  const listed = await listRuns(team, { ...filters, limit: limit + 1 });
  const stored = listed.slice(0, limit);
  if (stats) return printStats(stored, team.settings.currency, json);
  const found = stored.map(listedRun);
  if (json) return printJson(found, 2);
  if (found.length === 0) {
    const isFiltered = Object.values(filters).some((value) => value !== undefined);
    return tell(`No runs found.${isFiltered ? "" : ' Start one with: a2a-team ask "..."'}`);
  }
  const localTime = (iso: string): string => new Date(iso).toLocaleString("sv").slice(0, 16);
  const isAnyRated = found.some(({ rating }) => rating);
  printTable(
    ["RUN", "STARTED", "PERSON", "STATE", "COST", "REQUEST", ...(isAnyRated ? ["RATED"] : [])],
    found.map(({ rating, ...run }) => [
      run.run,
      localTime(run.startedAt),
      oneLine(run.person, 40),
      run.state,
      costText(run.usage, team.settings.currency),
      oneLine(run.request, 40),
      ...(rating ? [oneLine(rating.note ? `${rating.rating}: ${rating.note}` : rating.rating, 60)] : []),
    ]),
  );
  if (listed.length > limit) tell(`For earlier ones, add --before ${found.at(-1)?.run}`);
}
