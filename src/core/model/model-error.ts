import type { ErrorCode } from "../error-codes.ts";
import { TeamError, type TeamErrorOptions } from "../errors.ts";
import { Retryable, retry } from "../retry.ts";
import type { CallTokens } from "./model.ts";

/** A provider that asks for a longer wait is treated as unavailable, so that the next model gets its turn. */
const BACKOFF = { firstMs: 500, maxMs: 8000, maxRetryAfterMs: 60_000 };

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

  constructor(code: ErrorCode & `model_${string}`, message: string, options: ModelErrorOptions) {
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
export function withRetries<T>(request: () => Promise<T>, signal: AbortSignal, retries = 2): Promise<T> {
  const failed = (error: unknown): never => {
    throw error instanceof ModelError && error.retry ? new Retryable(error, error.retry.afterMs) : error;
  };
  return retry(() => request().catch(failed), { ...BACKOFF, retries }, signal);
}
