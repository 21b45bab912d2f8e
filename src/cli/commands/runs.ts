import { resultOf } from "../../core/task/result.ts";
import type { TaskState } from "../../core/task/wire.ts";
import { listRuns } from "../../team/state/runs.ts";
import { openTeam } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { costText } from "../result-text.ts";
import { printStats } from "../run-stats.ts";
import { oneLine, printJson, printTable, tell } from "../terminal.ts";

interface RunsOptions extends TeamOption {
  limit: number;
  state?: TaskState;
  search?: string;
  stats?: boolean;
  json?: boolean;
}

export async function runs({ team: file, json, limit, state, search, stats }: RunsOptions): Promise<void> {
  const team = await openTeam(file, { needs: ([key]) => key === "store" });
  const stored = await listRuns(team, { limit, state, search });
  if (stats) return printStats(stored, json);
  const found = stored.map(({ row, task }) => ({
    ...resultOf(task),
    request: row.title,
    startedAt: new Date(row.createdAt).toISOString(),
  }));
  if (json) return printJson(found, 2);
  if (found.length === 0) return tell('No runs found. Start one with: a2a-team ask "..."');
  const localTime = (iso: string): string => new Date(iso).toLocaleString("sv").slice(0, 16);
  printTable(
    ["RUN", "STARTED", "STATE", "COST", "REQUEST"],
    found.map((run) => [
      run.run,
      localTime(run.startedAt),
      run.state,
      costText(run.usage, team.settings.currency),
      oneLine(run.request, 40),
    ]),
  );
}
