/** The work that went through review in a run, round by round, and what of it was delivered. */

import type { Verdict } from "../agent/content.ts";
import { isObject } from "../json.ts";
import type { NotedFile, TimelineEntry } from "./extension.ts";
import { noted, notedVerdicts } from "./notes.ts";
import type { RunResult } from "./result.ts";

export interface Draft {
  /** The place of its note on the timeline, by which its files are asked for. */
  seq: number;
  round: number;
  files: NotedFile[];
}

/** One task of a reviewed agent. */
export interface Work {
  agent: string;
  task: string;
  /** Oldest first. */
  drafts: [...Draft[], Draft];
}

export function worksOf(timeline: readonly TimelineEntry[]): Work[] {
  const works = new Map<string, Work>();
  for (const entry of timeline) {
    const round = Number(noted(entry, "draft")?.round);
    if (!round || entry.type !== "note" || !entry.files) continue;
    const { agent, task, seq, files } = entry;
    const earlier = works.get(task)?.drafts.filter((draft) => draft.round < round) ?? [];
    works.set(task, { agent, task, drafts: [...earlier, { seq, round, files }] });
  }
  return [...works.values()];
}

export function lastDraft({ drafts }: Work): Draft {
  return drafts.at(-1) as Draft;
}

/**
 * The works whose last draft is in the result, byte for byte. Several agents may use one file name, and even come to
 * the same bytes, so one that lost a race or was rejected counts only where no other has these files.
 */
export function deliveredWorks(timeline: readonly TimelineEntry[], digests: readonly string[]): Work[] {
  const delivered = new Set(digests);
  const matching = worksOf(timeline).filter((work) =>
    lastDraft(work).files.every(({ digest }) => delivered.has(digest)),
  );
  const chosen = new Set(timeline.map((entry) => noted(entry, "chosen")?.agent));
  const completed = new Set(timeline.map((entry) => entry.type === "task_ended" && !entry.error && entry.task));
  const rankOf = ({ agent, task }: Work): number => Number(chosen.has(agent)) + Number(completed.has(task));
  const best = new Map<string, Work>();
  for (const work of matching.sort((a, b) => rankOf(b) - rankOf(a))) {
    const key = JSON.stringify(lastDraft(work).files);
    if (!best.has(key)) best.set(key, work);
  }
  return [...best.values()];
}

/** Of the verified `verdicts`, those on the tree that a work in a repository came to. */
export function finalVerdicts(work: Work, timeline: readonly TimelineEntry[], verdicts: readonly Verdict[]): Verdict[] {
  const own = timeline.filter(({ task, seq }) => task === work.task && seq > lastDraft(work).seq);
  return notedVerdicts(own).flatMap(({ reviewer, round, change }) => {
    const isSame = (one: Verdict): boolean =>
      one.reviewer === reviewer && one.round === round && one.change?.tree === change?.tree;
    return (change && verdicts.find(isSame)) || [];
  });
}

/** A name that a shell and git take as it stands. */
const BRANCH = /^\w[\w./-]*$/;

/**
 * The branches that hold a result's changes. Its `data` also names one that was only planned, since the work was
 * rejected. A retry that reuses a delivery has no note of it, and then the passed review tells.
 */
export function branchesOf({ data, state, review }: RunResult, timeline: readonly TimelineEntry[]): string[] {
  return [data].flat().flatMap((change) => {
    const { branch, commit } = isObject(change) ? change : {};
    if (typeof branch !== "string" || typeof commit !== "string" || !BRANCH.test(branch)) return [];
    const isMade = timeline.some((entry) => noted(entry, "branch")?.commit === commit);
    return isMade || (state === "completed" && review === "passed") ? branch : [];
  });
}
