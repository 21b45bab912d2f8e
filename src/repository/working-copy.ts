import { basename, join } from "node:path";
import type { Sandbox, SandboxFolders, SandboxResult, Toolchain } from "../core/agent/sandbox.ts";
import { concurrencyLimit } from "../core/waiting.ts";
import { offlineVariables, projectPrograms, SUITE_LIMITS } from "./environment.ts";
import { listBelow, readBelow, writeBelow } from "./files.ts";
import { diff, type Git } from "./git.ts";
import { removeFolder, type Scratch } from "./scratch.ts";
import { type ChangedFile, Tracker } from "./tracker.ts";

const MAX_FILE_BYTES = 64 * 2 ** 20;
const LAUNCHER = 'cd "./$1" && PATH="$2$PATH" exec "$(command -v bash || echo sh)" -c "$3"';

export interface RunOptions {
  env?: Record<string, string>;
  /** In milliseconds. */
  time?: number | undefined;
  signal?: AbortSignal | undefined;
}

export interface CopyParts {
  base: string;
  prefix: string;
  scratch: Scratch;
  git: Git;
  setupResults: string[];
  sandbox: Sandbox;
  toolchains: Toolchain[];
}

/** A private copy of a repository at one commit. Paths start at its top folder. */
export class WorkingCopy {
  readonly base: string;
  /** A folder outside the tree that commands can write to, as they see it. `read` and `list` take paths in it. */
  readonly home: string;
  readonly #parts: CopyParts;
  readonly #seen: SandboxFolders;
  readonly #tracker: Tracker;
  /** No file is touched from outside while a command runs, which could put a link in its place. */
  readonly #inTurn = concurrencyLimit(1);

  constructor(parts: CopyParts) {
    this.#parts = parts;
    this.#seen = parts.sandbox.pathsOf(parts.scratch);
    this.#tracker = new Tracker(parts.git, parts.scratch, parts.setupResults);
    this.base = parts.base;
    this.home = this.#seen.home;
  }

  #withTree<T>(use: (tree: string) => T | Promise<T>): Promise<T> {
    return this.#inTurn(async () => use(await this.#tracker.snapshot()));
  }

  /** The id of the files as they are now, without those that are ignored. */
  tree(): Promise<string> {
    return this.#withTree((tree) => tree);
  }

  /** A rename counts as one file deleted and one added. */
  changes(): Promise<ChangedFile[]> {
    return this.#withTree((tree) => this.#tracker.changes(this.base, tree));
  }

  patch(): Promise<Buffer> {
    return this.#withTree((tree) => diff(this.#parts.git, this.base, tree));
  }

  /** The patch between two trees that `tree` has given. */
  diff(from: string, to: string): Promise<Buffer> {
    return diff(this.#parts.git, from, to);
  }

  /** Applies all of them, or throws `patch_invalid` and changes nothing. */
  apply(...patches: Uint8Array[]): Promise<void> {
    return this.#withTree(async (tree) => this.#tracker.checkout(await this.#tracker.patched(tree, patches)));
  }

  /** Puts these files back as they are at the base. */
  restore(paths: readonly string[]): Promise<void> {
    return this.#withTree(async (tree) => this.#tracker.checkout(await this.#tracker.restored(tree, this.base, paths)));
  }

  /** Ignored files stay as they are. */
  checkout(tree: string): Promise<void> {
    return this.#withTree(() => this.#tracker.checkout(tree));
  }

  /** Runs a shell command in the sandbox, in the folder that `repo` names. */
  run(command: string, { env, time, signal }: RunOptions = {}): Promise<SandboxResult> {
    const { sandbox, scratch, toolchains, prefix, setupResults } = this.#parts;
    const programs = projectPrograms(setupResults, prefix).map((folder) => `${join(this.#seen.work, folder)}:`);
    return this.#inTurn(() => {
      this.#tracker.touch();
      return sandbox.run({
        command: ["sh", "-c", LAUNCHER, "sh", prefix, programs.join(""), command],
        folders: scratch,
        toolchains,
        env: { ...offlineVariables(this.home), ...env },
        defaults: SUITE_LIMITS,
        timeMs: time,
        signal,
      });
    });
  }

  /** A folder on this machine, and the path below it. */
  #locate(path: string): [string, string] {
    const folder = (["work", "home"] as const).find((name) => `${path}/`.startsWith(`${this.#seen[name]}/`));
    const { scratch } = this.#parts;
    return folder ? [scratch[folder], path.slice(this.#seen[folder].length + 1)] : [scratch.work, path];
  }

  /** Undefined if there is no such file. Throws `path_invalid` for a link, or for anything but a plain file. */
  read(path: string, maxBytes: number = MAX_FILE_BYTES): Promise<Buffer | undefined> {
    return this.#inTurn(() => readBelow(...this.#locate(path), maxBytes));
  }

  /** The names of a folder's plain files. Undefined if there is no such folder. */
  list(path: string): Promise<string[] | undefined> {
    return this.#inTurn(() => listBelow(...this.#locate(path)));
  }

  write(path: string, content: string | Uint8Array): Promise<void> {
    const [folder, below] = this.#locate(path);
    return this.#inTurn(async () => {
      await writeBelow(folder, below, content);
      if (folder === this.#parts.scratch.work)
        this.#tracker.touch(basename(below) === ".gitignore" ? undefined : below);
    });
  }

  remove(): Promise<void> {
    return this.#inTurn(() => removeFolder(this.#parts.scratch.root));
  }
}
