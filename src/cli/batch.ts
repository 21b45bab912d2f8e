import { setMaxListeners } from "node:events";
import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import type { Connection } from "../a2a/client/connection.ts";
import { errorInfo, messageOf, TeamError } from "../core/errors.ts";
import type { CallerData } from "../core/task/extension.ts";
import { RemoteTask } from "../core/task/remote-task.ts";
import { type RunResult, resultOf } from "../core/task/result.ts";
import { utf8Text } from "../core/text/encoding.ts";
import { readAttachments } from "./attachments.ts";
import { dataPart } from "./data-part.ts";
import { requestUnlessInterrupted } from "./interruption.ts";
import { requireUnused, writtenResult } from "./output-folder.ts";
import { printJson } from "./terminal.ts";

const lineSchema = z
  .strictObject({ text: z.string().nullish(), data: dataPart.optional(), files: z.array(z.string()).nullish() })
  .refine(({ text, data, files }) => (text ?? data ?? files?.[0]) !== undefined, "it has no text, data or files");

export interface Batch {
  file: string;
  lines: { number: number; text: string }[];
}

export interface BatchOptions {
  concurrency: number;
  data: CallerData;
  out?: string | undefined;
  force?: boolean | undefined;
}

export function readBatch(file: string): Batch {
  try {
    const text = utf8Text(readFileSync(file === "-" ? 0 : file));
    const lines = text.split(/\r\n|[\r\n]/).map((line, index) => ({ number: index + 1, text: line.trim() }));
    return { file, lines: lines.filter((line) => line.text !== "") };
  } catch (error) {
    throw new TeamError("usage", `${file} cannot be read: ${messageOf(error)}.`, {
      hint: 'A batch is UTF-8, with one {"text": "..."} a line.',
    });
  }
}

function parseLine(file: string, { number, text }: Batch["lines"][number]): z.infer<typeof lineSchema> {
  try {
    return lineSchema.parse(JSON.parse(text));
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const cause = issue ? `${issue.path.join(".") || "the line"}: ${issue.message}` : "it is not JSON";
    throw new TeamError("batch_line_invalid", `${file}:${number}: ${cause}.`, {
      hint: 'Write each line as {"text": "...", "data": {...}, "files": ["path"]}, with any of those three keys.',
    });
  }
}

function failedResult(error: TeamError): RunResult {
  const usage = { modelCalls: 0, inputTokens: 0, outputTokens: 0, costUsd: 0, complete: !error.transient };
  return { ...resultOf(new RemoteTask()), state: "failed", usage, error: errorInfo(error) };
}

/** Prints one result for each line, in order. A line that cannot be sent gets a failed result, and the rest go on. */
export async function runBatch(
  connection: Connection,
  batch: Batch,
  options: BatchOptions,
  interrupted: AbortSignal,
): Promise<void> {
  const results = new Map<number, RunResult>();
  const queue = batch.lines.entries();
  const { out, force } = options;
  let printed = 0;
  let allWritten = true;
  if (out) requireUnused(out, force ? [] : batch.lines.map(({ number }) => String(number)));
  setMaxListeners(0, interrupted);

  async function send(line: Batch["lines"][number]): Promise<RunResult> {
    const { text, data, files } = parseLine(batch.file, line);
    const paths = (files ?? []).map((path) => resolve(dirname(batch.file), path));
    const content = { text: text ?? "", data: data ?? undefined, files: readAttachments(paths) };
    const task = await requestUnlessInterrupted(connection, { content, data: options.data }, interrupted);
    if (!out) return resultOf(task);
    const { result, written } = writtenResult(task, join(out, String(line.number)), force);
    allWritten &&= written;
    return result;
  }

  async function work(): Promise<void> {
    for (const [index, line] of queue) {
      if (interrupted.aborted) return;
      const result = await send(line).catch((error: unknown) => {
        if (error instanceof TeamError) return failedResult(error);
        throw error;
      });
      results.set(index, result);
      for (; results.has(printed); printed += 1) {
        printJson(results.get(printed));
        results.delete(printed);
      }
    }
  }

  await Promise.all(Array.from({ length: Math.min(options.concurrency, batch.lines.length) }, work));
  process.exitCode = printed === batch.lines.length && allWritten ? 0 : 1;
}
