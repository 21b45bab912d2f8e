import type { Erasable, Erased } from "../../core/agent/define-agent.ts";
import { derivedId } from "../../core/ids.ts";
import type { Erasure, Listing } from "../../core/task/erasure.ts";
import { isClient } from "../../core/task/owner.ts";
import { Memories } from "../../store/memories.ts";
import { ERASED, type Store, type TaskRow } from "../../store/store.ts";
import { select } from "./selection.ts";
import { tracesOf } from "./traces.ts";

const REMOVED_AT_ONCE = 500;
/** For this long the store refuses a late write by an erased task whose function has not noticed its cancel. */
const REFUSE_WRITES_MS = 86_400_000;

/** All the places in which one agent keeps what people have said. */
export interface Keeping {
  store: Store;
  /** The hook of the agent's definition. */
  erasable?: ((erased: Erased) => Promise<Erasable | undefined>) | undefined;
  eraseFromLogs(tasks: readonly TaskRow[]): Promise<void>;
}

/** Lists what one agent has to erase. If `erase` is cut off, the next call finds what was left. */
export async function holdingsOf(
  { store, erasable, eraseFromLogs }: Keeping,
  erasure: Erasure,
): Promise<{ listing: Listing; erase(): Promise<void> }> {
  const { person } = erasure;
  const { tasks, runs } = await select(store, erasure);
  const { memory, events } = await tracesOf(store, erasure, tasks);
  const ids = tasks.map(({ id }) => id);
  const conversations = [...new Set(tasks.map(({ owner, contextId }) => derivedId(owner, contextId)))];
  const kept = await erasable?.({ person, isWhole: !erasure.runs, tasks: ids, conversations });
  const files = new Set<string>();
  for (const id of ids) for (const digest of await store.files.linked(id)) files.add(digest);

  return {
    listing: {
      tasks: ids.length,
      files: files.size,
      memory: memory.length,
      events: events.length,
      kept: kept?.names ?? [],
      own: tasks.filter(({ owner }) => isClient(owner)).map(({ id, title, state }) => ({ run: id, title, state })),
      runs,
    },
    async erase() {
      const cutOff = tasks.filter(({ state }) => state !== "completed");
      await Promise.all(cutOff.map(({ id }) => store.records.share(ERASED, id, "", Date.now() + REFUSE_WRITES_MS)));
      await kept?.erase();
      await eraseFromLogs(tasks);
      await new Memories(store.records).delete(person, memory);
      await store.mailbox.remove(events);
      // The tasks go last, since all else is found through them.
      for (let at = 0; at < ids.length; at += REMOVED_AT_ONCE) await store.remove(ids.slice(at, at + REMOVED_AT_ONCE));
      await store.scrub();
    },
  };
}
