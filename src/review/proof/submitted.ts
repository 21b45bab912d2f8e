/** Finds the patches that a reviewer was handed, and the commit that they start from. */

import * as z from "zod";
import type { Content } from "../../core/agent/content.ts";
import { TeamError } from "../../core/errors.ts";
import type { Json } from "../../core/json.ts";
import type { Repository } from "../../repository/repository.ts";
import { mergeBase, objectId } from "../../repository/source.ts";
import { contains, tipOf, trunkFor } from "./history.ts";
import { originOf } from "./patch-file.ts";
import { earlierWork } from "./step.ts";

export interface Submitted {
  base: string;
  /** The last commit of a person's branch. Without it, the change is in the work's files. */
  tip?: string;
  /** The commit that a draft goes on from, where earlier work lies between that and the base. */
  earlier?: string | undefined;
}

const names = z.object({ base: z.string().optional(), branch: z.string().optional() });

function namesIn({ data }: Content): z.infer<typeof names> {
  const parsed = names.safeParse(data ?? {});
  if (parsed.success) return parsed.data;
  throw new TeamError("base_invalid", "The data does not name a base or a branch as text.", {
    hint: 'Send data such as { "base": "main" } or { "branch": "fix" }.',
  });
}

/** Whether HEAD, a tag or a branch that the team did not make leads to the commit. */
async function isOwnersCommit({ git }: Repository, commit: string): Promise<boolean> {
  const refs = ["--exclude=a2a-team/*", "--branches", "HEAD", "--remotes", "--tags"];
  return (await git(["rev-list", "-1", commit, "--not", ...refs])).length === 0;
}

/** A worker names its own base, and could name a commit that lacks the tests which its change breaks. */
export async function draftOf(
  repository: Repository,
  work: Content,
  request: Json,
  isPinned: boolean,
): Promise<Submitted> {
  const base = await repository.resolve(namesIn(work).base);
  const isKnown = isPinned
    ? await contains(repository, await repository.resolve(), base)
    : await isOwnersCommit(repository, base);
  if (isKnown) return { base, earlier: await earlierWork(repository, base, { request, draft: work.data }) };
  throw new TeamError("base_invalid", `The draft starts from ${base}, which is not in the reviewer's history.`, {
    hint: "Give the worker and the reviewer the same `repo` and `base`.",
  });
}

async function branchOf(repository: Repository, branch: string, onto: string | undefined): Promise<Submitted> {
  const tip = await tipOf(repository, branch);
  const trunk = onto ?? (await trunkFor(repository, tip));
  const base = trunk && (await mergeBase(repository.git, await repository.resolve(trunk), tip));
  if (base && base !== tip) return { base, tip };
  const why = trunk ? `: it adds nothing to ${trunk}` : "";
  throw new TeamError("base_invalid", `Nothing says where ${branch} starts${why}.`, {
    hint: `Name the commit that it starts from: --data '{ "branch": "${branch}", "base": "main" }'.`,
  });
}

/** A person's patch or branch. `pinned` is the reviewer's `base`, if the team file sets one. */
export async function requestOf(repository: Repository, work: Content, pinned: string | undefined): Promise<Submitted> {
  const { base, branch } = namesIn(work);
  const [first] = work.files ?? [];
  if (!first?.bytes) {
    const named = branch ?? /^\S+$/.exec(work.text.trim())?.[0];
    if (named) return branchOf(repository, named, base ?? pinned);
    throw new TeamError("patch_invalid", "There is no change to review.", {
      hint: `Attach a patch with --file, or name a branch: --data '{ "branch": "fix" }'.`,
    });
  }
  const origin = originOf(first.bytes);
  const start = await repository.resolve(base ?? origin.base);
  // A commit that was made into a patch is often still checked out.
  const own = !base && origin.commit && (await objectId(repository.git, `${origin.commit}^{commit}`));
  return { base: own && (await contains(repository, start, own)) ? await repository.resolve(`${own}^`) : start };
}
