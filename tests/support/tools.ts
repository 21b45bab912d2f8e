import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";

/** For `test.skipIf`. Outside CI a missing tool skips the test aloud; in CI it is a failure. */
export function missing(
  tool: string,
  isPresent = spawnSync("sh", ["-c", 'command -v "$0"', tool]).status === 0,
): boolean {
  if (isPresent) return false;
  if (process.env.CI) throw new Error(`${tool} is missing, and CI skips nothing. Install it in .ci/.`);
  process.stderr.write(`SKIPPED: tests that need ${tool}, which is not installed.\n`);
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
