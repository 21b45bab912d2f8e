/** Where a task's work starts: at a base, or where an earlier draft, turn or agent left off. */

import type { Task } from "../../core/agent/agent.ts";
import { TeamError } from "../../core/errors.ts";
import { isObject } from "../../core/json.ts";
import { branchTip, isPublished } from "../../repository/branches.ts";
import type { Repository } from "../../repository/repository.ts";
import { mergeBase, objectId } from "../../repository/source.ts";
import { draftIn, resultData, storePatch } from "./draft.ts";

export interface Start {
  base: string;
  /** The work so far, against the base. */
  patch: string;
  /** The commit that the next one follows. */
  parent: string;
  /** The branch that the work is already meant for. */
  branch?: string | undefined;
}

async function askedCommit(repository: Repository, ref: unknown): Promise<string> {
  const commit = typeof ref === "string" && (await repository.resolve(ref));
  if (commit && (commit === (await repository.resolve()) || (await isPublished(repository, commit)))) return commit;
  throw new TeamError("base_invalid", `The base ${JSON.stringify(ref).slice(0, 200)} is on no branch or tag.`, {
    hint: 'Name a branch, a tag or one of their commits, as in { "base": "main" }.',
  });
}

/** Once earlier work has been merged or rebased, what the person's branch holds is no longer part of the change. */
async function after(repository: Repository, earlierBase: string, tip: string): Promise<Start> {
  const { git } = repository;
  const shared = (await mergeBase(git, await repository.resolve(), tip)) ?? earlierBase;
  const isFurther = (await mergeBase(git, earlierBase, shared)) === earlierBase;
  const base = isFurther ? shared : earlierBase;
  return { base, parent: tip, patch: storePatch(await repository.diff(base, tip)) };
}

function at(base: string): Start {
  return { base, parent: base, patch: "" };
}

export async function findStart(task: Task, repository: Repository): Promise<Start> {
  const { data } = task.input;
  const earlier = task.history.flatMap(({ reply }) => draftIn(reply) ?? []).at(-1);
  if (earlier?.task !== task.id) {
    // An orchestrator hands one step's result to the next.
    const handed = resultData.safeParse(data).data;
    if (handed) {
      const base = await askedCommit(repository, handed.base);
      return after(repository, base, await askedCommit(repository, handed.commit));
    }
    if (isObject(data) && data.base !== undefined) return at(await askedCommit(repository, data.base));
    // The tasks of one run are separate jobs, though they share a conversation.
    if (!earlier || earlier.run === task.run) return at(await repository.resolve());
  }
  const { base, parent, branch, commit, file } = earlier;
  const tip = (await branchTip(repository, branch)) ?? (await objectId(repository.git, `${commit}^{commit}`));
  const wasDelivered = earlier.task !== task.id && tip !== undefined && tip !== parent;
  if (wasDelivered) return { ...(await after(repository, base, tip)), branch };
  return { base, parent, branch, patch: storePatch(await file.read()) };
}
