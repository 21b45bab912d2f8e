import { MAX_TIMER_MS, sleep } from "../core/waiting.ts";
import type { Job, Queue, QueueSettings, Work } from "./queue.ts";
import { Slots } from "./slots.ts";

/** The queue of one process. It keeps nothing, since the store already knows what is due. */
export class LocalQueue implements Queue {
  readonly #rate: QueueSettings["rate"];
  readonly #places: Slots;
  /** One job at a time waits for the rate, so that the most urgent goes next. */
  readonly #turn = new Slots(1);
  readonly #queued = new Map<string, { dueAt: number; timer?: NodeJS.Timeout }>();
  readonly #starts: number[] = [];
  readonly #closed = new AbortController();
  #work: Work | undefined;

  constructor({ concurrency, rate }: QueueSettings) {
    this.#rate = rate;
    this.#places = new Slots(concurrency);
  }

  async start(work: Work): Promise<void> {
    this.#work = work;
  }

  bypass(): (() => void) | undefined {
    if (this.#rate || !this.#places.tryTake()) return undefined;
    let held = true;
    return () => {
      if (held) this.#places.give();
      held = false;
    };
  }

  async add(job: Job): Promise<void> {
    const queued = this.#queued.get(job.taskId);
    // Timers stand still while the machine is suspended, so a job that is due does not wait for its own.
    const isSooner = !queued || (queued.timer && (job.dueAt < queued.dueAt || job.dueAt <= Date.now()));
    if (this.#closed.signal.aborted || !isSooner) return;
    clearTimeout(queued?.timer);
    this.#schedule(job);
  }

  async close(): Promise<void> {
    this.#closed.abort();
    for (const { timer } of this.#queued.values()) clearTimeout(timer);
  }

  /** Looks at the clock again when the timer fires, which may be a moment early, or weeks for a long delay. */
  #schedule(job: Job): void {
    const delayMs = Math.min(job.dueAt - Date.now(), MAX_TIMER_MS);
    if (delayMs > 0) {
      this.#queued.set(job.taskId, { dueAt: job.dueAt, timer: setTimeout(() => this.#schedule(job), delayMs) });
    } else void this.#run(job);
  }

  async #run(job: Job): Promise<void> {
    this.#queued.set(job.taskId, { dueAt: job.dueAt });
    await this.#places.take(job.priority);
    if (this.#rate) await this.#keepRate(this.#rate, job.priority);
    this.#queued.delete(job.taskId);
    if (!this.#closed.signal.aborted) await this.#work?.(job);
    this.#places.give();
  }

  async #keepRate({ count, perMs }: NonNullable<QueueSettings["rate"]>, priority: number): Promise<void> {
    await this.#turn.take(priority);
    const oldest = this.#starts.length >= count ? this.#starts.shift() : undefined;
    if (oldest !== undefined) await sleep(oldest + perMs - Date.now(), this.#closed.signal).catch(() => undefined);
    this.#starts.push(Date.now());
    this.#turn.give();
  }
}
