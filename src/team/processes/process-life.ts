import type { Slice } from "../../config/slice.ts";
import { jsonLogger, type Logger, redactor } from "../../core/redaction/logger.ts";
import { ignore } from "../../core/waiting.ts";
import { failThrower } from "../../runtime/scope.ts";

/** How long a process that has been replaced stays for its open requests. A run's default limit is as long. */
export const LINGER_MS = 600_000;

/** A stop, by `Scheduler.stop`'s rules. */
export type Drain = [drainMs: number, finishMs: number];

/** Half of the team's `drain` is for tasks to finish in, and the other half for the calls that are in flight by then. */
export function drainOf({ drain }: Pick<Slice["shared"], "drain">): Drain {
  return [drain, drain / 2];
}

/**
 * One task's forgotten promise or timer must not take the agent's other tasks down with it.
 * This is for processes that are ours alone, and never for a program that embeds a team.
 */
export function surviveStrayErrors(
  { name, secrets }: Pick<Slice, "name" | "secrets">,
  write: (line: string) => void,
): void {
  // A reload may add to the secrets.
  const logger: Logger = (...entry) => jsonLogger(name, redactor(secrets), write)(...entry);
  process.on("unhandledRejection", (error) => logger("error", "A promise was rejected and never awaited.", { error }));
  process.on("uncaughtException", (error) => {
    logger("error", "An exception was thrown where nothing could catch it, such as in a timer.", { error });
    failThrower(error);
  });
  // Logging that standard error has closed would fail in the same way, without end.
  process.stderr.on("error", ignore);
}

/** Resolves at the first SIGINT or SIGTERM, with whether to drain. After that a SIGINT ends the process at once. */
export function stopRequested(): Promise<boolean> {
  return new Promise((resolve) => {
    const interrupt = (): void => resolve(false);
    process.once("SIGINT", interrupt);
    // A second `down` must not cut the calls for which the first one waits.
    process.on("SIGTERM", () => {
      process.off("SIGINT", interrupt);
      resolve(true);
    });
  });
}
