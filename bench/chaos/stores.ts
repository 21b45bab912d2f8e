import { join } from "node:path";
import type { TriggerInfo } from "../../src/core/agent/agent.ts";
import type { LoggedEvent, TaskEvent } from "../../src/core/task/events.ts";
import { openStore } from "../../src/store/open.ts";
import type { TaskRow } from "../../src/store/store.ts";

const AGENTS = ["front", "middle", "back"];

export type Stored = { row: TaskRow; events: LoggedEvent[] };

export function eventsOf<Type extends TaskEvent["type"]>({ events }: Stored, type: Type) {
  return events.filter((event): event is LoggedEvent & { type: Type } => event.type === type);
}

export function triggerOf(task: Stored): TriggerInfo | undefined {
  return eventsOf(task, "task_submitted")[0]?.trigger;
}

/** Each agent's tasks, in the order of the hops. */
export async function readStores(dir: string, address: string | undefined): Promise<Stored[][]> {
  const stores: Stored[][] = [];
  for (const name of AGENTS) {
    const store = await openStore({ team: "bench", name, stateDir: join(dir, ".a2a-team"), store: address });
    const tasks: Stored[] = [];
    for (const owner of new Set((await store.counts()).map((count) => count.owner))) {
      for (const row of await store.list({ owner, limit: 1e9 }))
        tasks.push({ row, events: await store.events(row.id) });
    }
    await store.close();
    stores.push(tasks);
  }
  return stores;
}
