/** Rejects with the signal's own reason, which Node's timers would wrap. A time that has passed counts as none. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout>;
  const elapsed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, Math.max(ms, 0));
  });
  return signal ? abortable(elapsed, signal).finally(() => clearTimeout(timer)) : elapsed;
}

/** Stops waiting for `work` when the signal aborts, whether or not the work heeds it. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/**
 * Gives a function that runs at most `count` pieces of work at once, in the order they come. Work whose signal aborts
 * while it waits leaves the line.
 */
export function concurrencyLimit(count: number): <T>(work: () => Promise<T>, signal?: AbortSignal) => Promise<T> {
  const waiting: (() => void)[] = [];
  let free = count;
  function release(): void {
    const next = waiting.shift();
    if (next) next();
    else free += 1;
  }
  return async (work, signal) => {
    if (free > 0) free -= 1;
    else {
      const turn = new Promise<void>((resume) => waiting.push(resume));
      await (signal ? abortable(turn, signal) : turn).catch((reason: unknown) => {
        void turn.then(release);
        throw reason;
      });
    }
    try {
      return await work();
    } finally {
      release();
    }
  };
}

/** Runs the work of one key in the order in which it comes, and that of different keys side by side. */
export class Turns {
  readonly #last = new Map<string, Promise<void>>();

  take<T>(key: string, work: () => Promise<T>): Promise<T> {
    const result = this.#last.get(key)?.then(work) ?? work();
    const forget = (): void => {
      if (this.#last.get(key) === turn) this.#last.delete(key);
    };
    const turn: Promise<void> = result.then(forget, forget);
    this.#last.set(key, turn);
    return result;
  }

  /** Resolves once the key's work so far has ended. */
  ended(key: string): Promise<void> | undefined {
    return this.#last.get(key);
  }
}

/** Exponential, with jitter so that callers who failed together do not return together. */
export function backoffMs(failures: number, firstMs: number, maxMs: number): number {
  return Math.min(maxMs, firstMs * 2 ** failures) * (0.75 + Math.random() / 4);
}

/** The longest delay that a timer takes; a longer one would fire at once. */
export const MAX_TIMER_MS: number = 2 ** 31 - 1;

export function ignore(): void {}

/** The loser of a race is often never awaited, and its failure must not end the process. */
export function unawaited<T>(result: Promise<T>): Promise<T> {
  result.catch(ignore);
  return result;
}
