/** Reads runs straight from the agents' stores, which works while the team is down. */

import { withFiles } from "../../a2a/outgoing-json.ts";
import { applyEvent, snapshotOf } from "../../a2a/snapshot.ts";
import { beginsRuns } from "../../config/quotas.ts";
import type { TeamFile } from "../../config/team-file.ts";
import type { Basis } from "../../core/agent/content.ts";
import { TeamError } from "../../core/errors.ts";
import { redactor } from "../../core/redaction/logger.ts";
import { clientOwner, isClient, personOf } from "../../core/task/owner.ts";
import type { Rating } from "../../core/task/rating.ts";
import { RemoteTask } from "../../core/task/remote-task.ts";
import { type RunResult, resultOf } from "../../core/task/result.ts";
import type { StreamResponse } from "../../core/task/wire.ts";
import { ignore } from "../../core/waiting.ts";
import { openStore, storedAgents } from "../../store/open.ts";
import { putRating, ratingOf } from "../../store/ratings.ts";
import { type RunFilter, runsOf } from "../../store/runs.ts";
import { matcher } from "../../store/search.ts";
import type { TaskRow } from "../../store/store.ts";
import { TaskLog } from "../../store/task-log.ts";
import { roleOf, storeLocationOf } from "../load.ts";

export interface StoredRun {
  agent: string;
  row: TaskRow;
  task: RemoteTask;
  rating: Rating | null;
}

export interface RunQuery extends Pick<RunFilter, "state" | "since" | "until" | "before" | "rated"> {
  limit: number;
  person?: string | undefined;
  basis?: Basis | undefined;
  /** Words that its request and answer hold. */
  search?: string | undefined;
}

/** A row of `runs --json`. */
export interface ListedRun extends RunResult {
  person: string;
  request: string;
  startedAt: string;
  costUsd: number | null;
  rating: Rating | null;
}

/** Opens in turn the store of each agent at which runs begin, and then of each at which they once did. */
async function* runLogs(team: TeamFile): AsyncGenerator<{ log: TaskLog; agent: string }> {
  async function* open(names: readonly string[], ifUsed: boolean): ReturnType<typeof runLogs> {
    for (const agent of names) {
      const store = await openStore(storeLocationOf(team, agent));
      try {
        if (ifUsed && (await store.runs.count("day", {})).length === 0) continue;
        const soFar = roleOf(team.agents.get(agent) ?? {})?.soFar;
        yield { log: new TaskLog(store, { agent, redact: redactor([]), logger: ignore, soFar }), agent };
      } finally {
        await store.close();
      }
    }
  }
  const names = [...team.agents.keys()];
  const current = names.filter((name) => beginsRuns(team, name));
  yield* open(current, false);
  const others = (await storedAgents(storeLocationOf(team, team.entry), names)).filter(
    (name) => !current.includes(name),
  );
  yield* open(others, true);
}

export async function eachLog<T>(team: TeamFile, read: (log: TaskLog, agent: string) => Promise<T[]>): Promise<T[]> {
  const found: T[] = [];
  for await (const { log, agent } of runLogs(team)) found.push(...(await read(log, agent)));
  return found;
}

async function runOf(log: TaskLog, agent: string, row: TaskRow, files = false): Promise<StoredRun> {
  const task = snapshotOf(await log.view(row));
  const rating = await ratingOf(log.store.records, row.id);
  return { agent, row, rating, task: new RemoteTask({ task: files ? await withFiles(task, log.files) : task }) };
}

/** The runs of every client, the latest begun first. */
export async function listRuns(team: TeamFile, query: RunQuery): Promise<StoredRun[]> {
  const { limit, person, basis, search } = query;
  if (query.before !== undefined && !/^[\da-f-]{36}$/.test(query.before)) {
    throw new TeamError("invalid_params", `"${query.before.slice(0, 40)}" is not a run's id.`, {
      hint: "Give the last run of the page before. To filter by date, use --since.",
    });
  }
  const filter = { ...query, owner: person && clientOwner(person), mentions: basis && `"basis":"${basis}"` };
  const runs = await eachLog(team, async (log, agent) => {
    const found: StoredRun[] = [];
    for await (const page of runsOf(log.store, filter)) {
      const match = await matcher(log.store, page, search);
      for (const row of page) {
        if (!(await match(row))) continue;
        const run = await runOf(log, agent, row);
        if ((!basis || run.task.data.basis === basis) && found.push(run) === limit) return found;
      }
    }
    return found;
  });
  return runs.sort((a, b) => (a.row.id < b.row.id ? 1 : -1)).slice(0, limit);
}

export function listedRun({ row, task, rating }: StoredRun): ListedRun {
  const result = resultOf(task);
  const startedAt = new Date(row.createdAt).toISOString();
  return {
    ...result,
    person: personOf(row.owner),
    request: row.title,
    startedAt,
    costUsd: result.usage.costUsd,
    rating,
  };
}

/** To `person`, another's run does not exist. */
export async function withRun<T>(
  team: TeamFile,
  id: string,
  read: (log: TaskLog, agent: string, row: TaskRow) => Promise<T>,
  person?: string,
): Promise<T> {
  for await (const { log, agent } of runLogs(team)) {
    const row = await log.store.get(id);
    const isVisible = row && isClient(row.owner) && (person === undefined || person === personOf(row.owner));
    if (isVisible) return await read(log, agent, row);
  }
  throw new TeamError("run_not_found", `${person === undefined ? "There is" : `${person} has`} no run ${id}.`, {
    hint: "`a2a-team runs` lists them.",
  });
}

/** Without `files`, only the names and sizes of the run's files are read. */
export function readRun(team: TeamFile, id: string, { files = false } = {}): Promise<StoredRun> {
  return withRun(team, id, (log, agent, row) => runOf(log, agent, row, files));
}

/** Only the person who asked rates a run. With none named, whoever has the state folder speaks for them. */
export function rateRun(team: TeamFile, id: string, given: unknown, person?: string): Promise<Rating> {
  return withRun(team, id, ({ store }) => putRating(store.records, id, given), person);
}

export function ratingOfRun(team: TeamFile, id: string, person: string): Promise<Rating | null> {
  return withRun(team, id, ({ store }) => ratingOf(store.records, id), person);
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
