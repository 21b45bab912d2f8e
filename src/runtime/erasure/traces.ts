/** What tasks have put beside their logs: keys of their person's memory, and events in the mailbox. */

import { derivedId } from "../../core/ids.ts";
import type { Erasure } from "../../core/task/erasure.ts";
import { clientOwner } from "../../core/task/owner.ts";
import { TaskView } from "../../core/task/task-view.ts";
import { Memories } from "../../store/memories.ts";
import type { Store, TaskRow } from "../../store/store.ts";
import { eventIdOf, senderOfTasks } from "../events.ts";
import { labelOf } from "../journal/operation.ts";
import { idOf } from "../operations/events.ts";

interface Traces {
  /** Keys. */
  memory: string[];
  /** Ids. */
  events: string[];
}

function byLabel<Item>(items: Iterable<Item>, labelFor: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.set(labelFor(item), [...(groups.get(labelFor(item)) ?? []), item]);
  return groups;
}

export async function tracesOf(store: Store, { person, runs }: Erasure, tasks: readonly TaskRow[]): Promise<Traces> {
  const sender = senderOfTasks(person);
  const entries = await new Memories(store.records).list(person);
  const sent = await store.mailbox.sentBy(derivedId(sender));
  if (!runs) {
    const own = await store.mailbox.sentBy(derivedId(clientOwner(person)));
    return { memory: entries.map(({ key }) => key), events: [...sent, ...own].map(({ id }) => id) };
  }

  // A label has only the start of a name, so it may stand for several.
  const entriesOf = byLabel(entries, ({ key }) => labelOf("memory.set", key));
  const namesOf = byLabel(new Set(sent.map(({ name }) => name)), (name) => labelOf("emit", name));
  const memory = new Set<string>();
  const emitted = new Set<string>();
  for (const { id, contextId } of entries.length + sent.length > 0 ? tasks : []) {
    const events = await store.events(id);
    const view = new TaskView({ id, contextId, agent: "" }, events);
    const results = new Map(
      events.flatMap((event) => (event.type === "operation_finished" ? [[event.key, event.outcome.value]] : [])),
    );
    for (const { key: operation, label } of events.filter((event) => event.type === "operation_started")) {
      for (const { key, value } of entriesOf.get(label) ?? []) {
        // A value that another run has set since is that run's. A write that was cut off has no result to tell by.
        if (!results.has(operation) || results.get(operation) === derivedId(JSON.stringify(value))) memory.add(key);
      }
      for (const name of namesOf.get(label) ?? []) emitted.add(eventIdOf(sender, name, idOf(view, operation)));
    }
  }
  return { memory: [...memory], events: sent.map(({ id }) => id).filter((id) => emitted.has(id)) };
}
