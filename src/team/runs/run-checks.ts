/** What reviewers said in past runs, for `runs --stats` and `advise`. */

import * as z from "zod";
import { checkResult, outcome } from "../../review/report.ts";
import type { StoredRun } from "./runs.ts";

const verdict = z.object({
  reviewer: z.string(),
  worker: z.string().optional(),
  round: z.int().default(1),
  outcome,
  checks: z.array(checkResult).transform((checks) => checks.filter((check) => check.outcome !== "skipped")),
});

export type PastVerdict = z.output<typeof verdict>;

/** With the checks that ran. A run that was canceled or ran out of time has its verdicts only on its timeline. */
export function verdictsOf({ task: { data, timeline } }: StoredRun): PastVerdict[] {
  const noted = timeline.flatMap((entry) => (entry.type === "note" && entry.kind === "verdict" ? [entry.data] : []));
  return (data.verdicts?.length ? data.verdicts : noted).flatMap((given) => verdict.safeParse(given).data ?? []);
}
