/** Events, and the tasks that wait for them. Times are by the agent's clock, and data and schemas are JSON text. */

export interface Waiter {
  /** The same in every try of the operation. */
  id: string;
  taskId: string;
  name: string;
  /** The last moment at which an event is in time. */
  deadline: number;
  schema: string | null;
}

/** An event's data, and the task that was waiting when it came. */
export interface Delivery {
  data: string;
  taskId: string;
}

export interface SentEvent {
  /** An event whose id is known counts as a repeat. */
  id: string;
  name: string;
  sender: string;
  at: number;
  data: string;
}

export interface PostingRules {
  /** Events from before this time count as gone. */
  since: number;
  /** For each sender. */
  maxKept: number;
  /** The schemas that the event is known to fit, and to miss. */
  fits: readonly string[];
  misses: readonly string[];
}

export type Posted =
  | { outcome: "delivered" | "kept" | "repeated" }
  /** Nothing is written: the sender has too many kept, or the event misses the schema of every waiter. */
  | { outcome: "full" | "refused" }
  /** Nothing is written until the event has been checked against these too. */
  | { outcome: "unchecked"; schemas: string[] };

/** A waiter that has been given an event, and whose task has yet to be woken for it. */
export type Unwoken = Pick<Waiter, "id" | "taskId">;

/** Each method is atomic, whatever the number of processes. Waiters are removed with their tasks. */
export interface Mailbox {
  /** Gives the event to each waiter of its name that it fits, is in time for and whose task goes on, or keeps it. */
  post(event: SentEvent, rules: PostingRules): Promise<Posted>;
  /**
   * What the waiter has been given, or else the oldest kept event that was in time, which no other then gets.
   * With neither, it waits from now on, or, if it is `leaving`, no longer. A task that has ended does nothing.
   */
  take(waiter: Waiter, options: { since: number; leaving: boolean }): Promise<Delivery | undefined>;
  /** Forgets what this task was given, so that the waiter can wait anew. */
  discard(waiter: Unwoken): Promise<void>;
  unwoken(limit: number): Promise<Unwoken[]>;
  markWoken(waiters: readonly Unwoken[]): Promise<void>;
  /** Those that are kept, and those that have been taken. */
  sentBy(sender: string): Promise<Pick<SentEvent, "id" | "name">[]>;
  remove(ids: readonly string[]): Promise<void>;
  /** Removes up to `limit` events from before this time, and returns how many. */
  expire(before: number, limit: number): Promise<number>;
}
