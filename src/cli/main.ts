#!/usr/bin/env node
import { hasCode } from "../core/errors.ts";
import { reportFailure } from "./failure.ts";
import { createProgram } from "./program.ts";

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (error) => {
  if (!hasCode(error, "EPIPE")) throw error;
});

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = reportFailure(error, process.argv.includes("--json"));
}
// An agent's own code may hold the event loop open, so the process is ended once its output is flushed.
process.stdout.write("", () => process.stderr.write("", () => process.exit()));
