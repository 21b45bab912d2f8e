/** What has something due on the clock: an agent's tasks, or its triggers. */
export interface Schedule {
  /** Whether it has work in hand, or work that is due already. */
  isBusy(): Promise<boolean>;
  /** In how many milliseconds its next work is due. */
  nextDueInMs(): Promise<number | undefined>;
  /** The clock has jumped ahead by so much. */
  jumped(ms: number): Promise<void>;
}

/** The time by which tasks sleep and time out. Rows are due by the machine's, which differs only in a test. */
export interface Clock {
  now(): number;
  /** How long a task that sleeps stays in memory, in case another of its branches is about to go on. */
  readonly lingerMs: number;
  /** A clock that can jump is told of all that it must then move. */
  track?(schedule: Schedule): void;
}

export const SYSTEM_CLOCK: Clock = { now: Date.now, lingerMs: 1000 };
