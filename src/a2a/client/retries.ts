import { TeamError } from "../../core/errors.ts";
import { abortable, backoffMs, MAX_TIMER_MS, sleep } from "../../core/waiting.ts";
import type { ConnectionSettings, RequestOptions } from "./connection.ts";
import { timedOut, unreachable } from "./failures.ts";
import type { Exchange } from "./transport.ts";

const MEMBER_RESTART_MS = 60_000;
/** Under a run's default of ten minutes, so that the error names the peer and not the run. */
const FOREIGN_TIMEOUT_MS = 5 * 60_000;
const RETRIES = 3;
/** More than two of our heartbeats. */
export const SILENCE_MS = 40_000;
const MAX_RETRY_AFTER_MS = 120_000;
/** What a call gets to hear its result when its time ran out while its task was parked. */
const LAST_LOOK_MS = 5000;

export interface Attempt {
  exchange: Exchange;
  /** Hearing from the peer starts the count of failures again. */
  heard(): void;
  /** The time is up, and the attempt may only look at how things stand. */
  overdue: boolean;
  /** Set when another attempt could have the work done twice. */
  last?: boolean;
}

/** Repeats `attempt` while it fails for passing reasons, within the edge's timeout and retries. */
export async function withTimeoutAndRetries<T>(
  settings: ConnectionSettings,
  { signal, person, groups, elapsedMs = 0 }: RequestOptions & { elapsedMs?: number },
  attempt: (attempt: Attempt) => Promise<T>,
): Promise<T> {
  const { name, member, silenceMs = SILENCE_MS, timeoutMs: given } = settings;
  const { retries = member && !given ? Infinity : RETRIES } = settings;
  const timeoutMs = (given ?? (member ? 0 : FOREIGN_TIMEOUT_MS)) || Infinity;
  const windows = given ? retries + 1 : 1;
  // The clock runs through dropped connections, or a peer that keeps dropping them would never time out.
  const startedAt = performance.now() - elapsedMs;
  const usedMs = (): number => performance.now() - startedAt;
  let window = Math.floor(elapsedMs / timeoutMs);
  let failures = 0;
  let failingSince = 0;
  const heard = (): void => {
    failures = 0;
  };
  for (;;) {
    const overdue = window >= windows;
    const leftMs = overdue ? LAST_LOOK_MS : Math.max(0, (window + 1) * timeoutMs - usedMs());
    const timeout = leftMs > MAX_TIMER_MS ? undefined : new AbortController();
    const timer = timeout && setTimeout(() => timeout.abort(), leftMs);
    const bounded = timeout ? AbortSignal.any([signal, timeout.signal]) : signal;
    const exchange: Exchange = { credentials: {}, signal: bounded, silenceMs };
    const current: Attempt = { exchange, heard, overdue };
    let error: unknown;
    try {
      const credentials = settings.headers(person, groups);
      exchange.credentials = await (member ? credentials : abortable(credentials, bounded));
      return await attempt(current);
    } catch (thrown) {
      error = thrown;
    } finally {
      clearTimeout(timer);
    }
    signal.throwIfAborted();
    if (error instanceof TeamError && !error.transient) throw error;
    if (timeout?.signal.aborted || overdue) {
      window += 1;
      if (window >= windows || current.last) throw timedOut(name, timeoutMs, Math.min(window, windows));
      continue;
    }
    if (failures === 0) failingSince = Date.now();
    failures += 1;
    const failure = error instanceof TeamError ? error : unreachable(name, error);
    if (!failure.transient || current.last) throw failure;
    if (failures > retries || (retries === Infinity && Date.now() - failingSince > MEMBER_RESTART_MS)) throw failure;
    const { retryAfterMs = 0 } = exchange;
    const backoff = retries === Infinity ? backoffMs(failures, 25, 1000) : backoffMs(failures, 125, 5000);
    const pauseMs = Math.max(retryAfterMs, backoff);
    if (retryAfterMs > MAX_RETRY_AFTER_MS || usedMs() + pauseMs >= windows * timeoutMs) {
      const asked = retryAfterMs ? ` It asks for a pause of ${Math.ceil(retryAfterMs / 1000)} s.` : "";
      throw new TeamError<string>(failure.code, failure.message + asked, { hint: failure.hint, transient: true });
    }
    // A dropped connection that is back at the next try keeps nobody waiting.
    if (failures > 1 || retryAfterMs > 0) settings.onRetry?.(failure);
    await sleep(pauseMs, signal);
    window = Math.max(window, Math.floor(usedMs() / timeoutMs));
  }
}
