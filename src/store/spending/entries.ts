/** Turns the model calls in a run's ledger into entries of the team's spending store. */

import { derivedId } from "../../core/ids.ts";
import type { SettledCall } from "../../core/task/ledger.ts";
import { personOf } from "../../core/task/owner.ts";
import { TaskView } from "../../core/task/task-view.ts";
import { sleep } from "../../core/waiting.ts";
import { runsOf } from "../runs.ts";
import type { Store } from "../store.ts";
import type { Entry, Spending } from "./spending.ts";

/** A foreign agent may call its model anything. */
const MAX_MODEL_CHARS = 100;

/** The record that a migration leaves in a store whose runs are older than the spending store. */
const UNENTERED = ["spending", "unentered"] as const;

/** Gives a function that takes one run's calls in their order, and so makes the same entries in every attempt. */
export function entryMaker(run: { id: string; agent: string }, person: string): (call: SettledCall) => Entry {
  // The run is counted for its own agent in that agent's store.
  const agents = new Set([run.agent]);
  const models = new Set<string>();
  return ({ id, at, outside, charged, tokens, costUsd, ...call }) => {
    const agent = outside ?? call.agent;
    const model = call.model?.slice(0, MAX_MODEL_CHARS) ?? "unknown";
    const agentRuns = Number(charged && !agents.has(agent));
    const modelRuns = Number(charged && !models.has(model));
    if (agentRuns) agents.add(agent);
    if (modelRuns) models.add(model);
    return {
      // A foreign agent may use an id twice, or one of ours.
      id: outside ? derivedId(run.id, id) : id,
      person,
      at,
      agent,
      model,
      agentRuns,
      modelRuns,
      modelCalls: Number(charged),
      inputTokens: tokens?.inputTokens ?? 0,
      outputTokens: tokens?.outputTokens ?? 0,
      costUsd: costUsd ?? 0,
      estimatedUsd: tokens ? 0 : (costUsd ?? 0),
      unpricedCalls: Number(costUsd === null),
    };
  };
}

export async function isPastEntered({ records }: Store): Promise<boolean> {
  return (await records.get(...UNENTERED)) === undefined;
}

/** Enters what the runs of an earlier release spent. It may be cut off, or done by several processes at once. */
export async function enterPast(
  store: Store,
  agent: string,
  open: () => Promise<Spending>,
  signal?: AbortSignal,
): Promise<void> {
  if (await isPastEntered(store)) return;
  for await (const page of runsOf(store, { mentions: '"type":"model_' })) {
    const entries: Entry[] = [];
    for (const { id, contextId, owner } of page) {
      const { identity, ledger } = new TaskView({ id, contextId, agent }, await store.events(id));
      for (const entry of ledger.calls.map(entryMaker(identity, personOf(owner)))) entries.push(entry);
    }
    const spending = await open();
    await Promise.all(entries.map((entry) => spending.enter(entry)));
    await sleep(0, signal);
  }
  await store.records.delete(...UNENTERED);
}
