import { TeamError, type TeamErrorOptions } from "../errors.ts";
import { backoffMs, sleep } from "../waiting.ts";
import type { CallTokens } from "./model.ts";

const DEFAULT_RETRIES = 2;
/** A provider that asks for a longer wait is treated as unavailable, so that the next model gets its turn. */
const MAX_RETRY_AFTER_MS = 60_000;

interface ModelErrorOptions extends TeamErrorOptions {
  /** The same request is worth sending again at once, or after the time that the provider named. */
  retry?: { afterMs: number | undefined } | undefined;
  /** The model had begun to answer, so the provider may charge for the call. */
  charged?: { tokens: CallTokens | undefined } | undefined;
}

/** The failure of one request to a model. */
export class ModelError extends TeamError {
  readonly retry: ModelErrorOptions["retry"];
  readonly charged: ModelErrorOptions["charged"];

  constructor(code: `model_${string}`, message: string, options: ModelErrorOptions) {
    super(code, message, options);
    this.retry = options.retry;
    this.charged = options.charged;
  }

  // TeamError's own test would accept any TeamError.
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof TeamError && "charged" in value;
  }
}

/** Repeats a request to a model for as long as it fails in a way that passes. */
export async function withRetries<T>(
  request: () => Promise<T>,
  signal: AbortSignal,
  retries: number = DEFAULT_RETRIES,
): Promise<T> {
  for (let failures = 0; ; failures += 1) {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof ModelError) || !error.retry || failures >= retries) throw error;
      const waitMs = error.retry.afterMs ?? backoffMs(failures, 500, 8000);
      if (waitMs > MAX_RETRY_AFTER_MS) throw error;
      await sleep(waitMs, signal);
    }
  }
}
