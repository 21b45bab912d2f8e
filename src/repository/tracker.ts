/** Turns a copy's files into git trees and back, through an index that commands cannot reach. */

import { rm } from "node:fs/promises";
import { join } from "node:path";
import { hasCode, messageOf, TeamError } from "../core/errors.ts";
import { fields, type Git, line } from "./git.ts";
import type { Scratch } from "./scratch.ts";

export interface ChangedFile {
  /** From the repository's top folder. */
  path: string;
  status: "added" | "modified" | "deleted";
}

const STATUS: Record<string, ChangedFile["status"]> = { A: "added", D: "deleted" };
/** `git add` would start a git in each nested repository, under a configuration that a command wrote. */
const STATUS_COMMAND = ["status", "--porcelain", "-z", "-uall", "--no-renames", "--ignore-submodules=all"];

function decoded(name: string): string {
  return Buffer.from(name, "latin1").toString();
}

function nulSeparated(names: string[]): Buffer {
  return Buffer.from(names.map((name) => `${name}\0`).join(""), "latin1");
}

function notApplied(why: string): TeamError {
  return new TeamError("patch_invalid", `The patch does not apply: ${why}`, {
    hint: "Make it with `git diff --binary BASE`, against the base that it is applied to.",
  });
}

export class Tracker {
  readonly #git: Git;
  readonly #scratch: Scratch;
  readonly #setupResults: ReadonlySet<string>;
  /** The tree that the index holds. */
  #tree: string | undefined;
  /** The only paths that can differ from the index, where that is known. It spares a look at every file. */
  #touched: string[] | undefined = [];

  constructor(git: Git, scratch: Scratch, setupResults: string[]) {
    this.#git = git;
    this.#scratch = scratch;
    this.#setupResults = new Set(setupResults);
  }

  #isFromSetup(path: string): boolean {
    return path.split("/").some((_, index, steps) => this.#setupResults.has(steps.slice(0, index + 1).join("/")));
  }

  /** Notes that this file may have changed, or with no path, that any may. */
  touch(path?: string): void {
    this.#touched = path === undefined ? undefined : this.#touched?.concat(path);
  }

  /** The tree of the files as they are now. */
  async snapshot(): Promise<string> {
    if (this.#touched?.length !== 0) await this.#updateIndex();
    this.#touched = [];
    this.#tree ??= line(await this.#git(["write-tree"]));
    return this.#tree;
  }

  async #updateIndex(): Promise<void> {
    const status = await this.#git([...STATUS_COMMAND, "--", ...(this.#touched ?? [])]);
    const rows = fields(status, "latin1").filter((row) => row[1] !== " ");
    const names = rows.map((row) => row.slice(3)).filter((name) => !this.#isFromSetup(decoded(name)));
    // git lists a nested repository in place of its files, which would then be missing from the change.
    const nested = names.filter((name) => name.endsWith("/"));
    for (const name of nested) {
      const path = Buffer.concat([Buffer.from(`${this.#scratch.work}/`), Buffer.from(`${name}.git`, "latin1")]);
      await rm(path, { recursive: true });
    }
    if (nested.length > 0) return this.#updateIndex();
    if (names.length > 0) this.#tree = undefined;
    const deleted = new Set(rows.filter((row) => row[1] === "D").map((row) => row.slice(3)));
    const gone = names.filter((name) => deleted.has(name));
    const present = names.filter((name) => !deleted.has(name));
    const update = (some: string[], ...flags: string[]): Promise<Buffer> =>
      this.#git(["update-index", ...flags, "-z", "--stdin"], { input: nulSeparated(some) });
    if (gone.length > 0) await update(gone, "--force-remove");
    if (present.length > 0) await update(present, "--add", "--replace");
  }

  /** Makes the files those of `tree`. It follows a `snapshot`, by which git knows what to remove. */
  async checkout(tree: string): Promise<void> {
    this.#tree = undefined;
    await this.#git(["read-tree", "--reset", "-u", "--end-of-options", tree]);
  }

  async #differences(from: string, to: string): Promise<(ChangedFile & { entryBefore: string })[]> {
    const raw = fields(await this.#git(["diff-tree", "-r", "-z", "--no-renames", from, to]), "latin1");
    return raw.flatMap((header, index) => {
      if (index % 2 === 1) return [];
      const [mode, , id, , letter = ""] = header.slice(1).split(" ");
      const name = raw[index + 1] ?? "";
      return [{ path: decoded(name), status: STATUS[letter] ?? "modified", entryBefore: `${mode} ${id}\t${name}` }];
    });
  }

  async changes(from: string, to: string): Promise<ChangedFile[]> {
    return (await this.#differences(from, to)).map(({ path, status }) => ({ path, status }));
  }

  /** The tree that `edit` makes of another, in an index of its own. */
  async #edited(tree: string, edit: (git: Git) => Promise<unknown>): Promise<string> {
    const env = { GIT_INDEX_FILE: join(this.#scratch.root, "index") };
    const git: Git = (args, options) => this.#git(args, { ...options, env });
    await git(["read-tree", tree]);
    await edit(git);
    return line(await git(["write-tree"]));
  }

  async patched(tree: string, patches: readonly Uint8Array[]): Promise<string> {
    const result = await this.#edited(tree, async (git) => {
      for (const input of patches)
        if (input.length > 0) await git(["apply", "--cached", "--whitespace=nowarn"], { input });
    }).catch((error: unknown) => {
      throw hasCode(error, "repo_failed")
        ? notApplied(messageOf(error).replace(/^git failed: |^error: /gm, ""))
        : error;
    });
    const intruder = (await this.changes(tree, result)).find(({ path }) => this.#isFromSetup(path));
    if (intruder) throw notApplied(`it changes ${intruder.path}, which \`setup\` made.`);
    return result;
  }

  async restored(tree: string, base: string, paths: readonly string[]): Promise<string> {
    const chosen = new Set(paths);
    const entries = (await this.#differences(base, tree)).filter(({ path }) => chosen.has(path));
    const input = nulSeparated(entries.map(({ entryBefore }) => entryBefore));
    return this.#edited(tree, (git) => git(["update-index", "-z", "--index-info"], { input }));
  }
}
