/** The subprocess's side of pool.ts. */

import { Worker } from "node:worker_threads";
import { type ErrorInfo, errorInfo, messageOf, TeamError } from "../../core/errors.ts";

/** A job gives its result in pieces, so that no message is large enough to stall the agent. */
export type Jobs = Record<string, (input: never) => AsyncIterable<unknown>>;

export type JobRequest = { name: string; input: unknown };
export type JobReply<Piece> = { piece: Piece } | { done: true } | { error: ErrorInfo };

export function serveJobs(jobs: Jobs): void {
  // V8's own limit leaves buffers out, and a job that spins never sees its parent go. A thread watches both.
  new Worker(
    `setInterval(() => {
      if (process.memoryUsage.rss() > ${Number(process.argv[2]) * 2 ** 20} || process.ppid !== ${process.ppid})
        process.kill(process.pid, "SIGKILL");
    }, 50)`,
    { eval: true },
  ).unref();

  let pieces: AsyncIterator<unknown> | undefined;
  async function replyTo(request: JobRequest | "next"): Promise<JobReply<unknown>> {
    try {
      if (request !== "next") pieces = jobs[request.name]?.(request.input as never)[Symbol.asyncIterator]();
      const next = await pieces?.next();
      return next && !next.done ? { piece: next.value } : { done: true };
    } catch (error) {
      return { error: errorInfo(error instanceof TeamError ? error : new TeamError("internal", messageOf(error))) };
    }
  }
  process.on("message", async (request: JobRequest | "next") => process.send?.(await replyTo(request)));
  // PDF.js leaves promises rejected behind a damaged file, whose error has been reported.
  process.on("unhandledRejection", () => {});
}
