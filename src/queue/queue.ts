import type { Logger } from "../core/logger.ts";

export interface Job {
  taskId: string;
  /** 0 runs first. */
  priority: number;
  dueAt: number;
  /** The lease of the task when it was queued. */
  lease?: number;
}

export interface QueueSettings {
  concurrency: number;
  /** At most `count` tasks start in any `perMs`. */
  rate?: { count: number; perMs: number } | undefined;
}

export interface QueueLocation extends QueueSettings {
  team: string;
  name: string;
  /** A `redis://` or `postgres://` address; absent for the in-process queue. */
  queue?: string | undefined;
  /** How long a silent process keeps its jobs. */
  leaseMs?: number;
  logger?: Logger;
}

/** Resolves when the task ends or first waits, either of which frees its place. It never rejects. */
export type Work = (job: Job) => Promise<void>;

/**
 * Hands an agent's tasks to its processes. A queue may lose or repeat a job:
 * the store decides who runs a task, and a sweep queues again whatever is due.
 */
export interface Queue {
  /**
   * Takes a free place for a new task, which then starts in the process that accepted it, without being queued.
   * Returns the function that gives the place back, which may be called more than once.
   */
  bypass?(): (() => void) | undefined;
  start(work: Work): Promise<void>;
  /** Adding a task that is already queued changes nothing, unless it is now due sooner. */
  add(job: Job): Promise<void>;
  close(): Promise<void>;
}
