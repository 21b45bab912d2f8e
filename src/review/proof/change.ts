/** A change as the reviewer has applied it, and copies that hold it whole or in part. */

import type { Repository } from "../../repository/repository.ts";
import type { WorkingCopy } from "../../repository/working-copy.ts";
import { applyPatch } from "./patch-file.ts";
import type { Phrases } from "./phrases.ts";
import { type SortedFiles, type Sorting, sortFiles } from "./sort-files.ts";

export interface Change {
  base: string;
  tree: string;
  /** As git writes it, whatever form it came in. */
  patch: Buffer;
  files: SortedFiles;
}

/** What every check of a change works with. */
export interface ProofSubject {
  repository: Repository;
  change: Change;
  /** The requester has said that no behaviour is meant to change. */
  isRefactor: boolean;
  say: Phrases;
  signal: AbortSignal | undefined;
}

export async function withCopy<T>(
  { repository, signal }: Pick<ProofSubject, "repository" | "signal">,
  base: string,
  use: (copy: WorkingCopy) => Promise<T>,
): Promise<T> {
  const copy = await repository.copyAt(base, signal);
  try {
    return await use(copy);
  } finally {
    await copy.remove();
  }
}

/** A new copy for each use, so that nothing which one run wrote or built is there for the next. */
export function withChange<T>(
  subject: ProofSubject,
  without: readonly string[],
  use: (copy: WorkingCopy) => Promise<T>,
): Promise<T> {
  return withCopy(subject, subject.change.base, async (copy) => {
    await copy.apply(subject.change.patch);
    if (without.length > 0) await copy.restore(without);
    return use(copy);
  });
}

/** Throws `setup_failed` or `patch_invalid`. */
export function applyChange(
  place: Pick<ProofSubject, "repository" | "signal">,
  base: string,
  patches: readonly Uint8Array[],
  sorting: Sorting,
): Promise<Change> {
  return withCopy(place, base, async (copy) => {
    for (const patch of patches) await applyPatch(patch, (read) => copy.apply(read));
    const files = await sortFiles(place.repository, copy, sorting);
    return { base, tree: await copy.tree(), patch: await copy.patch(), files };
  });
}
