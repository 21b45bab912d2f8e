import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { beforeEach } from "vitest";

/** Tools that can be on the PATH and not work: macOS has stubs for some, and a system may forbid user namespaces. */
const TRIALS: Record<string, string[]> = {
  bwrap: ["--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"],
  git: ["--version"],
  javac: ["-version"],
  python3: ["--version"],
};

function works(tool: string): boolean {
  const trial = TRIALS[tool];
  return (trial ? spawnSync(tool, trial) : spawnSync("sh", ["-c", 'command -v "$0"', tool])).status === 0;
}

/** For `test.skipIf`. Outside CI a missing tool skips the test aloud; in CI it is a failure. */
export function missing(tool: string, isPresent = works(tool)): boolean {
  if (isPresent) return false;
  if (process.env.CI) throw new Error(`${tool} is missing, and CI skips nothing. Install it in .ci/.`);
  process.stderr.write(`SKIPPED: tests that need ${tool}, which is not installed or cannot run here.\n`);
  return true;
}

/** The same, for an optional peer that is not a development dependency. */
export function missingPackage(name: string): boolean {
  try {
    return !createRequire(import.meta.url).resolve(name);
  } catch {
    return missing(name, false);
  }
}

/** Skips the tests of the suite that calls it, for a `describe.for` of which only some cases need a tool. */
export function skipAllIf(absent: boolean): void {
  beforeEach(({ skip }) => skip(absent));
}
