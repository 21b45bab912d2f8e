/** Work that builds on earlier work is judged whole, and also by what it adds. So no step rests on another's tests. */

import * as z from "zod";
import type { Json } from "../../core/json.ts";
import type { Repository } from "../../repository/repository.ts";
import type { Result } from "../checks/subject.ts";
import { applyChange, type ProofSubject, withChange } from "./change.ts";
import { contains } from "./history.ts";
import type { Sorting } from "./sort-files.ts";

const handedOn = z.object({ branch: z.string(), base: z.string(), commit: z.string() });
const followed = z.object({ parent: z.string() });

/** The commit that a draft goes on from, if that is past its base. The request's word counts before the worker's. */
export async function earlierWork(
  repository: Repository,
  base: string,
  data: { request: Json; draft: Json | undefined },
): Promise<string | undefined> {
  const named = handedOn.safeParse(data.request).data?.commit ?? followed.safeParse(data.draft).data?.parent;
  if (named === undefined) return undefined;
  const commit = await repository.resolve(named);
  return commit !== base && (await contains(repository, commit, base)) ? commit : undefined;
}

/** The change from `earlier` to the files of the whole. */
export async function stepAfter(earlier: string, whole: ProofSubject, sorting: Sorting): Promise<ProofSubject> {
  const patch = await withChange(whole, [], async (copy) => copy.diff(earlier, await copy.tree()));
  return { ...whole, change: await applyChange(whole, earlier, [patch], sorting) };
}

/** Says what a result of the step was measured from. */
export function ofStep({ say, change }: ProofSubject, found: Result): Result {
  return { ...found, summary: `${say.sinceEarlier(change.base.slice(0, 12))} ${found.summary}` };
}

/** The first that did not pass, or else the first, with the cautions of both. */
export async function both(first: Result, next: () => Promise<Result>): Promise<Result> {
  if (first.outcome !== "passed") return first;
  const second = await next();
  if (second.outcome !== "passed") return second;
  return { ...first, hint: [...new Set([first.hint, second.hint])].filter(Boolean).join(" ") || undefined };
}
