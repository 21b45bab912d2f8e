import type { Draft, Work } from "../../../src/core/task/drafts.ts";
import { lastDraft } from "../../../src/core/task/drafts.ts";
import type { Delivered } from "../delivered.ts";

/** Two drafts, or one that is a patch. */
export interface Comparison {
  agent?: string;
  before?: Draft | undefined;
  after?: Draft;
  /** A patch that is at hand, and need not be fetched as a draft. */
  patch?: Delivered | undefined;
}

export function isPatch({ name }: { name: string }): boolean {
  return /(^|\/)change\.patch$/.test(name);
}

/** The newest first. Each round of a repository's change is a whole patch, so it is shown against the base. */
export function comparisonsOf(works: readonly Work[], files: readonly Delivered[]): Comparison[] {
  const patches = files.filter(isPatch);
  if (works.length === 0) return patches.map((patch) => ({ patch }));
  const atHand = works.length === 1 && patches.length === 1 ? patches[0] : undefined;
  return works.flatMap((work) => {
    const { agent, drafts } = work;
    const rounds = drafts.flatMap((after, at): Comparison | [] => {
      if (after.files.every(isPatch)) return { agent, after, patch: after === lastDraft(work) ? atHand : undefined };
      return at > 0 ? { agent, before: drafts[at - 1], after } : [];
    });
    return rounds.reverse();
  });
}
