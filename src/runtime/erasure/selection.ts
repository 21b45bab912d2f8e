/** Which of an agent's tasks an erasure takes. */

import { setImmediate } from "node:timers/promises";
import { timeOf } from "../../core/ids.ts";
import { stableJson } from "../../core/json.ts";
import type { Erasure } from "../../core/task/erasure.ts";
import type { LoggedEvent, PastTurn } from "../../core/task/events.ts";
import { callerData } from "../../core/task/extension.ts";
import { isClient, personOf } from "../../core/task/owner.ts";
import { isEnded } from "../../core/task/wire.ts";
import { pagesOf } from "../../store/pages.ts";
import type { Store, TaskRow } from "../../store/store.ts";

/** Two agents' machines may disagree about the time. */
const SKEW_MS = 3_600_000;

export interface Selection {
  /** The oldest first. */
  tasks: TaskRow[];
  runs: string[];
}

/** The run that a task is part of, what it was asked, and the turns that it was given as its history. */
function openingOf(row: TaskRow, events: readonly LoggedEvent[]): { run: string; input: string; past: PastTurn[] } {
  const submitted = events.find((event) => event.type === "task_submitted");
  const frozen = events.find((event) => event.type === "history_frozen");
  const parent = submitted && !isClient(row.owner) ? callerData(submitted.message).parent : undefined;
  return {
    run: parent?.run ?? row.id,
    input: stableJson(submitted?.message.parts),
    past: [...((frozen ?? submitted)?.earlier ?? []), ...(submitted?.transcript ?? [])],
  };
}

/**
 * The tasks of these runs, and of every run that may have copied their words: another try, a later turn of the
 * conversation, and a turn that had one of them in its history, by its id or as a chat client sent it again.
 */
async function withCopies(store: Store, rows: readonly TaskRow[], named: readonly string[]): Promise<Selection> {
  const runs = new Set(named);
  const tasks: TaskRow[] = [];
  // The ids, conversations and requests of the tasks taken so far. A later task that has one of them is taken too.
  const traces = new Set<string>();
  const since = named.reduce((first, run) => Math.min(first, timeOf(run)), Infinity) - SKEW_MS;
  const candidates = rows.filter(({ state, updatedAt }) => !isEnded(state) || updatedAt >= since);
  for (const [index, row] of candidates.entries()) {
    if (index % 500 === 0) await setImmediate();
    const { run, input, past } = openingOf(row, await store.events(row.id, 0, 2));
    const conversation = stableJson([row.owner, row.contextId]);
    const sources = past.map((turn) => (typeof turn === "string" ? turn : stableJson(turn.input)));
    // An agent's calls run side by side, so there only a task's history tells what it saw.
    if (isClient(row.owner)) sources.push(conversation, row.retryOf ?? "");
    if (!runs.has(run) && !sources.some((source) => traces.has(source))) continue;
    tasks.push(row);
    runs.add(run);
    if (isClient(row.owner) && row.retryOf) runs.add(row.retryOf);
    traces.add(row.id).add(conversation).add(input);
  }
  return { tasks, runs: [...runs] };
}

export async function select(store: Store, { person, runs, at }: Erasure): Promise<Selection> {
  const rows: TaskRow[] = [];
  for await (const page of pagesOf(store, (owner) => personOf(owner) === person)) rows.push(...page);
  rows.sort((a, b) => a.createdAt - b.createdAt);
  if (runs) return withCopies(store, rows, runs);
  const tasks: TaskRow[] = [];
  for (const row of rows) {
    // A call that was on its way belongs to a run from before.
    const begun = row.createdAt <= at ? at : timeOf(openingOf(row, await store.events(row.id, 0, 1)).run);
    if (begun <= at) tasks.push(row);
  }
  return { tasks, runs: [] };
}
