import type { Slice } from "../../config/slice.ts";
import { jsonLogger, redactor } from "../../core/redaction/logger.ts";
import { ignore } from "../../core/waiting.ts";
import { failThrower } from "../../runtime/scope.ts";

/** How long running tasks get to finish when a process is told to end. */
export const DRAIN_MS = 8000;

/**
 * One task's forgotten promise or timer must not take the agent's other tasks down with it.
 * This is for processes that are ours alone, and never for a program that embeds a team.
 */
export function surviveStrayErrors(
  { name, secrets }: Pick<Slice, "name" | "secrets">,
  write: (line: string) => void,
): void {
  const logger = jsonLogger(name, redactor(secrets), write);
  process.on("unhandledRejection", (error) => logger("error", "A promise was rejected and never awaited.", { error }));
  process.on("uncaughtException", (error) => {
    logger("error", "An exception was thrown where nothing could catch it, such as in a timer.", { error });
    failThrower(error);
  });
  // Logging that standard error has closed would fail in the same way, without end.
  process.stderr.on("error", ignore);
}

/** Resolves at the first SIGINT or SIGTERM, with how long to drain. A second one ends the process at once. */
export function stopRequested(): Promise<number> {
  return new Promise((resolve) => {
    process.once("SIGINT", () => resolve(0));
    process.once("SIGTERM", () => resolve(DRAIN_MS));
  });
}
