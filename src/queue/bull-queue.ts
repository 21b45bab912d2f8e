import { createPostgresBackend, type PostgresPoolConfig, Queue as Producer, Worker } from "bullmq";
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
const SCHEMA = "a2a_queue";

type BullProducer = Pick<Producer<Job>, "add" | "close" | "waitUntilReady"> & NodeJS.EventEmitter;
type BullWorker = Pick<Worker<Job>, "close" | "waitUntilReady"> & NodeJS.EventEmitter;

/** BullMQ, on Redis or on Postgres. A job holds only a task's id, so losing the queue loses nothing. */
export class BullQueue implements Queue {
  readonly #url: string;
  readonly #name: string;
  readonly #location: QueueLocation;
  /** When each job was sent, the oldest first. */
  readonly #sent = new Map<string, number>();
  #producer: BullProducer | undefined;
  #worker: BullWorker | undefined;
  #lastError: unknown;
  #warnedAt = 0;

  constructor(url: string, location: QueueLocation) {
    this.#url = url;
    this.#name = `${location.team}.${location.name}`;
    this.#location = location;
  }

  async start(tasks: Tasks): Promise<void> {
    try {
      this.#producer = await this.#ready(this.#createProducer());
      this.#worker = await this.#ready(this.#createWorker(tasks));
    } catch (error) {
      await this.close();
      const cause = messageOf(this.#lastError ?? error) || "no connection";
      throw new TeamError("queue_unavailable", `The queue at ${new URL(this.#url).host} cannot be used: ${cause}.`, {
        hint: "Check that it is running, and the address and password in `queue:`.",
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
  }

  get #onRedis(): boolean {
    return this.#url.startsWith("redis");
  }

  #createProducer(): BullProducer {
    const options = { streams: { events: { maxLen: 100 } } };
    if (!this.#onRedis) {
      const connection = { ...this.#postgres(), migrate: true };
      return new Producer(this.#name, { ...options, connection }, createPostgresBackend);
    }
    return new Producer(this.#name, { ...options, ...this.#redis({ enableOfflineQueue: false }) });
  }

  #createWorker(tasks: Tasks): BullWorker {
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
    if (this.#onRedis)
      return new Worker(this.#name, run, { ...options, ...this.#redis({ maxRetriesPerRequest: null }) });
    const worker = new Worker(this.#name, run, { ...options, connection: this.#postgres() }, createPostgresBackend);
    return worker;
  }

  #redis(options: object): { prefix: string; connection: object } {
    return { prefix: "a2a", connection: { url: this.#url, retryStrategy: () => RECONNECT_MS, ...options } };
  }

  #postgres(): PostgresPoolConfig {
    return { connectionString: this.#url, schema: SCHEMA, max: 3, connectionTimeoutMillis: CONNECT_TIMEOUT_MS };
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
