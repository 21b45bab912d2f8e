/** Reaches files that commands may have written. No link is followed, and nothing but a plain file is opened. */

import type { Stats } from "node:fs";
import { lstat, mkdir, readdir, readFile, readlink, writeFile } from "node:fs/promises";
import { dirname, join, normalize } from "node:path";
import { hasCode, TeamError } from "../core/errors.ts";

function invalid(path: string, why: string): TeamError {
  return new TeamError("path_invalid", `${path.slice(0, 500)} ${why}.`, {
    hint: "Name a plain file in the working copy.",
  });
}

/** What is at `path` below `root`, if anything is. No command may run meanwhile, since it could swap in a link. */
async function inspect(root: string, path: string): Promise<Stats | undefined> {
  const steps = normalize(path).split("/");
  if (path.startsWith("/") || steps.includes("..") || path.includes("\0")) {
    throw invalid(path, "is outside the working copy");
  }
  let stats: Stats | undefined;
  for (const index of steps.keys()) {
    const part = join(...steps.slice(0, index + 1));
    try {
      stats = await lstat(join(root, part));
    } catch (error) {
      if (hasCode(error, "ENOENT")) return undefined;
      throw invalid(path, `cannot be reached (${(error as NodeJS.ErrnoException).code})`);
    }
    if (stats.isSymbolicLink()) throw invalid(part, `is a link to ${await readlink(join(root, part))}`);
  }
  return stats;
}

function requireFile(path: string, stats: Stats): void {
  if (!stats.isFile()) throw invalid(path, stats.isDirectory() ? "is a folder" : "is not a plain file");
}

export async function readBelow(root: string, path: string, maxBytes: number): Promise<Buffer | undefined> {
  const stats = await inspect(root, path);
  if (!stats) return undefined;
  requireFile(path, stats);
  if (stats.size > maxBytes) throw invalid(path, `is larger than ${Math.round(maxBytes / 2 ** 20)} MB`);
  return readFile(join(root, path));
}

export async function listBelow(root: string, path: string): Promise<string[] | undefined> {
  if (!(await inspect(root, path))?.isDirectory()) return undefined;
  const entries = await readdir(join(root, path), { withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile())
    .map(({ name }) => name)
    .sort();
}

export async function writeBelow(root: string, path: string, content: string | Uint8Array): Promise<void> {
  const stats = await inspect(root, path);
  if (stats) requireFile(path, stats);
  await mkdir(dirname(join(root, path)), { recursive: true });
  await writeFile(join(root, path), content);
}
