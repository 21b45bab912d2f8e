/** The person's repository, of which only objects and refs are ever read. */

import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { hasCode, messageOf, TeamError } from "../core/errors.ts";
import { type Git, gitIn, line } from "./git.ts";

export interface Source {
  git: Git;
  /** Its top folder. */
  root: string;
  /** The folder that `repo` names, from the top: empty, or with a slash at its end. */
  prefix: string;
  /** The git directory that its worktrees share. */
  gitDir: string;
  objectFormat: string;
}

export async function findSource(folder: string): Promise<Source> {
  const invalid = (why: string): TeamError =>
    new TeamError("repo_invalid", `${folder} ${why}`, {
      hint: "Set `repo` to a git repository on this machine. The path starts at the team file's folder.",
    });
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw invalid("is not a folder.");
  const asked = ["rev-parse", "--show-object-format", "--git-common-dir", "--show-prefix"];
  const answer = await gitIn(folder)(asked).catch((error: unknown) => {
    if (!hasCode(error, "repo_failed")) throw error;
    const isNone = messageOf(error).includes("not a git repository");
    throw invalid(isNone ? "is not in a git repository." : `cannot be opened: ${messageOf(error)}`);
  });
  const [objectFormat = "", gitDir = "", prefix = ""] = line(answer).split("\n");
  const real = realpathSync(folder);
  const root = resolve(real, prefix.replace(/[^/]+/g, ".."));
  return { git: gitIn(root), root, prefix, gitDir: resolve(real, gitDir), objectFormat };
}

/** The id of the object that a name such as `main^{commit}` stands for, if any. */
export async function objectId(git: Git, name: string): Promise<string | undefined> {
  if (name.includes("\0")) return undefined;
  const id = await git(["rev-parse", "--verify", "--quiet", "--end-of-options", name], { accept: [1, 128] });
  return line(id) || undefined;
}

export async function resolveCommit({ git, root, prefix }: Source, ref: string): Promise<string> {
  const commit = await objectId(git, `${ref}^{commit}`);
  if (!commit && ref === "HEAD") {
    throw new TeamError("base_invalid", `${root} has no commit yet.`, { hint: "Commit the files to work on." });
  }
  if (!commit) {
    throw new TeamError("base_invalid", `${root} has no branch or commit ${JSON.stringify(ref.slice(0, 200))}.`, {
      hint: "Give `base` one that `git log` knows there.",
    });
  }
  if (prefix && !(await objectId(git, `${commit}:${prefix}`))) {
    throw new TeamError("repo_invalid", `${prefix} is no repository, and ${root} has no such folder at ${ref}.`, {
      hint: "Commit the folder, or run `git init` in it and commit there.",
    });
  }
  return commit;
}

/** The newest commit that both come from, if they share one. */
export async function mergeBase(git: Git, first: string, second: string): Promise<string | undefined> {
  return line(await git(["merge-base", first, second], { accept: [1] })) || undefined;
}
