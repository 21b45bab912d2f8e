/** Runs one confined command, and ends its whole process tree at the first limit that it passes. */

import { spawn } from "node:child_process";
import type { Readable } from "node:stream";
import type { Limit, SandboxFile, SandboxJob, SandboxResult, SandboxSettings } from "../core/agent/sandbox.ts";
import { messageOf, TeamError } from "../core/errors.ts";
import { ignore, MAX_TIMER_MS } from "../core/waiting.ts";
import type { Launch } from "./backend.ts";

const MEASURE_EVERY_MS = 50;
const SETUP_MS = 60_000;
/** How long a process that left the group may keep the pipes open. Only an unconfined one can. */
const DRAIN_MS = 2000;

/**
 * Descriptor 3 says that the sandbox stands, which tells its failure from the command's. Descriptor 4 carries
 * the new files out, since the working folder exists only inside. The inputs are dated long ago, and so are skipped.
 */
const LAUNCHER = `
[ -z "$1" ] || cp -Rp "$1/." "$2" || exit
cd "$2" || exit
collect=$3
shift 3
echo >&3
"$@" 2>&1 3>&- 4>&- 5>&-
status=$?
[ -z "$collect" ] || find . -type f -mtime -2 -exec sh -c '
  for file; do printf "%s\\0" "$file"; base64 <"$file"; printf "\\0"; done' sh {} + >&4
exit $status`;

function sizeText(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.round(bytes / 1024)} KB` : `${Math.round(bytes / 2 ** 20)} MB`;
}

function limitText(limit: Limit, { time, memory, processes, disk, output }: SandboxSettings): string {
  const passed = {
    time: `ran for more than ${time / 1000} s`,
    memory: `used more than ${sizeText(memory)} of memory`,
    processes: `ran more than ${processes} processes`,
    disk: `filled its ${sizeText(disk)} of disk`,
    output: `printed more than ${sizeText(output)}`,
  };
  return `It ${passed[limit]}, and was stopped (sandbox.${limit}).`;
}

/** Keeps a stream's first `maxBytes`. */
function capture(stream: unknown, maxBytes: number, onOverflow: () => void): () => string {
  const chunks: Buffer[] = [];
  let size = 0;
  (stream as Readable).on("data", (chunk: Buffer) => {
    if (size < maxBytes) chunks.push(chunk.subarray(0, maxBytes - size));
    size += chunk.length;
    if (size > maxBytes) onOverflow();
  });
  return () => Buffer.concat(chunks).toString();
}

function unpack(packed: string): SandboxFile[] {
  const files = [...packed.matchAll(/\.\/([^\0]+)\0([^\0]*)\0/g)];
  return files.map(([, name = "", body = ""]) => ({ name, bytes: Buffer.from(body, "base64") }));
}

function unavailable(cause: string): TeamError {
  const message = `The sandbox could not start: ${cause.trim().slice(0, 500)}`;
  if (/Can't (mount on symlink|create file|mkdir|find source path)/.test(cause)) {
    return new TeamError("sandbox_unavailable", message, { hint: "Correct or remove that path in sandbox.read." });
  }
  return new TeamError("sandbox_unavailable", message, {
    hint: [
      "Allow unprivileged user namespaces (see docs/sandbox.md).",
      "In Docker, that takes --security-opt for each of seccomp=unconfined, apparmor=unconfined and systempaths=unconfined",
      "(which unmasks /proc), and label=disable under SELinux.",
      "Or write `sandbox: none` in the team file to run code unconfined.",
    ].join(" "),
  });
}

export async function supervise(
  launch: Launch,
  job: SandboxJob,
  settings: SandboxSettings,
  env: Record<string, string>,
): Promise<SandboxResult> {
  const input = job.files?.length ? launch.input : "";
  const script = ["/bin/sh", "-c", LAUNCHER, "sandbox", input, launch.work, job.collect ? "yes" : ""];
  const [program = "", ...args] = [...launch.prefix, ...script, ...job.command];
  const child = spawn(program, args, {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "pipe", "pipe", "pipe", "pipe"],
  });
  const pipes: unknown[] = child.stdio;
  let limit: Limit | undefined;
  let started = false;

  function kill(): void {
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // The group has already ended.
    }
  }
  function stop(reason: Limit | undefined): void {
    limit ??= reason;
    if (reason) kill();
  }

  const output = capture(pipes[1], settings.output, () => stop("output"));
  const complaints = capture(pipes[2], 4096, ignore);
  const packed = capture(pipes[4], Math.min(1.5 * settings.disk, 2 ** 28), () => stop("disk"));
  const info = capture(pipes[5], 4096, ignore);
  let timer = setTimeout(kill, SETUP_MS);
  const measuring = setInterval(() => started && stop(launch.exceeded?.(info())), MEASURE_EVERY_MS);
  (pipes[3] as Readable).on("data", () => {
    if (started) return;
    started = true;
    clearTimeout(timer);
    timer = setTimeout(() => stop("time"), Math.min(settings.time, MAX_TIMER_MS));
  });
  child.once("exit", () => {
    clearInterval(measuring);
    kill();
    setTimeout(() => {
      for (const pipe of child.stdio) pipe?.destroy();
    }, DRAIN_MS).unref();
  });
  job.signal?.addEventListener("abort", kill);
  if (job.signal?.aborted) kill();

  try {
    const exitCode = await new Promise<number | null>((resolve, reject) => {
      child.once("close", resolve).once("error", (error) => reject(unavailable(messageOf(error))));
    });
    job.signal?.throwIfAborted();
    if (!started) throw unavailable(complaints());
    if (!limit) return { exitCode, output: output(), files: unpack(packed()) };
    return { exitCode: null, output: output(), stopped: { limit, message: limitText(limit, settings) }, files: [] };
  } finally {
    clearTimeout(timer);
    clearInterval(measuring);
    job.signal?.removeEventListener("abort", kill);
  }
}
