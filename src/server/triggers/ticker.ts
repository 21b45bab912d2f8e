import type { CronTrigger } from "../../config/triggers.ts";
import { cronTimes, latestTime, type NextTime } from "../../core/cron.ts";
import { hasCode, messageOf } from "../../core/errors.ts";
import { ignore, sleep } from "../../core/waiting.ts";
import type { Schedule } from "../../runtime/clock.ts";
import { submitTick, type TriggerServices } from "./submit.ts";

/** A timer does not count the time for which the machine slept, so none is set for longer than this. */
const LOOK_MS = 1000;
/** A process that has not looked for this long was frozen, or cut off from its store, which counts as down. */
const DOWN_MS = 5000;

/** Submits one cron trigger's runs. Every replica has one, and the store makes one run of their messages. */
export class Ticker implements Schedule {
  readonly #trigger: CronTrigger;
  readonly #services: TriggerServices;
  readonly #next: NextTime;
  readonly #stopping = new AbortController();
  /** The first time that has no run, as far as this process knows. */
  #dueAt: number;
  /** By the machine's clock, which does not jump in a test. */
  #upAt = 0;
  /** Why the last try failed, if it did. */
  #obstacle: string | undefined;
  #looking: Promise<void> | undefined;

  /** It fires for the times after `startMs`. */
  constructor(trigger: CronTrigger, startMs: number, services: TriggerServices) {
    this.#trigger = trigger;
    this.#services = services;
    this.#next = cronTimes(trigger.cron, trigger.timezone);
    this.#dueAt = this.#next(startMs);
  }

  /** Resolves once it has been stopped. One that takes over from a running process owes every time that that one does. */
  async run(takesOver: boolean): Promise<void> {
    if (takesOver) this.#upAt = Date.now();
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      await this.look();
      const dueInMs = this.#obstacle ? LOOK_MS : this.#dueAt - this.#services.clock.now();
      await sleep(Math.min(LOOK_MS, dueInMs), signal).catch(ignore);
    }
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#looking;
  }

  /** Submits what is due. It never rejects: a time that cannot be submitted stays due. */
  look(): Promise<void> {
    this.#looking ??= this.#fireDue()
      .catch((error: unknown) => this.#failed(error))
      .finally(() => {
        this.#looking = undefined;
      });
    return this.#looking;
  }

  async isBusy(): Promise<boolean> {
    const before = this.#dueAt;
    await this.look();
    return this.#dueAt !== before;
  }

  async nextDueInMs(): Promise<number> {
    const now = this.#services.clock.now();
    return (this.#obstacle ? this.#next(now) : this.#dueAt) - now;
  }

  jumped(): Promise<void> {
    return this.look();
  }

  async #fireDue(): Promise<void> {
    const { receipts, clock } = this.#services;
    const trigger = this.#trigger;
    while (this.#dueAt <= clock.now() && !this.#stopping.signal.aborted) {
      const last = await receipts.lastTick(trigger);
      if (last >= this.#dueAt) this.#dueAt = this.#next(last);
      if (this.#dueAt > clock.now()) break;
      if (Date.now() - this.#upAt > DOWN_MS) this.#skipTo(latestTime(this.#next, this.#dueAt, clock.now()));
      await submitTick(this.#services, trigger, new Date(this.#dueAt).toISOString());
      this.#dueAt = this.#next(this.#dueAt);
      this.#upAt = Date.now();
    }
    this.#upAt = Date.now();
    this.#obstacle = undefined;
  }

  #skipTo(latest: number): void {
    if (latest === this.#dueAt) return;
    const [from, before] = [this.#dueAt, latest].map((time) => new Date(time).toISOString());
    const facts = { trigger: this.#trigger.name, from, before, cause: this.#upAt ? "stalled" : "down" };
    this.#services.logger("warn", "A trigger has missed several times, and fires only for the latest.", facts);
    this.#dueAt = latest;
  }

  #failed(error: unknown): void {
    // A full queue is no downtime: each time waits for its place.
    if (hasCode(error, "queue_full")) this.#upAt = Date.now();
    const obstacle = messageOf(error);
    const facts = { trigger: this.#trigger.name, error };
    if (obstacle !== this.#obstacle) this.#services.logger("warn", "A trigger cannot start its run yet.", facts);
    this.#obstacle = obstacle;
  }
}
