import { randomUUID } from "node:crypto";
import { linkSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { hasCode } from "../core/errors.ts";

/** Writes beside `path` and has `place` put the file there, so that no reader sees half of it. */
function write(path: string, text: string, place: (draft: string, path: string) => void): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = join(dirname(path), `.${randomUUID()}`);
  try {
    writeFileSync(draft, text, { mode: 0o600 });
    place(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Makes a file that only this account can read, unless it exists. Of two processes that race, one's text stands. */
export function createPrivateFile(path: string, text: string): void {
  try {
    write(path, text, linkSync);
  } catch (error) {
    if (!hasCode(error, "EEXIST")) throw error;
  }
}

export function replacePrivateFile(path: string, text: string): void {
  write(path, text, renameSync);
}

/** For what a team can run without, since its folder may be on a read-only disk. */
export function ifWritable(change: () => void): void {
  try {
    change();
  } catch (error) {
    if (!hasCode(error, "EROFS", "EACCES", "EPERM", "ENOENT", "ENOSPC")) throw error;
  }
}
