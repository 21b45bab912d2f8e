/** Reads runs straight from the agents' stores, which works while the team is down. */

import { withFiles } from "../../a2a/outgoing-json.ts";
import { applyEvent, snapshotOf } from "../../a2a/snapshot.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { isServed } from "../../config/topology.ts";
import { triggersOf } from "../../config/triggers.ts";
import { TeamError } from "../../core/errors.ts";
import { redactor } from "../../core/redaction/logger.ts";
import { isClient } from "../../core/task/owner.ts";
import { RemoteTask } from "../../core/task/remote-task.ts";
import type { StreamResponse } from "../../core/task/wire.ts";
import { ignore } from "../../core/waiting.ts";
import { openStore } from "../../store/open.ts";
import { findTasks } from "../../store/search.ts";
import type { TaskQuery, TaskRow } from "../../store/store.ts";
import { TaskLog } from "../../store/task-log.ts";
import { roleOf } from "../load.ts";

export interface StoredRun {
  agent: string;
  row: TaskRow;
  task: RemoteTask;
}

async function eachLog<T>(team: TeamFile, read: (log: TaskLog, agent: string) => Promise<T[]>): Promise<T[]> {
  const found: T[] = [];
  for (const [name, agent] of team.agents) {
    if (!agent.expose && !(isServed(agent) && triggersOf(team, name).length > 0)) continue;
    const store = await openStore({
      team: team.settings.name,
      name,
      stateDir: team.stateDir,
      store: team.settings.store,
    });
    try {
      const log = new TaskLog(store, {
        agent: name,
        redact: redactor([]),
        logger: ignore,
        soFar: roleOf(agent)?.soFar,
      });
      found.push(...(await read(log, name)));
    } finally {
      await store.close();
    }
  }
  return found;
}

async function runOf(log: TaskLog, agent: string, row: TaskRow, files = false): Promise<StoredRun> {
  const task = snapshotOf(await log.view(row));
  return { agent, row, task: new RemoteTask({ task: files ? await withFiles(task, log.files) : task }) };
}

/** The runs of every client, the most recently changed first. */
export async function listRuns(
  team: TeamFile,
  { search, ...query }: Omit<TaskQuery, "owner"> & { search?: string | undefined },
): Promise<StoredRun[]> {
  const runs = await eachLog(team, async (log, agent) => {
    const found: StoredRun[] = [];
    for (const owner of new Set((await log.store.counts()).map((count) => count.owner).filter(isClient))) {
      const page = await findTasks(log.store, { ...query, owner }, search);
      for (const { row } of page.found) found.push(await runOf(log, agent, row));
    }
    return found;
  });
  return runs.sort((a, b) => b.row.updatedAt - a.row.updatedAt).slice(0, query.limit);
}

export async function withRun<T>(
  team: TeamFile,
  id: string,
  read: (log: TaskLog, agent: string, row: TaskRow) => Promise<T>,
): Promise<T> {
  const [found] = await eachLog(team, async (log, agent) => {
    const row = await log.store.get(id);
    return row && isClient(row.owner) ? [await read(log, agent, row)] : [];
  });
  if (found) return found;
  throw new TeamError("run_not_found", `There is no run ${id}.`, { hint: "`a2a-team runs` lists them." });
}

/** Without `files`, only the names and sizes of the run's files are read. */
export function readRun(team: TeamFile, id: string, { files = false } = {}): Promise<StoredRun> {
  return withRun(team, id, (log, agent, row) => runOf(log, agent, row, files));
}

/** What a subscriber from the very start would have been sent. */
export function readUpdates(team: TeamFile, id: string): Promise<StreamResponse[]> {
  return withRun(team, id, async (log, _agent, row) => {
    const events = await log.events(id);
    const view = await log.view({ ...row, state: "submitted" }, events.slice(0, 1));
    const updates = [{ task: snapshotOf(view) }, ...events.slice(1).flatMap((event) => applyEvent(view, event))];
    return withFiles(updates, log.files);
  });
}
