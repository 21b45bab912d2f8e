/** The Linux sandbox: new namespaces, with only the system's programs and a few empty folders in them. */

import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import type { SandboxFolders } from "../core/agent/sandbox.ts";
import { TeamError } from "../core/errors.ts";
import type { Confinement, Launch } from "./backend.ts";
import { limitCheck } from "./measure.ts";

const SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/lib32", "/etc/alternatives", "/etc/ld.so.cache"];
const INPUT = "/sandbox/input";
export const MOUNTED: SandboxFolders = { work: "/sandbox/work", home: "/sandbox/home" };
/** Test runners look up `localhost` and their own user. The machine's files would tell of other hosts and people. */
const ETC = {
  hosts: "127.0.0.1 localhost sandbox\n::1 ip6-localhost\n",
  "nsswitch.conf": "hosts: files\npasswd: files\ngroup: files\n",
  passwd: "nobody:x:65534:65534:nobody:/tmp:/bin/sh\n",
  group: "nogroup:x:65534:\n",
};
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

/** Nothing can be mounted on a link. One that shows through a readable folder needs only its target. */
function mountPoints(read: string[], hidden: string[]): string[] {
  const points = read.map((path) => {
    const around = [...read, ...hidden].filter((folder) => folder !== path && isInside(path, folder));
    const nearest = around.sort((a, b) => b.length - a.length)[0];
    return nearest && !hidden.includes(nearest) && existsSync(path) ? realpathSync(path) : path;
  });
  return [...new Set(points)];
}

/** Shorter paths are mounted first, so a toolchain inside a hidden folder shows, and the reverse is covered. */
function mounts({ read, hidden }: Confinement): string[] {
  const readable = mountPoints([...SYSTEM, ...read], hidden);
  const covered = hidden.filter((path) => existsSync(path) && readable.some((folder) => isInside(path, folder)));
  const ordered = [
    ...readable.map((path) => ({ path, options: ["--ro-bind-try", path, path] })),
    ...covered.map((path) => ({ path, options: ["--tmpfs", path] })),
  ].sort((a, b) => a.path.length - b.path.length);
  return [...ordered.flatMap(({ options }) => options), ...covered.flatMap((path) => ["--remount-ro", path])];
}

export async function bubblewrap(confinement: Confinement): Promise<Launch> {
  const { settings, scratch, folders } = confinement;
  const inMemory = ["/tmp", "/dev/shm", ...(folders ? [] : [MOUNTED.work])];
  await Promise.all(Object.entries(ETC).map(([name, text]) => writeFile(join(scratch, name), text)));
  const supported = await supportedOptions();
  const ifSupported = (...option: [string, ...string[]]): string[] => (supported.includes(option[0]) ? option : []);
  const prefix = [
    ...["bwrap", "--unshare-all", "--unshare-user", ...ifSupported("--disable-userns"), "--cap-drop", "ALL"],
    ...["--uid", "65534", "--gid", "65534", "--hostname", "sandbox"],
    ...["--die-with-parent", "--new-session", "--info-fd", "5", "--proc", "/proc", "--dev", "/dev"],
    ...inMemory.flatMap((path) => [...ifSupported("--size", String(settings.disk)), "--tmpfs", path]),
    ...Object.keys(ETC).flatMap((name) => ["--ro-bind", join(scratch, name), `/etc/${name}`]),
    ...mounts(confinement),
    ...(folders ? ["--bind", folders.work, MOUNTED.work, "--bind", folders.home, MOUNTED.home] : []),
    ...["--ro-bind", join(scratch, "input"), INPUT, "--remount-ro", "/dev", "--remount-ro", "/", "--"],
    // Runtimes reserve far more than they touch, so the limit on one process's data is only a backstop.
    ...["prlimit", `--data=${2 * settings.memory + 2 ** 30}`, `--nproc=${settings.processes + THREAD_ALLOWANCE}`],
    ...[`--fsize=${settings.disk}`, "--core=0", "--"],
  ];
  const exceeded = limitCheck(settings, inMemory, folders?.work);
  return {
    prefix,
    input: INPUT,
    work: MOUNTED.work,
    home: folders ? MOUNTED.home : "/tmp",
    tmp: "/tmp",
    exceeded: (info) => exceeded(`/proc/${/"child-pid": (\d+)/.exec(info)?.[1]}/root`),
  };
}
