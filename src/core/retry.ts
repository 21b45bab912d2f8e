import { backoffMs, sleep } from "./waiting.ts";

/** What a request throws in order to be made again. `cause` is thrown in its place once the retries are spent. */
export class Retryable extends Error {
  /** The pause that the server asked for. */
  readonly afterMs: number | undefined;

  constructor(cause: Error, afterMs?: number) {
    super(cause.message, { cause });
    this.afterMs = afterMs;
  }
}

export interface RetryPolicy {
  retries: number;
  firstMs: number;
  maxMs: number;
  /** A server that asks for a longer pause is given up on. */
  maxRetryAfterMs?: number;
}

export async function retry<T>(
  request: (failures: number) => Promise<T>,
  { retries, firstMs, maxMs, maxRetryAfterMs = maxMs }: RetryPolicy,
  signal: AbortSignal,
): Promise<T> {
  for (let failures = 0; ; failures += 1) {
    try {
      return await request(failures);
    } catch (error) {
      if (!(error instanceof Retryable)) throw error;
      if (failures >= retries || (error.afterMs ?? 0) > maxRetryAfterMs) throw error.cause;
      await sleep(error.afterMs ?? backoffMs(failures, firstMs, maxMs), signal);
    }
  }
}

/** Reads a Retry-After header, which holds seconds or a date. Undefined when it names no time that is yet to come. */
export function retryAfterMs(header: string | null | undefined): number | undefined {
  const ms = /^\d+(\.\d+)?$/.test(header ?? "") ? Number(header) * 1000 : Date.parse(header ?? "") - Date.now();
  return ms > 0 ? ms : undefined;
}
