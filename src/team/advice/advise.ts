/** From past runs to changes that have been tried on the team's files, in memory. */

import { readFileSync } from "node:fs";
import { dirname, relative, sep } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { TeamFile } from "../../config/team-file.ts";
import { edited } from "../../config/yaml-edit.ts";
import { messageOf } from "../../core/errors.ts";
import type { StoredRun } from "../runs/runs.ts";
import { findRatings, findUnanswered } from "./answers.ts";
import { findApprovals } from "./approvals.ts";
import { type Cause, ENOUGH, type Finder, type Remedy } from "./finding.ts";
import { findLimits } from "./limits.ts";
import { findChecks, findRequirements } from "./reviews.ts";
import { findRoutes } from "./routes.ts";

const FINDERS: Record<Cause, Finder> = {
  check: findChecks,
  requirement: findRequirements,
  route: findRoutes,
  limit: findLimits,
  approval: findApprovals,
  unanswered: findUnanswered,
  rating: findRatings,
};

interface Seen {
  cause: Cause;
  summary: string;
  runs: string[];
}

export interface Advice {
  runs: number;
  /** What `diff` holds. */
  changes: (Seen & { change: string; allows: string | null })[];
  /** Faults that no edit of these files would remove. */
  notes: (Seen & { advice: string })[];
  /** What has happened too rarely to act on. */
  thin: Seen[];
  /** There is no advice, and too little has been seen to call the team healthy. */
  tooThin: boolean;
  diff: string;
  /** The folder to which the diff's paths are relative. */
  dir: string;
}

type Texts = ReadonlyMap<string, string>;

/** Reads the team with these texts in place of its files. */
type Reload = (texts: Texts) => Promise<TeamFile>;

/** Throws unless the team still loads, with no new warning. */
async function tried(
  team: TeamFile,
  texts: Texts,
  edits: NonNullable<Remedy["edits"]>,
  reload: Reload,
): Promise<Texts> {
  const next = new Map(texts);
  for (const { file, ...edit } of edits) next.set(file, edited(next.get(file) ?? readFileSync(file, "utf8"), edit));
  const { warnings } = await reload(next);
  if (warnings.length > team.warnings.length) throw new Error(warnings.at(-1));
  return next;
}

/** `git apply` takes no path that leads out of its folder. */
function folderOf(files: readonly string[], dir: string): string {
  const isOutside = files.some((file) => relative(dir, file).split(sep)[0] === "..");
  return isOutside ? folderOf(files, dirname(dir)) : dir;
}

export async function adviceOn(
  team: TeamFile,
  runs: readonly StoredRun[],
  { reload, only }: { reload: Reload; only?: Cause | undefined },
): Promise<Advice> {
  const advice: Pick<Advice, "changes" | "notes" | "thin"> = { changes: [], notes: [], thin: [] };
  let texts: Texts = new Map();
  for (const [cause, find] of Object.entries(FINDERS) as [Cause, Finder][]) {
    if (only && only !== cause) continue;
    for (const { summary, remedy, ...finding } of find(team, runs)) {
      const seen = { cause, summary, runs: [...new Set(finding.runs)] };
      if (!remedy) advice.thin.push(seen);
      else if (!remedy.edits) advice.notes.push({ ...seen, advice: remedy.text });
      else {
        try {
          texts = await tried(team, texts, remedy.edits, reload);
          advice.changes.push({ ...seen, change: remedy.text, allows: remedy.allows ?? null });
        } catch (error) {
          advice.notes.push({ ...seen, advice: `${remedy.text} That is left to you: ${messageOf(error)}` });
        }
      }
    }
  }
  const dir = folderOf([...texts.keys()], process.cwd());
  const patches = [...texts].map(([file, text]) => {
    const name = relative(dir, file).replaceAll(sep, "/");
    return createTwoFilesPatch(`a/${name}`, `b/${name}`, readFileSync(file, "utf8"), text, undefined, undefined, {
      context: 3,
      headerOptions: FILE_HEADERS_ONLY,
    });
  });
  const tooThin = advice.changes.length + advice.notes.length === 0 && (runs.length < ENOUGH || advice.thin.length > 0);
  return { runs: runs.length, ...advice, tooThin, diff: patches.join(""), dir };
}
