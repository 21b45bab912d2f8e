/** Errors to and from the form in which the journal keeps them. */

import { errorInfo, messageOf, TeamError } from "../core/errors.ts";
import type { Outcome } from "../core/events.ts";
import { restoreReply, storeReply } from "../core/parts.ts";

export function failureOutcome(error: unknown): Outcome {
  if (error instanceof TeamError) {
    return { error: errorInfo(error), partial: error.partial && storeReply(error.partial) };
  }
  const { name = "Error", code } = error instanceof Object ? (error as { name?: string; code?: unknown }) : {};
  return { thrown: { name, message: messageOf(error), ...(typeof code === "string" && { code }) } };
}

/** The agent gets this rebuilt error the first time too, so that it behaves the same in a replay. */
export function errorOf({ error, partial, thrown }: Outcome): Error | undefined {
  if (error) return TeamError.from(error, partial && restoreReply(partial));
  return thrown && Object.assign(new Error(thrown.message), thrown);
}
