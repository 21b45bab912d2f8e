/** The kernel's limits hold for one process and not for root, so the whole tree is measured from outside as well. */

import { readdirSync, readFileSync, statfsSync } from "node:fs";
import { join } from "node:path";
import type { Limit, SandboxSettings } from "../core/agent/sandbox.ts";

/** bubblewrap's own first process, and the shell that starts the command. */
const OWN_PROCESSES = 2;

/** The sum of the figures that `pattern` finds in one file of each process. */
function total(processes: string[], file: string, pattern: RegExp): number {
  const figures = processes.flatMap((folder) => {
    try {
      return [...readFileSync(join(folder, file), "utf8").matchAll(pattern)];
    } catch {
      return [];
    }
  });
  return figures.reduce((sum, [, figure]) => sum + Number(figure), 0);
}

function usedBytes(path: string): number {
  const { blocks, bfree, bsize } = statfsSync(path);
  return (blocks - bfree) * bsize;
}

/**
 * Gives a function that names the limit that the sandbox with this root has passed, if any.
 * `volumes` are its own, and `onDisk` is a folder of this machine that it writes to.
 */
export function limitCheck(
  { processes, memory, disk }: SandboxSettings,
  volumes: string[],
  onDisk: string | undefined,
): (root: string) => Limit | undefined {
  const usedBefore = onDisk ? usedBytes(onDisk) : 0;
  return (root) => {
    try {
      const pids = readdirSync(join(root, "proc")).filter((entry) => /^\d+$/.test(entry));
      if (pids.length > processes + OWN_PROCESSES) return "processes";
      const running = pids.map((pid) => join(root, "proc", pid));
      if (total(running, "status", /^Rss(?:Anon|Shmem):\s+(\d+)/gm) * 1024 > memory) return "memory";
      const own = volumes.reduce((sum, path) => sum + usedBytes(join(root, path)), 0);
      const grown = onDisk ? Math.max(0, usedBytes(onDisk) - usedBefore) : 0;
      if (own + grown < disk) return undefined;
      // Other programs write to that disk too, so no more of its growth counts than the sandbox has written.
      const written = total(running, "io", /^(?:wchar|write_bytes): (\d+)/gm);
      return own + Math.min(grown, written) >= disk ? "disk" : undefined;
    } catch {
      // The sandbox ended while it was being measured.
      return undefined;
    }
  };
}
