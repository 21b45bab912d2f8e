/** Parsers run in subprocesses, so that a file which hangs one or fills its memory costs only that file. */

import { type ChildProcess, fork } from "node:child_process";
import { availableParallelism } from "node:os";
import { type ErrorInfo, TeamError } from "../core/errors.ts";
import { packagePath } from "../core/modules/installation.ts";
import { abortable, concurrencyLimit } from "../core/waiting.ts";
import { type Document, type DocumentFile, unreadable } from "./document.ts";
import type { Format } from "./format.ts";

export interface ReadRequest {
  format: Exclude<Format, "text" | "markdown">;
  file: DocumentFile;
}

export type ReadReply = { document: Document } | { error: ErrorInfo };

export const READERS: number = Math.min(2, availableParallelism());
const TIME_LIMIT_MS = 120_000;
const MEMORY_LIMIT_MB = 1024;
const IDLE_MS = 5000;

const idle = new Map<ChildProcess, NodeJS.Timeout>();
const inTurn = concurrencyLimit(READERS);

function take(): ChildProcess {
  for (const [child, timer] of idle) {
    idle.delete(child);
    clearTimeout(timer);
    if (child.connected) return child;
  }
  // A parser has no use for the agent's secrets.
  const { NODE_PATH, SystemRoot } = process.env;
  return fork(packagePath("dist/reader-process.js"), [String(MEMORY_LIMIT_MB)], {
    env: { NODE_PATH, SystemRoot },
    execArgv: [`--max-old-space-size=${MEMORY_LIMIT_MB}`, "--max-semi-space-size=8"],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  }).on("error", () => {});
}

/** An idle reader keeps nothing alive, and ends by itself when this process does. */
function rest(child: ChildProcess): void {
  child.unref();
  child.channel?.unref();
  const retire = (): void => {
    idle.delete(child);
    child.kill("SIGKILL");
  };
  idle.set(child, setTimeout(retire, IDLE_MS).unref());
}

async function exchange(request: ReadRequest, timeLimitMs: number, signal?: AbortSignal): Promise<ReadReply> {
  signal?.throwIfAborted();
  const child = take();
  const hint = "If it is not damaged, split it into smaller files.";
  let timer: NodeJS.Timeout | undefined;
  const reply = new Promise<ReadReply>((resolve, reject) => {
    timer = setTimeout(() => reject(unreadable(`it takes over ${timeLimitMs / 1000} s to read`, hint)), timeLimitMs);
    child.once("message", resolve).once("close", (_, ending) => {
      if (ending === "SIGKILL" || ending === "SIGABRT")
        return reject(unreadable(`it takes over ${MEMORY_LIMIT_MB} MB of memory to read`, hint));
      reject(new TeamError("document_unreadable", "its reader stopped", { hint: "Try again.", transient: true }));
    });
    child.send(request);
  });
  try {
    const answered = await (signal ? abortable(reply, signal) : reply);
    rest(child.removeAllListeners("close"));
    return answered;
  } catch (error) {
    child.kill("SIGKILL");
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

export async function readInSubprocess(
  request: ReadRequest,
  signal?: AbortSignal,
  timeLimitMs: number = TIME_LIMIT_MS,
): Promise<Document> {
  const reply = await inTurn(() => exchange(request, timeLimitMs, signal));
  if ("error" in reply) throw TeamError.from(reply.error);
  return reply.document;
}
