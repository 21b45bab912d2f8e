import { MAX_TIMER_MS } from "../core/waiting.ts";
import { FairLine } from "./fair-line.ts";
import type { Job, Queue, QueueSettings, Tasks } from "./queue.ts";

/** The queue of one process. It keeps nothing, since the store already knows what is due. */
export class LocalQueue implements Queue {
  readonly #rate: QueueSettings["rate"];
  readonly #line = new FairLine<Job>();
  readonly #queued = new Map<string, { dueAt: number; timer?: NodeJS.Timeout }>();
  /** When the latest jobs started, as many as the rate counts. */
  readonly #starts: number[] = [];
  #free: number;
  #rateTimer: NodeJS.Timeout | undefined;
  #tasks: Tasks | undefined;
  #closed = false;

  constructor({ concurrency, rate }: QueueSettings) {
    this.#rate = rate;
    this.#free = concurrency;
  }

  async start(tasks: Tasks): Promise<void> {
    this.#tasks = tasks;
  }

  bypass(person: string): (() => void) | undefined {
    if (this.#rate || this.#free === 0) return undefined;
    this.#free -= 1;
    this.#line.enter(person);
    let held = true;
    return () => {
      if (held) this.#leave(person);
      held = false;
    };
  }

  async add(job: Job): Promise<void> {
    const queued = this.#queued.get(job.taskId);
    // Timers stand still while the machine is suspended, so a job that is due does not wait for its own.
    const isSooner = !queued || (queued.timer && (job.dueAt < queued.dueAt || job.dueAt <= Date.now()));
    if (this.#closed || !isSooner) return;
    clearTimeout(queued?.timer);
    this.#schedule(job);
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#line.clear();
    clearTimeout(this.#rateTimer);
    for (const { timer } of this.#queued.values()) clearTimeout(timer);
  }

  /** Looks at the clock again when the timer fires, which may be a moment early, or weeks for a long delay. */
  #schedule(job: Job): void {
    const delayMs = Math.min(job.dueAt - Date.now(), MAX_TIMER_MS);
    const timer = delayMs > 0 ? setTimeout(() => this.#schedule(job), delayMs) : undefined;
    this.#queued.set(job.taskId, { dueAt: job.dueAt, timer });
    if (timer) return;
    this.#line.push(job, job);
    this.#dispatch();
  }

  /** A job is chosen only at the moment that it can start, so that one which came later can still go first. */
  #dispatch(): void {
    while (this.#free > 0 && !this.#line.isEmpty && this.#spendRate()) {
      const job = this.#line.shift() as Job;
      this.#free -= 1;
      this.#queued.delete(job.taskId);
      void this.#tasks?.run(job).then(() => this.#leave(job.person));
    }
  }

  #leave(person: string): void {
    this.#free += 1;
    this.#line.leave(person);
    this.#dispatch();
  }

  /** Counts a start if the rate allows one now, and otherwise dispatches again when it will. */
  #spendRate(): boolean {
    if (!this.#rate) return true;
    const { count, perMs } = this.#rate;
    const waitMs = (this.#starts.at(-count) ?? -Infinity) + perMs - Date.now();
    clearTimeout(this.#rateTimer);
    if (waitMs > 0) this.#rateTimer = setTimeout(() => this.#dispatch(), Math.min(waitMs, MAX_TIMER_MS));
    else if (this.#starts.push(Date.now()) > count) this.#starts.shift();
    return waitMs <= 0;
  }
}
