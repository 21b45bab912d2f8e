import { TeamError } from "../core/errors.ts";
import type { Logger } from "../core/redaction/logger.ts";

const WINDOW_MS = 60_000;
const MAX_REASONS = 30;

export function unauthenticated(): TeamError {
  return new TeamError("unauthenticated", "The request has no valid credentials.", {
    hint: "Send those of one of the team file's `clients`: a token goes in `Authorization: Bearer` or `X-API-Key`.",
  });
}

/** Tells the log why a token was refused, which its sender is not told. The reason never quotes the token. */
export type LogRefusal = (reason: string) => void;

/** Anyone can send tokens, so each reason is logged once a minute, and only so many of them. */
export function refusalLog(logger: Logger, what: "token" | "webhook" = "token"): LogRefusal {
  const logged = new Set<string>();
  let endsAt = 0;
  return (reason) => {
    if (Date.now() >= endsAt) {
      logged.clear();
      endsAt = Date.now() + WINDOW_MS;
    }
    if (logged.has(reason) || logged.size >= MAX_REASONS) return;
    logged.add(reason);
    logger("warn", `A ${what} was refused.`, { reason });
    if (logged.size === MAX_REASONS) logger("warn", `No more refused ${what}s are logged for up to a minute.`);
  };
}
