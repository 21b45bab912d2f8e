import type { Basis, ReviewState, Source, Verdict } from "../agent/content.ts";
import type { ErrorInfo } from "../errors.ts";
import type { Json } from "../json.ts";
import type { Question, Usage, Waiting } from "./extension.ts";
import { dataOf, describeFile, isFile } from "./parts.ts";
import type { RemoteTask } from "./remote-task.ts";
import type { Part, TaskState } from "./wire.ts";

/** What `ask --json` and `show --json` print. */
export interface RunResult {
  run: string;
  conversation: string;
  state: TaskState;
  question: Question | null;
  /** While the run sleeps, or waits for an event or for someone else. */
  waiting: Waiting | null;
  text: string;
  data: Json;
  basis: Basis | null;
  sources: Source[];
  files: { name: string; mediaType: string; size: number; url?: string }[];
  agents: string[];
  review: ReviewState;
  verdicts: Verdict[];
  usage: Usage;
  models: string[];
  durationMs: number;
  warnings: string[];
  error: ErrorInfo | null;
}

const UNKNOWN_USAGE: Usage = { modelCalls: 0, inputTokens: 0, outputTokens: 0, costUsd: null, complete: false };

function sizeOf({ raw = "" }: Part): number {
  if (typeof raw !== "string") return raw.size;
  return Math.floor((raw.length * 3) / 4) - (raw.slice(-2).split("=").length - 1);
}

export function resultOf(task: RemoteTask): RunResult {
  const { data, parts } = task;
  return {
    run: task.id,
    conversation: task.contextId,
    state: task.state,
    question: task.question,
    waiting: data.waiting ?? null,
    text: task.text,
    data: dataOf(parts) ?? null,
    basis: data.basis ?? null,
    sources: data.sources ?? [],
    files: parts.filter(isFile).map((part, index) => ({
      ...describeFile(part, index),
      size: sizeOf(part),
      ...(part.url && { url: part.url }),
    })),
    agents: data.agents ?? [],
    review: data.review ?? "none",
    verdicts: data.verdicts ?? [],
    usage: data.usage ?? UNKNOWN_USAGE,
    models: data.models ?? [],
    durationMs: data.durationMs ?? 0,
    warnings: data.warnings ?? [],
    error: task.error,
  };
}
