import { derivedId } from "../core/ids.ts";
import { ignore } from "../core/waiting.ts";
import { FairLine } from "./fair-line.ts";
import type { Job, Tasks } from "./queue.ts";

/** A job that comes up this soon stood behind no backlog. */
const PROMPT_MS = 50;
const MAX_READS = 3;

/** The job as it leaves the process, with a digest in place of its person's name. */
export function unnamed(job: Job): Job {
  return { ...job, person: derivedId(job.person) };
}

/**
 * A shared queue is first come, first served, and knows nothing of persons. So its job only says that a task is due:
 * where there is a backlog, the store is asked what waits, and the job's place goes to whoever's turn it is.
 */
export class SharedLine {
  readonly #tasks: Tasks;
  readonly #limit: number;
  readonly #line = new FairLine<Job>();
  #reading: Promise<unknown> = Promise.resolve();
  #nextRead: Promise<boolean> | undefined;

  constructor(tasks: Tasks, concurrency: number) {
    this.#tasks = tasks;
    // Tasks that are being claimed still show as waiting.
    this.#limit = concurrency + 8;
  }

  /** Runs one task, if any is left that no other process takes first. */
  async runOne(job: Job): Promise<void> {
    if (Date.now() - job.dueAt < PROMPT_MS) {
      this.#line.enter(job.person);
      if (await this.#run(job)) return;
    }
    for (let reads = 0; reads < MAX_READS && (await this.#read()); reads += 1) {
      for (let next = this.#line.shift(); next; next = this.#line.shift()) if (await this.#run(next)) return;
    }
  }

  #run(job: Job): Promise<boolean> {
    return this.#tasks.run(job).finally(() => this.#line.leave(job.person));
  }

  /** Whether anything waits. Jobs share a read, but only one that began after they came up. */
  #read(): Promise<boolean> {
    this.#nextRead ??= this.#reading.then(async () => {
      this.#nextRead = undefined;
      // While the store is away no task can start, and a sweep queues them all again.
      const waiting = (await this.#tasks.waiting(this.#limit).catch(ignore)) ?? [];
      this.#line.clear();
      for (const job of waiting.map(unnamed)) this.#line.push(job, job);
      return waiting.length > 0;
    });
    this.#reading = this.#nextRead;
    return this.#nextRead;
  }
}
