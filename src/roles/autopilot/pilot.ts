/** Works through the board, one item at a time. An item that waits steps aside, and comes back when its wait is over. */

import type { PeerWait } from "../../core/agent/agent.ts";
import { TeamError } from "../../core/errors.ts";
import { clipped } from "../../core/tools/results.ts";
import { ignore } from "../../core/waiting.ts";
import type { Agenda } from "./agenda.ts";
import type { Item } from "./board.ts";
import { type Crew, delegate, type Lessons, peerFor } from "./delegate.ts";
import { PHRASES } from "./phrases.ts";
import { recover } from "./recovery.ts";
import { lineOf } from "./report.ts";
import type { Stops } from "./stops.ts";

const REASON_CHARS = 1000;

export class Pilot {
  readonly #crew: Crew;
  readonly #stops: Stops;
  readonly #maxAttempts: number;
  readonly #agenda: Agenda;
  readonly #lessons = new Map<number, Lessons>();
  readonly #working = new Set<number>();
  readonly #waiting = new Set<number>();
  #startedAtPlan = -1;
  #wake: () => void = ignore;
  #fail: (error: unknown) => void = ignore;

  constructor(crew: Crew, stops: Stops, agenda: Agenda, maxAttempts: number) {
    this.#crew = crew;
    this.#stops = stops;
    this.#maxAttempts = maxAttempts;
    this.#agenda = agenda;
  }

  run(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#fail = reject;
      this.#loop().then(resolve, reject);
    });
  }

  async #loop(): Promise<void> {
    const { planner } = this.#crew;
    for (;;) {
      const isFree = this.#working.size === 0;
      const goesOn = isFree && !this.#stops.isHalted;
      const item = goesOn ? this.#agenda.next() : undefined;
      if (item) await this.#takeUp(item);
      else if (goesOn && this.#mayPlan()) await planner.plan();
      else if (isFree && this.#waiting.size === 0) return;
      else await this.#nextChange();
    }
  }

  /** Only after some item has been started, since no stop counts the planning of items that can never start. */
  #mayPlan(): boolean {
    if (!this.#crew.board.state.unplanned || this.#lessons.size === this.#startedAtPlan) return false;
    this.#startedAtPlan = this.#lessons.size;
    return this.#stops.mayStart();
  }

  /** Resolves when an item has ended or come to wait. */
  #nextChange(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }

  async #takeUp(item: Item): Promise<void> {
    const { board, planner } = this.#crew;
    const { id } = item;
    if (item.parts) {
      board.update(id, { state: "done" });
      return this.#agenda.finished(id);
    }
    if (!this.#lessons.has(id) && !this.#stops.mayStart()) return;
    await planner.brief(item);
    if (board.lacking(board.get(id)).length > 0) return this.#agenda.putFirst([id]);
    if (this.#stops.isHalted || !this.#stops.mayStart(id)) return;
    this.#working.add(id);
    this.#attempt(id).then(() => {
      this.#working.delete(id);
      this.#wake();
    }, this.#fail);
  }

  async #attempt(id: number): Promise<void> {
    const { board } = this.#crew;
    const lessons = this.#lessons.get(id) ?? { attempts: 0, unfit: [] };
    this.#lessons.set(id, lessons);
    lessons.attempts += 1;
    const peer = peerFor(this.#crew, board.get(id), lessons);
    try {
      if (!peer) throw new TeamError("peer_not_allowed", "No agent in calls is enabled.");
      board.update(id, {
        underWay: true,
        attempts: board.get(id).attempts + 1,
        agent: peer.name,
        reason: undefined,
        hint: undefined,
      });
      await delegate(this.#crew, id, { peer, advice: lessons.advice, onWait: (wait) => this.#onWait(id, wait) });
    } catch (error) {
      if (!(error instanceof TeamError) || this.#stops.isRunLimit(error) || this.#crew.task.signal.aborted) throw error;
      return await this.#failed(id, error, lessons);
    } finally {
      this.#waiting.delete(id);
    }
    this.#announce("done", id);
    this.#stops.done();
    this.#agenda.finished(id);
  }

  async #failed(id: number, error: TeamError, lessons: Lessons): Promise<void> {
    const failed = { state: "failed", underWay: undefined, waitsFor: undefined, error: error.code } as const;
    const item = this.#crew.board.update(id, {
      ...failed,
      // Its hint is to ask again, and an item that was declined is not sent again.
      hint: error.code === "not_approved" ? undefined : error.hint,
      reason: clipped(error.message, REASON_CHARS),
    });
    this.#working.add(id);
    this.#announce("failed", id);
    this.#stops.failed(item, error);
    if (this.#stops.isHalted || lessons.attempts >= this.#maxAttempts) return;
    this.#agenda.putFirst(await recover(this.#crew, item, error, lessons));
  }

  /** A sleep is part of an item's work, and keeps its place in the order. */
  #onWait(id: number, wait: PeerWait | null): void {
    const { board } = this.#crew;
    if (wait && wait.kind !== "sleep") {
      const waitsFor = { kind: wait.kind, name: wait.name, by: wait.by };
      board.update(id, { state: "blocked", underWay: undefined, waitsFor });
      this.#announce("blocked", id);
      this.#working.delete(id);
      this.#waiting.add(id);
      this.#wake();
    } else if (this.#waiting.delete(id)) {
      board.update(id, { state: "not_started", underWay: true, waitsFor: undefined });
      this.#working.add(id);
    }
  }

  #announce(what: "done" | "failed" | "blocked", id: number): void {
    const { task, board } = this.#crew;
    task.progress(`${PHRASES[board.state.language][what]}: ${lineOf(board, board.get(id))}`);
  }
}
