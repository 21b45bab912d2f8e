/** A verdict binds a branch's name before the branch is made, so the developers of one run claim their names. */

import { link, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Task } from "../../core/agent/agent.ts";
import { hasCode } from "../../core/errors.ts";
import { derivedId } from "../../core/ids.ts";
import { ignore } from "../../core/waiting.ts";
import { branchTip } from "../../repository/branches.ts";
import type { Source } from "../../repository/source.ts";

function claimPath(claims: string, { gitDir }: Source, branch: string): string {
  return join(claims, derivedId(gitDir, branch));
}

/** `a2a-team/RUN`, or the first of `a2a-team/RUN-2` and so on that is free. `claims` is a folder that agents share. */
export async function claimBranch(claims: string, source: Source, task: Pick<Task, "id" | "run">): Promise<string> {
  const own = join(claims, task.id);
  await mkdir(claims, { recursive: true, mode: 0o700 });
  await writeFile(own, task.id);
  try {
    for (let count = 1; ; count += 1) {
      const branch = `a2a-team/${task.run}${count > 1 ? `-${count}` : ""}`;
      const path = claimPath(claims, source, branch);
      // A link appears with its content, and never over another.
      await link(own, path).catch((error: unknown) => {
        if (!hasCode(error, "EEXIST")) throw error;
      });
      if ((await readFile(path, "utf8").catch(ignore)) !== task.id) continue;
      if (!(await branchTip(source, branch))) return branch;
      await releaseBranch(claims, source, branch);
    }
  } finally {
    await rm(own, { force: true });
  }
}

/** For a branch that now exists, and so keeps its own name. */
export function releaseBranch(claims: string, source: Source, branch: string): Promise<void> {
  return rm(claimPath(claims, source, branch), { force: true });
}
