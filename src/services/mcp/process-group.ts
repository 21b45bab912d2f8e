/** A server's program with all that it starts. A wrapper such as `npm run` passes no signal on to the real server. */

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import crossSpawn from "cross-spawn";
import { abortable, ignore } from "../../core/waiting.ts";

/** For each of the two polite requests to end. */
const GRACE_MS = 1500;
/** Its input closes however this process ends, even by SIGKILL. */
const WATCHDOG = 'read _; kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"';

export interface ProcessGroup {
  leader: ChildProcessWithoutNullStreams;
  /** Closes the program's input, and then ends whatever is left. */
  stop(): Promise<void>;
}

function signalGroup(pid: number, signal: NodeJS.Signals): void {
  if (process.platform === "win32") {
    spawn("taskkill", ["/pid", String(pid), "/t", "/f"], { stdio: "ignore", windowsHide: true }).on("error", ignore);
    return;
  }
  try {
    process.kill(-pid, signal);
  } catch {
    // All of them have ended.
  }
}

export function startGroup(
  command: string,
  args: string[],
  options: { cwd: string; env: NodeJS.ProcessEnv },
): ProcessGroup {
  const detached = process.platform !== "win32";
  const leader = crossSpawn(command, args, { ...options, detached, windowsHide: true });
  const { pid } = leader;
  if (!pid) return { leader, stop: async () => {} };
  const watchdog = detached
    ? spawn("/bin/sh", ["-c", WATCHDOG, "sh", String(pid)], { detached, stdio: ["pipe", "ignore", "ignore"] })
    : undefined;
  watchdog?.on("error", ignore);
  // This waits for the output to close, which the real server holds open too.
  const closed = new Promise<boolean>((resolve) => leader.once("close", () => resolve(true)));
  const ends = (): Promise<boolean> => abortable(closed, AbortSignal.timeout(GRACE_MS)).catch(() => false);

  async function end(group: number): Promise<void> {
    leader.stdin.end();
    if (!(await ends())) {
      signalGroup(group, "SIGTERM");
      await ends();
    }
    if (detached) signalGroup(group, "SIGKILL");
    watchdog?.kill("SIGKILL");
    for (const stream of [leader.stdout, leader.stderr]) stream.destroy();
  }

  let stopped: Promise<void> | undefined;
  const stop = (): Promise<void> => {
    stopped ??= end(pid);
    return stopped;
  };
  void closed.then(stop);
  return { leader, stop };
}
