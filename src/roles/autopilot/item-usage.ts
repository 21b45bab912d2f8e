/** What each item has cost in one run: a fold of its timeline. The planning belongs to no item. */

import type { TimelineEntry } from "../../core/task/extension.ts";
import { Ledger } from "../../core/task/ledger.ts";
import { BOARD_NOTE, type BoardState } from "./board.ts";

/** An attempt is noted on the board, and the next call is its own, since only one attempt begins at a time. */
export function ledgersByItem(timeline: readonly TimelineEntry[], run: string): Map<number, Ledger> {
  const attempts = new Map<number, number>();
  const byItem = new Map<number, Ledger>();
  const byCall = new Map<string | undefined, Ledger | undefined>();
  let begun: Ledger | undefined;
  for (const entry of timeline) {
    if (entry.type === "note" && entry.kind === BOARD_NOTE && entry.task === run) {
      for (const item of (entry.data as Partial<BoardState>).items ?? []) {
        if (item.underWay && item.attempts !== attempts.get(item.id)) {
          begun = byItem.get(item.id) ?? new Ledger();
          byItem.set(item.id, begun);
        }
        attempts.set(item.id, item.attempts);
      }
    } else if (entry.type === "call_started")
      byCall.set(entry.call, entry.task === run ? begun : byCall.get(entry.via));
    else if (entry.type === "model_finished") byCall.get(entry.via)?.settle(entry.id, entry);
  }
  return byItem;
}
