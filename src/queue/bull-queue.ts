import type { Queue as Producer, QueueOptions, Worker, WorkerOptions } from "bullmq";
import { messageOf, TeamError } from "../core/errors.ts";
import { abortable, ignore, sleep } from "../core/waiting.ts";
import type { Job, Queue, QueueLocation, Tasks } from "./queue.ts";
import { SharedLine, unnamed } from "./shared-line.ts";

const CONNECT_TIMEOUT_MS = 5000;
const CLOSE_TIMEOUT_MS = 1000;
const RECONNECT_MS = 500;
/** Every sweep offers the whole backlog again. A job that was sent this recently is not sent again. */
const RESEND_MS = 3000;
const WARN_EVERY_MS = 10_000;

type BullProducer = Pick<Producer<Job>, "add" | "count" | "close" | "waitUntilReady"> & NodeJS.EventEmitter;
type BullWorker = Pick<Worker<Job>, "close" | "waitUntilReady"> & NodeJS.EventEmitter;

/** All that differs between the servers that can keep a queue. */
export interface QueueServer {
  producer(options: Pick<QueueOptions, "streams">): BullProducer;
  worker(run: (job: { data: Job }) => Promise<void>, options: Omit<WorkerOptions, "connection">): BullWorker;
  /** What to try when the server answers and BullMQ cannot start on it. */
  hint: string;
  close?(): void;
}

type ReachServer = () => Promise<QueueServer>;

/** BullMQ, on Redis or on Postgres. A job holds only a task's id, so losing the queue loses nothing. */
export class BullQueue implements Queue {
  readonly #url: string;
  readonly #reach: ReachServer;
  readonly #location: QueueLocation;
  /** When each job was sent, the oldest first. */
  readonly #sent = new Map<string, number>();
  #server: QueueServer | undefined;
  #producer: BullProducer | undefined;
  #worker: BullWorker | undefined;
  #lastError: unknown;
  #warnedAt = 0;

  constructor(url: string, reach: ReachServer, location: QueueLocation) {
    this.#url = url;
    this.#reach = reach;
    this.#location = location;
  }

  async start(tasks: Tasks): Promise<void> {
    const server = await this.#reach();
    this.#server = server;
    try {
      this.#producer = await this.#ready(server.producer({ streams: { events: { maxLen: 100 } } }));
      // BullMQ is ready as soon as it connects, even through a pooler that drops the settings which its commands need.
      await abortable(this.#producer.count(), AbortSignal.timeout(CONNECT_TIMEOUT_MS));
      this.#worker = await this.#ready(this.#createWorker(server, tasks));
    } catch (error) {
      await this.close();
      const cause = messageOf(this.#lastError ?? error) || "no connection";
      throw new TeamError("queue_unavailable", `The queue at ${new URL(this.#url).host} cannot be used: ${cause}.`, {
        hint: server.hint,
        transient: true,
        cause: error,
      });
    }
  }

  async add(job: Job): Promise<void> {
    // A task that has changed hands gets a new job, and so need not wait for a dead worker's lock to lapse.
    const jobId = `${job.taskId}_${job.lease}_${job.dueAt}`;
    const now = Date.now();
    for (const [id, at] of this.#sent) {
      if (now - at < RESEND_MS) break;
      this.#sent.delete(id);
    }
    if (this.#sent.has(jobId)) return;
    this.#sent.set(jobId, now);
    const options = { delay: Math.max(0, job.dueAt - now), jobId, removeOnComplete: true, removeOnFail: true };
    await this.#producer?.add("task", unnamed(job), options).catch((error: unknown) => {
      this.#sent.delete(jobId);
      this.#warn(error);
    });
  }

  /** Waits for no running job: the store, and not the queue, knows whether its task was finished. */
  async close(): Promise<void> {
    const closing = Promise.all([this.#worker?.close(true), this.#producer?.close()]);
    this.#producer = undefined;
    await abortable(closing, AbortSignal.timeout(CLOSE_TIMEOUT_MS)).catch(ignore);
    this.#server?.close?.();
  }

  #createWorker(server: QueueServer, tasks: Tasks): BullWorker {
    const { concurrency, rate, leaseMs = 15_000 } = this.#location;
    const options = {
      concurrency,
      limiter: rate && { max: rate.count, duration: rate.perMs },
      lockDuration: leaseMs,
      stalledInterval: Math.ceil(leaseMs / 2),
      runRetryDelay: RECONNECT_MS,
    };
    const line = new SharedLine(tasks, concurrency);
    const run = async ({ data }: { data: Job }): Promise<void> => {
      // The sender's clock may be a little ahead, and a task that is not yet due cannot be claimed.
      while (data.dueAt > Date.now() && data.dueAt - Date.now() < leaseMs) await sleep(data.dueAt - Date.now());
      await line.runOne(data);
    };
    return server.worker(run, options);
  }

  async #ready<Client extends BullProducer | BullWorker>(client: Client): Promise<Client> {
    client.on("error", (error: unknown) => this.#warn(error));
    try {
      await abortable<unknown>(client.waitUntilReady(), AbortSignal.timeout(CONNECT_TIMEOUT_MS * 2));
      return client;
    } catch (error) {
      client.close(true).catch(ignore);
      throw error;
    }
  }

  #warn(error: unknown): void {
    this.#lastError = error;
    if (!this.#producer || Date.now() - this.#warnedAt < WARN_EVERY_MS) return;
    this.#warnedAt = Date.now();
    this.#location.logger?.("warn", "The queue failed. Its tasks are safe in the store, and will be queued again.", {
      error: messageOf(error),
    });
  }
}
