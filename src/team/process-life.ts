import type { Slice } from "../config/slice.ts";
import { jsonLogger, redactor } from "../core/logger.ts";

/** How long running tasks get to finish when a process is told to end. */
export const DRAIN_MS = 8000;

/** One task's forgotten promise must not take the agent's other tasks down with it. */
export function surviveStrayRejections(
  { name, secrets }: Pick<Slice, "name" | "secrets">,
  write: (line: string) => void,
): void {
  const logger = jsonLogger(name, redactor(secrets), write);
  process.on("unhandledRejection", (error) => logger("error", "A promise was rejected and never awaited.", { error }));
}

/** Resolves at the first SIGINT or SIGTERM, with how long to drain. A second one ends the process at once. */
export function stopRequested(): Promise<number> {
  return new Promise((resolve) => {
    process.once("SIGINT", () => resolve(0));
    process.once("SIGTERM", () => resolve(DRAIN_MS));
  });
}
