/** Where a branch stands in its repository. */

import { TeamError } from "../../core/errors.ts";
import { mergeBase, objectId, type Source } from "../../repository/source.ts";

const TRUNKS = ["refs/remotes/origin/HEAD", "origin/main", "origin/master", "main", "master"];

export async function contains(source: Source, commit: string, ancestor: string): Promise<boolean> {
  return (await mergeBase(source.git, commit, ancestor)) === ancestor;
}

/** A CI job's clone has most branches only as its remote's. */
export async function tipOf({ git, root }: Source, branch: string): Promise<string> {
  const tip = (await objectId(git, `${branch}^{commit}`)) ?? (await objectId(git, `origin/${branch}^{commit}`));
  if (tip) return tip;
  throw new TeamError("branch_invalid", `${root} has no branch or commit ${JSON.stringify(branch.slice(0, 200))}.`, {
    hint: "Name one that `git log` knows there.",
  });
}

/** What a branch is meant to join: what is checked out, unless that is the branch itself or a merge of it. */
export async function trunkFor(source: Source, tip: string): Promise<string | undefined> {
  const head = await objectId(source.git, "HEAD^{commit}");
  if (head && !(await contains(source, head, tip))) return "HEAD";
  for (const name of TRUNKS) if (await objectId(source.git, `${name}^{commit}`)) return name;
  return undefined;
}
