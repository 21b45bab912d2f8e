/** The Linux sandbox: new namespaces, with only the system's programs and a few empty folders in them. */

import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Limit, SandboxSettings } from "../core/agent/sandbox.ts";
import { TeamError } from "../core/errors.ts";
import type { Confinement, Launch } from "./backend.ts";

const SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/lib32", "/etc/alternatives", "/etc/ld.so.cache"];
const INPUT = "/sandbox/input";
const WORK = "/sandbox/work";
const WRITABLE = [WORK, "/tmp", "/dev/shm"];
/** bubblewrap's own first process, and the shell that starts the command. */
const OWN_PROCESSES = 2;
/** The kernel's limit counts threads, of which a JVM or Node starts a few dozen. */
const THREAD_ALLOWANCE = 448;

let usage: string | undefined;

/** Releases before 0.8 lack two of the options. */
async function supportedOptions(): Promise<string> {
  try {
    usage ??= (await promisify(execFile)("bwrap", ["--help"])).stdout;
    return usage;
  } catch {
    throw new TeamError("sandbox_unavailable", "There is no sandbox on this machine: bubblewrap is not installed.", {
      hint: "Install it (apt install bubblewrap), or write `sandbox: none` in the team file to run code unconfined.",
    });
  }
}

function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/** Shorter paths are mounted first, so a toolchain inside a hidden folder shows, and the reverse is covered. */
function mounts({ read, hidden }: Confinement): string[] {
  const readable = [...new Set([...SYSTEM, ...read])];
  const covered = hidden.filter((path) => existsSync(path) && readable.some((folder) => isInside(path, folder)));
  const ordered = [
    ...readable.map((path) => ({ path, options: ["--ro-bind-try", path, path] })),
    ...covered.map((path) => ({ path, options: ["--tmpfs", path] })),
  ].sort((a, b) => a.path.length - b.path.length);
  return [...ordered.flatMap(({ options }) => options), ...covered.flatMap((path) => ["--remount-ro", path])];
}

function residentBytes(status: string): number {
  try {
    const sizes = readFileSync(status, "utf8").matchAll(/^Rss(?:Anon|Shmem):\s+(\d+)/gm);
    return [...sizes].reduce((sum, [, kilobytes]) => sum + Number(kilobytes) * 1024, 0);
  } catch {
    return 0;
  }
}

/** The kernel's limits hold for one process and not for root, so the whole tree is measured from outside as well. */
function exceeded(root: string, { processes, memory, disk }: SandboxSettings): Limit | undefined {
  try {
    const pids = readdirSync(join(root, "proc")).filter((entry) => /^\d+$/.test(entry));
    if (pids.length > processes + OWN_PROCESSES) return "processes";
    const resident = pids.reduce((sum, pid) => sum + residentBytes(join(root, "proc", pid, "status")), 0);
    if (resident > memory) return "memory";
    const volumes = WRITABLE.map((path) => statfsSync(join(root, path)));
    const used = volumes.reduce((sum, { blocks, bfree, bsize }) => sum + (blocks - bfree) * bsize, 0);
    return used >= disk ? "disk" : undefined;
  } catch {
    // The sandbox ended while it was being measured.
    return undefined;
  }
}

export async function bubblewrap(confinement: Confinement): Promise<Launch> {
  const { settings, scratch } = confinement;
  const supported = await supportedOptions();
  const ifSupported = (...option: [string, ...string[]]): string[] => (supported.includes(option[0]) ? option : []);
  const prefix = [
    ...["bwrap", "--unshare-all", "--unshare-user", ...ifSupported("--disable-userns"), "--cap-drop", "ALL"],
    ...["--uid", "65534", "--gid", "65534", "--hostname", "sandbox"],
    ...["--die-with-parent", "--new-session", "--info-fd", "5", "--proc", "/proc", "--dev", "/dev"],
    ...WRITABLE.flatMap((path) => [...ifSupported("--size", String(settings.disk)), "--tmpfs", path]),
    ...mounts(confinement),
    ...["--ro-bind", join(scratch, "input"), INPUT, "--remount-ro", "/dev", "--remount-ro", "/", "--"],
    // Runtimes reserve far more than they touch, so the limit on one process's data is only a backstop.
    ...["prlimit", `--data=${2 * settings.memory + 2 ** 30}`, `--nproc=${settings.processes + THREAD_ALLOWANCE}`],
    ...[`--fsize=${settings.disk}`, "--core=0", "--"],
  ];
  return {
    prefix,
    input: INPUT,
    work: WORK,
    tmp: "/tmp",
    exceeded: (info) => exceeded(`/proc/${/"child-pid": (\d+)/.exec(info)?.[1]}/root`, settings),
  };
}
