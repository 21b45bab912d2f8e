import { setVariables } from "../../config/process-variables.ts";
import { ignore } from "../../core/waiting.ts";
import { dryRunAll, type Finding } from "../../runtime/dry-run.ts";
import { Peers } from "../../runtime/peers.ts";
import { openDiscardingStore, unfinishedTasks } from "../../store/unfinished.ts";
import type { Share } from "../slices.ts";
import { environmentOf } from "./start-agent.ts";

/** Replays an agent's unfinished tasks, in a process of its own. What its code opens is put in `scratchDir`. */
export async function dryRunAgent({ slice, ...keys }: Share, scratchDir: string): Promise<Finding[]> {
  const { team, name, stateDir, shared } = slice;
  const location = { team, name, stateDir, store: shared.store };
  const scratch = { ...keys, slice: { ...slice, stateDir: scratchDir, shared: { ...shared, store: undefined } } };
  const stops: (() => void | Promise<void>)[] = [setVariables(slice.env)];
  try {
    const store = await openDiscardingStore(location);
    stops.push(() => store.close());
    const { env } = await environmentOf(scratch, { resume: false, writeLog: ignore }, store, (stop) =>
      stops.push(stop),
    );
    // A task has the cards that it first saw, and no peer is asked for another.
    return await dryRunAll({ ...env, peers: new Peers(store.records) }, await unfinishedTasks(location));
  } finally {
    for (const stop of stops.reverse()) await stop();
  }
}
