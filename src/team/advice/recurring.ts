/** A fault that reviewers keep finding in one worker's work. No remedy weakens the review. */

import { statSync } from "node:fs";
import type { TeamFile } from "../../config/team-file.ts";
import type { CheckResult } from "../../review/report.ts";
import { ROLE_KEYS } from "../load.ts";
import { verdictsOf } from "../runs/run-checks.ts";
import type { StoredRun } from "../runs/runs.ts";
import { ENOUGH, type Finding, groupedBy, quotable, type Remedy, writtenAt } from "./finding.ts";

/** A reviewer that now and then sends work back is doing its job. */
const MIN_SHARE = 0.5;
const MORE_REWORKS = 2;

/** All of one reviewer's rounds on one request to one worker. */
interface Work {
  run: StoredRun;
  worker: string;
  reviewer: string;
  rounds: CheckResult[][];
}

function worksIn(run: StoredRun): Work[] {
  const works: Work[] = [];
  const open = new Map<string, Work>();
  for (const { worker, reviewer, round, checks } of verdictsOf(run)) {
    if (!worker || worker === reviewer) continue;
    const key = `${worker} ${reviewer}`;
    const work = (round > 1 && open.get(key)) || { run, worker, reviewer, rounds: [] };
    if (work.rounds.push(checks) === 1) works.push(work);
    open.set(key, work);
  }
  return works;
}

export function instructionOf(team: TeamFile, agent: string): string {
  return quotable(String(writtenAt(team, ["agents", agent, "instruction"]) ?? ""));
}

function remedyFor(team: TeamFile, works: [Work, ...Work[]], lesson: string | undefined): Remedy {
  const [{ worker }] = works;
  const { role = "", review } = team.agents.get(worker) ?? {};
  const path = ["agents", worker, "instruction"];
  const told = instructionOf(team, worker);
  if (lesson && ROLE_KEYS[role]?.instruction && !told.includes(quotable(lesson))) {
    const edits = [{ file: team.path, path, append: quotable(lesson) }];
    return { text: `Tell ${worker} beforehand, in its instruction.`, edits };
  }
  const reworks = review?.reworks ?? Infinity;
  const cutShort = works.filter(
    ({ rounds }) => rounds.length > reworks && rounds.at(-1)?.some(({ outcome }) => outcome === "rejected"),
  );
  if (cutShort.length < ENOUGH)
    return { text: `Correct what ${worker} delivers, in its code, or give it a stronger model.` };
  return {
    text: `Give ${worker} more reworks, since it used them up ${cutShort.length} times.`,
    allows: `${MORE_REWORKS} more drafts of each piece of work, with their cost`,
    edits: [{ file: team.path, path: ["agents", worker, "review", "reworks"], set: reworks + MORE_REWORKS }],
  };
}

/** `pick` gives the subject of each fault in a check, such as its name. */
export function recurring(
  team: TeamFile,
  runs: readonly StoredRun[],
  pick: (check: CheckResult) => string[],
  describe: (subject: string, work: Work) => { what: string; lesson?: string | undefined; advice?: string | undefined },
): Finding[] {
  const editedAt = statSync(team.path).mtimeMs;
  const all = runs.flatMap(worksIn).filter(({ worker }) => team.agents.get(worker)?.review);
  return groupedBy(all, ({ worker, reviewer }) => [worker, reviewer]).flatMap((pair) => {
    const faults = pair.flatMap((work) =>
      [...new Set(work.rounds.flat().flatMap(pick))].map((subject) => ({ subject, work })),
    );
    return groupedBy(faults, ({ subject }) => subject.toLowerCase()).flatMap((same): Finding[] => {
      const { what, lesson, advice } = describe(same[0].subject, same[0].work);
      const told = instructionOf(team, pair[0].worker);
      // Runs from before the lesson was added say nothing of whether it helps.
      const counts = ({ run }: Work): boolean =>
        !lesson || !told.includes(quotable(lesson)) || run.row.createdAt > editedAt;
      const [first, ...rest] = same.map(({ work }) => work).filter(counts);
      if (!first) return [];
      const [count, reviewed] = [rest.length + 1, pair.filter(counts).length];
      const isOften = count >= ENOUGH && count >= MIN_SHARE * reviewed;
      const remedy = advice ? { text: advice } : remedyFor(team, [first, ...rest], lesson);
      const summary = `${what} in ${count} of the ${reviewed} pieces of work by ${first.worker}.`;
      return [{ summary, runs: [first, ...rest].map(({ run }) => run.task.id), remedy: isOften ? remedy : undefined }];
    });
  });
}
