export type { TimelineEntry } from "../core/task/extension.ts";
export type { RunResult } from "../core/task/result.ts";
export type { RunInput, SendOptions } from "./message.ts";
export type { RunState } from "./session.ts";
export { type Run, type RunOptions, useRun } from "./use-run.ts";
