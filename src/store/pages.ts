import { setImmediate } from "node:timers/promises";
import type { Store, TaskRow } from "./store.ts";

const PAGE = 100;

/** Every task of the owners that are wanted, owner by owner. Requests are served between the pages. */
export async function* pagesOf(store: Store, isWanted = (_owner: string): boolean => true): AsyncGenerator<TaskRow[]> {
  for (const owner of new Set((await store.counts()).map((count) => count.owner).filter(isWanted))) {
    let page = await store.list({ owner, limit: PAGE });
    for (; page.length > 0; page = await store.list({ owner, limit: PAGE, after: page.at(-1) })) {
      yield page;
      await setImmediate();
    }
  }
}
