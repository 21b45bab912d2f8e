/** The only writes to the person's repository: the objects of a commit, and the branch that names it. */

import { join } from "node:path";
import { messageOf, TeamError } from "../core/errors.ts";
import { privateGit } from "./checkout.ts";
import { type Git, line } from "./git.ts";
import { makeScratch, removeFolder } from "./scratch.ts";
import { objectId, type Source } from "./source.ts";

/** All that a commit's id depends on, so that any replica makes the same commit of it. */
export interface CommitPlan {
  base: string;
  /** From the base to the commit's files. */
  patch: Uint8Array;
  parent: string;
  message: string;
  /** In seconds since 1970. */
  time: number;
}

function identity(time: number): Record<string, string> {
  const parts = Object.entries({ NAME: "a2a-team", EMAIL: "a2a-team@localhost", DATE: `@${time} +0000` });
  return Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((role) => parts.map(([part, value]) => [`GIT_${role}_${part}`, value])),
  );
}

/** Makes the commit outside the repository. Where the parent has the same files, it is the commit. */
async function withCommit<T>(
  source: Source,
  plan: CommitPlan,
  use: (commit: string, git: Git) => Promise<T>,
): Promise<T> {
  const { base, patch, parent, message, time } = plan;
  const { root, work } = await makeScratch();
  try {
    const git = await privateGit(source, base, join(root, "git"), work);
    await git(["read-tree", base]);
    await git(["apply", "--cached", "--whitespace=nowarn"], { input: patch });
    const tree = line(await git(["write-tree"]));
    if (tree === (await objectId(git, `${parent}^{tree}`))) return await use(parent, git);
    const made = await git(["commit-tree", tree, "-p", parent], { input: message, env: identity(time) });
    return await use(line(made), git);
  } finally {
    await removeFolder(root);
  }
}

export function commitId(source: Source, plan: CommitPlan): Promise<string> {
  return withCommit(source, plan, async (commit) => commit);
}

export function branchTip({ git }: Source, branch: string): Promise<string | undefined> {
  return objectId(git, `refs/heads/${branch}`);
}

/** To move such a branch would change what the person's checkout shows. */
export async function isCheckedOut({ git }: Source, branch: string): Promise<boolean> {
  const rows = line(await git(["worktree", "list", "--porcelain"])).split("\n");
  return rows.includes(`branch refs/heads/${branch}`);
}

/** Whether a branch or a tag leads to the commit. None leads to a stash. */
export async function isPublished({ git }: Source, commit: string): Promise<boolean> {
  const refs = ["refs/heads", "refs/tags", "refs/remotes"];
  return (await git(["for-each-ref", "--count=1", "--contains", commit, ...refs])).length > 0;
}

/** Makes the branch, or moves it on from the commit's parent. Doing it again changes nothing. */
export function leaveBranch(source: Source, branch: string, plan: CommitPlan): Promise<void> {
  return withCommit(source, plan, async (commit, git) => {
    const tip = await branchTip(source, branch);
    if (tip === commit) return;
    try {
      if (tip && tip !== plan.parent) throw new Error("it has been changed meanwhile.");
      if (await isCheckedOut(source, branch)) throw new Error("it is checked out.");
      const input = await git(["pack-objects", "-q", "--revs", "--stdout"], { input: `${commit}\n^${plan.parent}\n` });
      await source.git(["unpack-objects", "-q"], { input });
      const update = ["update-ref", "--no-deref", `refs/heads/${branch}`, commit, tip ?? ""];
      await source.git(update, { env: identity(plan.time) });
    } catch (error) {
      throw new TeamError("branch_failed", `The branch ${branch} cannot be written: ${messageOf(error)}`, {
        hint: "The work is kept as change.patch. Mend the cause and retry the run, or apply the patch yourself.",
      });
    }
  });
}
