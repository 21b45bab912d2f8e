/** Runs jobs in subprocesses, so that a file which hangs a parser or fills its memory costs only that job. */

import { type ChildProcess, fork } from "node:child_process";
import { TeamError } from "../../core/errors.ts";
import { abortable, concurrencyLimit, ignore, unawaited } from "../../core/waiting.ts";
import type { JobReply, JobRequest, Jobs } from "./serve.ts";

export interface JobOptions<Piece> {
  signal?: AbortSignal | undefined;
  /** Counts only the time for which the subprocess is awaited. */
  timeLimitMs: number;
  /** Words the error for a job that passes a limit. `limit` is "120 s" or "1024 MB of memory". */
  overLimit(limit: string): TeamError;
  /** The subprocess makes the next piece while this takes one, and no more than that. */
  onPiece(piece: Piece): void | Promise<void>;
}

type PieceOf<Job> = Job extends (input: never) => AsyncIterable<infer Piece> ? Piece : never;

export type RunJob<Table extends Jobs> = <Name extends keyof Table & string>(
  name: Name,
  input: Parameters<Table[Name]>[0],
  options: JobOptions<PieceOf<Table[Name]>>,
) => Promise<void>;

const MEMORY_LIMIT_MB = 1024;
const IDLE_MS = 5000;

/** `entry` gives the path of a module that calls `serveJobs`. */
export function subprocessPool<Table extends Jobs>(entry: () => string, size: number): RunJob<Table> {
  const idle = new Map<ChildProcess, NodeJS.Timeout>();
  const inTurn = concurrencyLimit(size);

  function take(): ChildProcess {
    for (const [child, timer] of idle) {
      idle.delete(child);
      clearTimeout(timer);
      if (child.connected) return child;
    }
    // A job has no use for the agent's secrets.
    const { NODE_PATH, SystemRoot } = process.env;
    return fork(entry(), [String(MEMORY_LIMIT_MB)], {
      env: { NODE_PATH, SystemRoot },
      execArgv: [`--max-old-space-size=${MEMORY_LIMIT_MB}`, "--max-semi-space-size=8"],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    }).on("error", ignore);
  }

  /** An idle subprocess keeps nothing alive, and ends by itself when this process does. */
  function rest(child: ChildProcess): void {
    child.unref();
    child.channel?.unref();
    const retire = (): void => {
      idle.delete(child);
      child.kill("SIGKILL");
    };
    idle.set(child, setTimeout(retire, IDLE_MS).unref());
  }

  return (name, input, options) =>
    inTurn(async () => {
      options.signal?.throwIfAborted();
      const child = take();
      const last = await converse(child, { name, input }, options).catch((error: unknown) => {
        child.kill("SIGKILL");
        throw error;
      });
      rest(child);
      if ("error" in last) throw TeamError.from(last.error);
    });
}

/** Asks for piece after piece, and gives the reply that ends the job. */
async function converse<Piece>(
  child: ChildProcess,
  job: JobRequest,
  { signal, timeLimitMs, overLimit, onPiece }: JobOptions<Piece>,
): Promise<JobReply<Piece>> {
  let leftMs = timeLimitMs;
  let timer: NodeJS.Timeout | undefined;
  const ended = new Promise<never>((_, reject) => {
    child.removeAllListeners("close").once("close", (_code, ending) => {
      if (ending === "SIGKILL" || ending === "SIGABRT") return reject(overLimit(`${MEMORY_LIMIT_MB} MB of memory`));
      reject(new TeamError("document_unreadable", "its reader stopped", { hint: "Try again.", transient: true }));
    });
  });
  const send = (request: JobRequest | "next"): Promise<JobReply<Piece>> => {
    const reply = new Promise<JobReply<Piece>>((resolve) => child.once("message", resolve).send(request));
    return unawaited(Promise.race([reply, ended]));
  };
  for (let coming = send(job); ; ) {
    const started = performance.now();
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(overLimit(`${timeLimitMs / 1000} s`)), leftMs);
    });
    const awaited = Promise.race([coming, late]);
    const reply = await (signal ? abortable(awaited, signal) : awaited).finally(() => clearTimeout(timer));
    leftMs -= performance.now() - started;
    if (!("piece" in reply)) return reply;
    coming = send("next");
    await onPiece(reply.piece);
  }
}
