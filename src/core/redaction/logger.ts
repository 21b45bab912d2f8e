import { inspect } from "node:util";
import type { Redact } from "./redaction.ts";

export { type Redact, redactor, unfinishedSecret } from "./redaction.ts";

export type LogLevel = "info" | "warn" | "error";

export type Logger = (level: LogLevel, message: string, fields?: Record<string, unknown>) => void;

/** Anything can be thrown, even what JSON cannot hold. */
function describe(error: unknown): string | undefined {
  if (error === undefined || typeof error === "string") return error;
  return error instanceof Error ? error.stack : inspect(error, { maxStringLength: null });
}

/** Writes one JSON object a line. An `error` field is written as its stack. */
export function jsonLogger(agent: string, redact: Redact, write: (line: string) => void): Logger {
  return (level, message, { error, ...fields } = {}) => {
    const line = { time: new Date().toISOString(), level, agent, message, ...fields, error: describe(error) };
    write(`${JSON.stringify(redact(line))}\n`);
  };
}

/** Whether a line of a process's output is one that `jsonLogger` wrote, and so has been redacted. */
export function isLogLine(line: string): boolean {
  return /^\{"time":"[^"]+","level":"(info|warn|error)","agent":"[^"]+","message":/.test(line);
}
