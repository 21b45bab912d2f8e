/** What tasks have put beside their logs: keys of their person's memory, and events in the mailbox. */

import { derivedId } from "../../core/ids.ts";
import type { Erasure } from "../../core/task/erasure.ts";
import { ownerOf } from "../../core/task/owner.ts";
import { Memories } from "../../store/memories.ts";
import type { Store, TaskRow } from "../../store/store.ts";
import { eventIdOf, senderOfTasks } from "../events.ts";
import { labelOf } from "../journal/operation.ts";
import { idOfOperation } from "../operations/events.ts";

interface Traces {
  /** Keys. */
  memory: string[];
  /** Ids. */
  events: string[];
}

export async function tracesOf(store: Store, { person, runs }: Erasure, tasks: readonly TaskRow[]): Promise<Traces> {
  const sender = senderOfTasks(person);
  const entries = await new Memories(store.records).list(person);
  const sent = await store.mailbox.sentBy(derivedId(sender));
  if (!runs) {
    const own = await store.mailbox.sentBy(derivedId(ownerOf({ kind: "client", name: person, person })));
    return { memory: entries.map(({ key }) => key), events: [...sent, ...own].map(({ id }) => id) };
  }

  const memory = new Set<string>();
  const emitted = new Set<string>();
  for (const { id } of entries.length + sent.length > 0 ? tasks : []) {
    const events = await store.events(id);
    const origin = events.find((event) => event.type === "task_submitted")?.origin ?? id;
    const results = new Map(
      events.flatMap((event) => (event.type === "operation_finished" ? [[event.key, event.outcome.value]] : [])),
    );
    for (const { key: operation, label } of events.filter((event) => event.type === "operation_started")) {
      for (const { key, value } of entries.filter((entry) => label === labelOf("memory.set", entry.key))) {
        // A value that another run has set since is that run's. A write that was cut off has no result to tell by.
        if (!results.has(operation) || results.get(operation) === derivedId(JSON.stringify(value))) memory.add(key);
      }
      for (const { name } of sent.filter((event) => label === labelOf("emit", event.name))) {
        emitted.add(eventIdOf(sender, name, idOfOperation(origin, operation)));
      }
    }
  }
  return { memory: [...memory], events: sent.map(({ id }) => id).filter((id) => emitted.has(id)) };
}
