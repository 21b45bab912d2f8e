/** The work that went through review in a run, round by round, and what of it was delivered. */

import type { Verdict } from "../agent/content.ts";
import { isObject } from "../json.ts";
import { isBinary } from "../text/encoding.ts";
import type { TimelineEntry } from "./extension.ts";
import { noted, notedVerdicts, objectsIn, shown } from "./notes.ts";
import type { RunResult } from "./result.ts";

/** Earlier releases stored no digests. Their note holds the text itself: this much of so many files. */
const EXCERPT = { bytes: 20_000, files: 20 };

export interface Draft {
  /** The place of its note on the timeline, by which its files are asked for. */
  seq: number;
  round: number;
  files: { name: string; digest?: string; excerpt?: string }[];
  /** An earlier release stored it, and may have left some of it out. */
  isCut: boolean;
}

/** One task of a reviewed agent. */
export interface Work {
  agent: string;
  task: string;
  /** Oldest first. */
  drafts: [...Draft[], Draft];
}

function draftOf(entry: TimelineEntry): Draft | undefined {
  const data = noted(entry, "draft");
  const round = Number(data?.round);
  if (!round || entry.type !== "note") return undefined;
  if (entry.files) return { seq: entry.seq, round, files: entry.files, isCut: false };
  const files = objectsIn(data?.files).map(({ name, text }) => ({ name: shown(name), excerpt: shown(text) }));
  // A binary file was stored as an empty text.
  const isShortened = (text: string): boolean => !text || new TextEncoder().encode(text).length >= EXCERPT.bytes;
  const isCut = files.length >= EXCERPT.files || files.some(({ excerpt }) => isShortened(excerpt));
  return files.length > 0 ? { seq: entry.seq, round, files, isCut } : undefined;
}

function excerptOf({ bytes }: { bytes: Uint8Array }): string {
  return isBinary(bytes) ? "" : new TextDecoder().decode(bytes.subarray(0, EXCERPT.bytes));
}

export function worksOf(timeline: readonly TimelineEntry[]): Work[] {
  const works = new Map<string, Work>();
  for (const entry of timeline) {
    const draft = draftOf(entry);
    if (!draft) continue;
    const { agent, task } = entry;
    const earlier = works.get(task)?.drafts.filter(({ round }) => round < draft.round) ?? [];
    works.set(task, { agent, task, drafts: [...earlier, draft] });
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
export function deliveredWorks(
  timeline: readonly TimelineEntry[],
  digests: readonly string[],
  files: readonly { bytes: Uint8Array }[],
): Work[] {
  const delivered = new Set<string | undefined>([...digests, ...files.map(excerptOf)]);
  const matching = worksOf(timeline).filter((work) =>
    lastDraft(work).files.every(({ digest, excerpt }) => delivered.has(digest ?? excerpt)),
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
