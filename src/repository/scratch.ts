/** Folders for copies. They lie outside the team's folder, where the person's own test runner would find them. */

import { lstat, mkdir, mkdtemp, readdir, realpath } from "node:fs/promises";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import type { SandboxFolders } from "../core/agent/sandbox.ts";
import { derivedId } from "../core/ids.ts";
import { isRunning } from "../core/is-running.ts";
import { ignore } from "../core/waiting.ts";
import { program } from "./programs.ts";

const PREFIX = `a2a-copy-${derivedId(hostname()).slice(0, 6)}-`;

/** Commands can write to `work` and `home`, and see nothing else of `root`. */
export interface Scratch extends SandboxFolders {
  root: string;
}

/** Neither program follows a link. Go, for one, leaves folders that cannot be written to. */
export async function removeFolder(path: string): Promise<void> {
  await program("rm", ["-rf", path]).catch(async () => {
    await program("chmod", ["-R", "u+rwX", path]);
    await program("rm", ["-rf", path]);
  });
}

/** Removes what killed processes left. */
async function sweep(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    if (!name.startsWith(PREFIX) || isRunning(Number.parseInt(name.slice(PREFIX.length), 10))) continue;
    const stats = await lstat(join(parent, name)).catch(ignore);
    if (stats?.isDirectory() && stats.uid === process.getuid?.()) await removeFolder(join(parent, name)).catch(ignore);
  }
}

export async function makeScratch(): Promise<Scratch> {
  const parent = await realpath(tmpdir());
  await sweep(parent);
  const root = await mkdtemp(join(parent, `${PREFIX}${process.pid}-`));
  const folders = { work: join(root, "work"), home: join(root, "home") };
  await Promise.all([mkdir(folders.work), mkdir(folders.home)]);
  return { root, ...folders };
}
