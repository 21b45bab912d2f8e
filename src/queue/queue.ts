import type { Logger } from "../core/redaction/logger.ts";
import type { StoreLocation } from "../store/open.ts";
import type { Place } from "./fair-line.ts";

export interface Job extends Place {
  taskId: string;
  dueAt: number;
  /** The lease of the task when it was queued. */
  lease?: number;
}

export interface QueueSettings {
  concurrency: number;
  /** At most `count` tasks start in any `perMs`. */
  rate?: { count: number; perMs: number } | undefined;
}

export interface QueueLocation extends QueueSettings, StoreLocation {
  /** A `redis://` or `postgres://` address; absent for the in-process queue. */
  queue?: string | undefined;
  /** How long a silent process keeps its jobs. */
  leaseMs?: number;
  logger?: Logger;
}

/** The tasks behind a queue's jobs. */
export interface Tasks {
  /** Resolves when the task ends or first waits, which frees its place, or to false if it was not there to run. */
  run(job: Job): Promise<boolean>;
  /** What is due now: the first `limit` of each owner and priority. */
  waiting(limit: number): Promise<Job[]>;
}

/**
 * Hands an agent's tasks to its processes, with persons taking turns. A queue may lose or repeat a job:
 * the store decides who runs a task, and a sweep queues again whatever is due.
 */
export interface Queue {
  /**
   * Takes a free place for a new task, which then starts in the process that accepted it, without being queued.
   * Returns the function that gives the place back, which may be called more than once.
   */
  bypass?(person: string): (() => void) | undefined;
  start(tasks: Tasks): Promise<void>;
  /** Adding a task that is already queued changes nothing, unless it is now due sooner. */
  add(job: Job): Promise<void>;
  close(): Promise<void>;
}
