/** Runs `setup`, and keeps what it made as an archive, which no run can write to. */

import { lstat, readFile, readlink, symlink, unlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { SandboxFolders } from "../core/agent/sandbox.ts";
import { TeamError } from "../core/errors.ts";
import { clipped } from "../core/tools/results.ts";
import { sandboxOf } from "../sandbox/sandbox.ts";
import { checkOut } from "./checkout.ts";
import { cacheVariables, SUITE_LIMITS } from "./environment.ts";
import { fields } from "./git.ts";
import type { RepositoryContext } from "./options.ts";
import { program } from "./programs.ts";
import { makeScratch, removeFolder, type Scratch } from "./scratch.ts";
import type { Source } from "./source.ts";

const SETUP_MS = 1_800_000;
const SHOWN_CHARS = 3000;
const ARCHIVE = "results.tar";
const MANIFEST = "manifest.json";

interface Manifest {
  /** The scratch folder that it ran in. */
  root: string;
  /** The files and folders that it added to the repository's. */
  results: string[];
  /** The scripts and links among them that name `root`, as a venv's do. */
  located: string[];
}

export interface Setup {
  command: string;
  source: Source;
  commit: string;
  context: RepositoryContext;
  signal: AbortSignal | undefined;
}

async function runCommand({ command, source, commit, context, signal }: Setup, scratch: Scratch): Promise<void> {
  const { sandbox, dir, cacheDir } = context;
  // The command is the person's own, and needs their network and their registries' settings.
  const unconfined = sandboxOf({ ...sandbox.settings, isolated: false, stated: [] }, { dir, stateDir: cacheDir });
  // In a git hook, these would point the command at the person's own index.
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE)$/.test(name));
  const env = { ...(Object.fromEntries(inherited) as Record<string, string>), ...context.env };
  const { exitCode, output, stopped } = await unconfined.run({
    command: ["sh", "-c", `cd "./$0" || exit\n${command}`, source.prefix],
    folders: scratch,
    env: { ...env, ...cacheVariables(scratch.home, env.MAVEN_OPTS) },
    defaults: { ...SUITE_LIMITS, time: SETUP_MS },
    signal,
  });
  if (exitCode === 0) return;
  const how = stopped ? `passed its limit of ${stopped.limit}` : `ended with exit code ${exitCode}`;
  const message = `The setup \`${command}\` ${how} at ${commit.slice(0, 12)}.\n${clipped(output, SHOWN_CHARS)}`;
  throw new TeamError("setup_failed", message.trim(), {
    hint: "Make it work in a fresh clone: it sees only committed files. List the variables that it needs under `env`.",
  });
}

async function locatedFiles({ root }: Scratch, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  // The names go by xargs, since a build may leave more of them than a command line holds.
  const find = 'find "$@" -type l -lname "$0/*" -print0 -o -type f -exec grep -lIF --null "$0" {} + || true';
  return fields(await program("xargs", ["-0", "sh", "-c", find, root], { cwd: root, input: paths.join("\0") }));
}

/** Leaves the results in the folder `entry`. */
export async function runSetup(setup: Setup, entry: string): Promise<void> {
  const scratch = await makeScratch();
  try {
    const git = await checkOut(setup.source, setup.commit, scratch);
    await runCommand(setup, scratch);
    const added = fields(await git(["ls-files", "-z", "--others", "--directory"]));
    const results = added.map((path) => path.replace(/\/$/, ""));
    const paths = results.map((path) => `work/${path}`);
    const input = [...paths, "home"].join("\0");
    await program("tar", ["-cf", join(entry, ARCHIVE), "--null", "-T", "-"], { cwd: scratch.root, input });
    const manifest: Manifest = { root: scratch.root, results, located: await locatedFiles(scratch, paths) };
    await writeFile(join(entry, MANIFEST), JSON.stringify(manifest));
  } finally {
    await removeFolder(scratch.root);
  }
}

/** Unpacks an entry for commands that see the folders at `seen`, and gives the paths of the results. */
export async function unpackSetup(entry: string, scratch: Scratch, seen: SandboxFolders): Promise<string[]> {
  const { root, results, located }: Manifest = JSON.parse(await readFile(join(entry, MANIFEST), "utf8"));
  await program("tar", ["-xf", join(entry, ARCHIVE), "--no-same-owner"], { cwd: scratch.root });
  const moved = (text: string): string =>
    text.replaceAll(join(root, "work"), () => seen.work).replaceAll(join(root, "home"), () => seen.home);
  for (const path of located.map((name) => join(scratch.root, name))) {
    if ((await lstat(path)).isSymbolicLink()) {
      const target = moved(await readlink(path));
      await unlink(path);
      await symlink(target, path);
    } else await writeFile(path, moved(await readFile(path, "latin1")), "latin1");
  }
  return results;
}
