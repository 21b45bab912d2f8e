/** What follows a failed attempt. The model chooses among what the rules leave open. */

import { hasCode, type TeamError } from "../../core/errors.ts";
import { type Item, REFUSED } from "./board.ts";
import type { Crew, Lessons } from "./delegate.ts";
import type { Recovery } from "./planner.ts";

/** The same request would end the same way. */
const LASTING = [...REFUSED, "no_model", "review_unchecked", "verdict_invalid"];

/** Gives the ids of the items to do next, in order; none if the item is given up. */
export async function recover(crew: Crew, item: Item, error: TeamError, lessons: Lessons): Promise<number[]> {
  const { task, board, planner } = crew;
  // An effect whose outcome is unknown is never repeated blindly.
  if (error.uncertain || hasCode(error, ...LASTING)) return [];
  const chosen = await planner.recover(item, error);
  const reopen = (fields: Partial<Item>, first: readonly Item[] = []): number[] => {
    board.update(item.id, { state: "not_started", error: undefined, ...fields });
    return [...first.map(({ id }) => id), item.id];
  };
  if (!chosen) {
    if (hasCode(error, "declined", "nothing_found", "item_unclear")) lessons.unfit.push(item.agent ?? "");
    lessons.advice = hasCode(error, "review_rejected", "not_done") ? error.message : undefined;
    return lessons.unfit.length < task.peers.length ? reopen({}) : [];
  }
  if (chosen.next === "give_up") {
    board.update(item.id, { reason: `${chosen.cause} (${item.reason})` });
    return [];
  }
  lessons.advice = chosen.advice || chosen.cause;
  if (chosen.next === "replan") drop(crew, item, chosen);
  // What is not done may itself be waiting for this item.
  const added = chosen.next === "retry" ? [] : planner.add(chosen.items, (id) => board.get(id).state === "done");
  const ids = added.map(({ id }) => id);
  if (chosen.next === "split" && ids.length > 0) return reopen({ parts: ids, reason: undefined }, added);
  return reopen({ agent: planner.known(chosen.agent) ?? item.agent, needs: [...(item.needs ?? []), ...ids] }, added);
}

function drop({ board }: Crew, failed: Item, { drop: ids, cause }: Recovery): void {
  for (const id of ids) {
    const item = board.items[id - 1];
    const isUntouched = item?.planned && item.state === "not_started" && item.attempts === 0;
    if (isUntouched && id !== failed.id) board.update(id, { error: "dropped", reason: cause });
  }
}
