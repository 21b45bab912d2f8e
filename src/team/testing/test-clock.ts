import { sleep } from "../../core/waiting.ts";
import type { Clock, Schedule } from "../../runtime/clock.ts";

const LOOK_MS = 2;

/** Runs with the machine's clock, and jumps ahead when it is told to. */
export class TestClock implements Clock {
  readonly lingerMs = 20;
  readonly #schedules: Schedule[] = [];
  #aheadMs = 0;

  now(): number {
    return Date.now() + this.#aheadMs;
  }

  track(schedule: Schedule): void {
    this.#schedules.push(schedule);
  }

  /**
   * Stops at each moment at which something is due, so that what a task does then happens at its time. Only the jumps
   * count toward `ms`, since the real time that work takes between two sleeps puts the second one off.
   */
  async advance(ms: number): Promise<void> {
    let leftMs = ms;
    for (await this.rest(); leftMs > 0; await this.rest()) {
      const dueInMs = await Promise.all(this.#schedules.map((schedule) => schedule.nextDueInMs()));
      const jumpMs = Math.max(0, Math.min(leftMs, ...dueInMs.map((due) => due ?? Infinity)));
      this.#aheadMs += jumpMs;
      leftMs -= jumpMs;
      await Promise.all(this.#schedules.map((schedule) => schedule.jumped(jumpMs)));
    }
  }

  /** Waits until every task has ended or waits. It looks twice, since work may pass to an agent just looked at. */
  async rest(): Promise<void> {
    for (let quietLooks = 0; quietLooks < 2; await sleep(LOOK_MS)) {
      const busy = await Promise.all(this.#schedules.map((schedule) => schedule.isBusy()));
      quietLooks = busy.includes(true) ? 0 : quietLooks + 1;
    }
  }
}
