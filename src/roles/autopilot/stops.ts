/** The stops that the runtime's limits and cancel do not cover. They count what happened, and ask no model. */

import type { Task } from "../../core/agent/agent.ts";
import type { TeamError } from "../../core/errors.ts";
import { reachedLimit } from "../../core/task/reached-limit.ts";
import { type Board, type Item, REFUSED } from "./board.ts";
import type { Options } from "./options.ts";
import { PHRASES } from "./phrases.ts";
import { brief } from "./report.ts";

const COMPARED_CHARS = 2000;

/** What is left of a failure without the item's own title, and without the ids, times and counts in it. */
function gistOf({ title }: Item, { code, message }: TeamError): string {
  const words = message.replaceAll(title, "").slice(0, COMPARED_CHARS).split(/\s+/);
  return [code, ...words.filter((word) => !/\d/.test(word))].join(" ");
}

export class Stops {
  readonly #board: Board;
  readonly #stop: Options["stop"];
  readonly #ownLimits: readonly string[];
  readonly #started = new Set<number>();
  /** Since the last item that was done. */
  readonly #failures = new Map<string, number>();

  constructor({ limits: { depth, ...limits } }: Task, board: Board, stop: Options["stop"]) {
    this.#board = board;
    this.#stop = stop;
    this.#ownLimits = Object.values(limits).map(({ setting }) => setting);
  }

  /** No attempt may begin. The `items` stop is milder: an item that has been started may still be tried again. */
  get isHalted(): boolean {
    return this.#board.state.stopped === "same_failure";
  }

  /** Counts the item as started, if it may be. Without an id, it only says whether one more could start. */
  mayStart(id?: number): boolean {
    const { stopped, language } = this.#board.state;
    if (this.#started.has(id ?? 0)) return true;
    if (this.#started.size < this.#stop.items) {
      if (id) this.#started.add(id);
      return true;
    }
    if (!stopped) this.#board.change({ stopped: "items", reason: PHRASES[language].enoughItems(this.#stop.items) });
    return false;
  }

  /** A limit of the item's agent alone fails only that item. */
  isRunLimit(error: TeamError): boolean {
    return error.code === "quota_exceeded" || this.#ownLimits.includes(reachedLimit(error) ?? "");
  }

  done(): void {
    this.#failures.clear();
  }

  /** A refusal is the policy at work, and does not count as a failure. */
  failed(item: Item, error: TeamError): void {
    if (REFUSED.includes(error.code) || this.isHalted) return;
    const gist = gistOf(item, error);
    const count = (this.#failures.get(gist) ?? 0) + 1;
    this.#failures.set(gist, count);
    if (count < this.#stop.same_failure) return;
    const reason = PHRASES[this.#board.state.language].sameFailure(count, brief(error.message));
    this.#board.change({ stopped: "same_failure", reason });
  }
}
