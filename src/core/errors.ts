import type { Reply } from "./agent/content.ts";
import type { ErrorCode } from "./error-codes.ts";

/** An error as it is stored and as callers see it. */
export type ErrorInfo = {
  code: string;
  message: string;
  hint?: string;
  /** Trying again later may succeed. */
  transient?: boolean;
  /** What failed may have taken effect all the same. */
  uncertain?: boolean;
};

export interface TeamErrorOptions {
  hint?: string | undefined;
  transient?: boolean | undefined;
  uncertain?: boolean | undefined;
  /** For the `Retry-After` header. */
  retryAfterS?: number | undefined;
  /** What the task had produced when it failed. It stays in the result. */
  partial?: Reply | undefined;
  cause?: unknown;
}

// A user's agent may load a second copy of this package, which `instanceof` alone would not recognise.
const BRAND: unique symbol = Symbol.for("a2a-team.TeamError");

/**
 * An error whose text is meant for the caller. The text of any other exception stays in the agent's log.
 * Our own codes are those of the catalogue. `TeamError<string>` passes on a code that was given elsewhere.
 */
export class TeamError<Code extends string = ErrorCode> extends Error {
  override readonly name = "TeamError";
  readonly [BRAND] = true;
  readonly code: string;
  readonly hint: string | undefined;
  readonly transient: boolean;
  readonly uncertain: boolean;
  readonly retryAfterS: number | undefined;
  readonly partial: Reply | undefined;

  constructor(code: NoInfer<Code>, message: string, options: TeamErrorOptions = {}) {
    super(message, options.cause === undefined ? undefined : { cause: options.cause });
    this.code = code;
    this.hint = options.hint;
    this.transient = options.transient ?? false;
    this.uncertain = options.uncertain ?? false;
    this.retryAfterS = options.retryAfterS;
    this.partial = options.partial;
  }

  static override [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === "object" && value !== null && BRAND in value;
  }

  static from(info: ErrorInfo, partial?: Reply): TeamError {
    return new TeamError<string>(info.code, info.message, { ...info, partial });
  }
}

export function errorInfo({ code, message, hint, transient, uncertain }: TeamError): ErrorInfo {
  return { code, message, ...(hint && { hint }), ...(transient && { transient }), ...(uncertain && { uncertain }) };
}

/** Whether `error` is one of ours or Node's with one of these codes. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Object && "code" in error && codes.includes(String(error.code));
}

export function messageOf(error: unknown): string {
  return error instanceof Object && "message" in error ? String(error.message) : String(error);
}

/** What went wrong and, if it is known, what to do about it. */
export function problemOf(error: unknown): string {
  return error instanceof TeamError && error.hint ? `${error.message} ${error.hint}` : messageOf(error);
}
