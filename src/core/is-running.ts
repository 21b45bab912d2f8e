import { hasCode } from "./errors.ts";

/** Whether this machine has such a process. Another account's counts, though it may not be signalled. */
export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return !hasCode(error, "ESRCH");
  }
}
