/** Whether a branch holds exactly what genuine verdicts were given on. */

import { TeamError } from "../../core/errors.ts";
import { fields } from "../../repository/git.ts";
import { objectId, resolveCommit, type Source } from "../../repository/source.ts";
import { best, outermost } from "../evidence.ts";
import { concluded, type OpenRecord } from "../record.ts";
import type { Outcome } from "../report.ts";
import { invalid } from "../verdict.ts";
import { contains, tipOf, trunkFor } from "./history.ts";

/** Gives the outcome for the branch's tree, and the files that it changes. Throws `verdict_invalid` if it has none. */
export async function verifyBranch(
  source: Source,
  record: OpenRecord,
  { branch, base }: { branch: string; base?: string | undefined },
): Promise<{ review: Outcome; changed: string[] }> {
  const { git } = source;
  const rulings = outermost(record.rulings);
  const tip = await tipOf(source, branch);
  const tree = await objectId(git, `${tip}^{tree}`);
  const onTree = rulings.filter(({ change }) => change && change.tree === tree);
  const from = onTree.at(-1)?.change?.base;
  if (!from) {
    const last = rulings.findLast(({ change }) => change)?.change;
    throw invalid(
      last ? `${branch} has the tree ${tree}, and ${last.tree} was reviewed` : "no verdict is on a repository",
    );
  }
  if (!(await objectId(git, `${from}^{commit}`))) {
    throw new TeamError("base_invalid", `${source.root} lacks the commit ${from}, on which the change was reviewed.`, {
      hint: "Fetch the history: a shallow clone is not enough.",
    });
  }
  if (!(await contains(source, tip, from))) throw invalid(`${branch} does not start from the reviewed base, ${from}`);
  // Whatever lies between the trunk and the base would be merged too, and no reviewer has seen it.
  const trunk = base ?? (await trunkFor(source, tip));
  if (!trunk) {
    throw new TeamError("usage", `Nothing says what ${branch} is to be merged into.`, { hint: "Name it with --base." });
  }
  if (!(await contains(source, await resolveCommit(source, trunk), from))) {
    throw invalid(`the reviewed base, ${from}, is not in ${trunk}, so ${branch} has commits that were not reviewed`);
  }
  const changed = fields(await git(["diff-tree", "-r", "-z", "--name-only", "--no-renames", from, tip]));
  const deciding = onTree.filter(({ change }) => change?.base === from);
  return { review: concluded(best(deciding) as Outcome, deciding), changed };
}
