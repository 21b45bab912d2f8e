/** What a list of genuine verdicts proves about delivered work. */

import type { ReviewState } from "../core/agent/content.ts";
import type { Assignment } from "./assignment.ts";
import type { Policy } from "./grant.ts";
import type { Outcome } from "./report.ts";
import { invalid, linkOf, type SignedVerdict } from "./verdict.ts";
import { digestOf, type FileDigest, isDelivered, isSameFile, type WorkDigest } from "./work.ts";

/** Where one assignment stood after its last draft. */
export interface Ruling {
  assignment: Assignment;
  work: WorkDigest;
  change: SignedVerdict["change"];
  outcome: Outcome;
  /** The reviewers who gave no verdict on that draft. */
  silent: string[];
}

export interface Coverage {
  review: ReviewState;
  /** Why some passed work does not make the whole delivery passed. */
  gap?: string;
}

export function underRule({ by, rule }: Policy, outcomes: readonly Outcome[]): Outcome {
  const needed = rule === "all" ? by.length : Math.floor(by.length / 2) + 1;
  if (outcomes.filter((outcome) => outcome === "passed").length >= needed) return "passed";
  return outcomes.includes("rejected") ? "rejected" : "unchecked";
}

function rulingOn(verdicts: readonly SignedVerdict[], last: SignedVerdict, policy: Policy | undefined): Ruling {
  const { assignment, work } = last;
  if (!policy) throw invalid(`no review is declared for ${assignment.to}`);
  const latest = new Map<string, SignedVerdict>();
  for (const verdict of verdicts) {
    const { reviewer, round, previous } = verdict;
    const before = latest.get(reviewer);
    if (!policy.by.includes(reviewer)) throw invalid(`${reviewer} is not a reviewer of ${assignment.to}`);
    if (round > policy.reworks + 1) throw invalid(`${assignment.to} asked ${reviewer} more often than it may`);
    const repeats = before && linkOf(before) === linkOf(verdict);
    if (!repeats && previous !== (before ? linkOf(before) : null)) {
      throw invalid(`the verdict of ${reviewer} before its round ${round} is missing`);
    }
    latest.set(reviewer, verdict);
  }
  const final = [...latest.values()].filter((verdict) => digestOf(verdict.work) === digestOf(work));
  const silent = policy.by.filter((name) => !final.some(({ reviewer }) => reviewer === name));
  const outcomes = final.map(({ outcome }) => outcome);
  const change = final.find((verdict) => verdict.change)?.change;
  return { assignment, work, change, outcome: underRule(policy, outcomes), silent };
}

/** One ruling for each assignment. Throws where a round is missing or a stranger has ruled. */
export function rulingsOf(
  verdicts: readonly SignedVerdict[],
  policyOf: (assignment: Assignment) => Policy | undefined,
): Ruling[] {
  const groups = new Map<string, { all: SignedVerdict[]; last: SignedVerdict }>();
  for (const verdict of verdicts) {
    const key = digestOf(verdict.assignment);
    groups.set(key, { all: [...(groups.get(key)?.all ?? []), verdict], last: verdict });
  }
  return [...groups.values()].map(({ all, last }) => rulingOn(all, last, policyOf(last.assignment)));
}

export function best(rulings: readonly Ruling[]): ReviewState {
  const order = ["passed", "rejected", "unchecked"] as const;
  return order.find((outcome) => rulings.some((ruling) => ruling.outcome === outcome)) ?? "none";
}

/** A reviewed agent's own reviewers have the last word on what its helpers made. */
export function outermost(rulings: readonly Ruling[]): Ruling[] {
  const nonces = new Set(rulings.map(({ assignment }) => assignment.nonce));
  return rulings.filter(({ assignment }) => !assignment.trail.some((nonce) => nonces.has(nonce)));
}

/** `passed` only if every delivered file passed, and every one of the acceptance `tests` ran in a review that did. */
export function coverageOf(rulings: readonly Ruling[], delivered: WorkDigest, tests: readonly FileDigest[]): Coverage {
  const covering = outermost(rulings).filter(({ work }) => isDelivered(work, delivered));
  const stateOf = (file: FileDigest): ReviewState =>
    best(covering.filter(({ work }) => work.files.some((reviewed) => isSameFile(file, reviewed))));
  const states = delivered.files.length > 0 ? delivered.files.map(stateOf) : [best(covering)];
  const failing = (["rejected", "unchecked"] as const).find((state) => states.includes(state));
  if (failing) return { review: failing };
  if (states.includes("none")) {
    const names = delivered.files.filter((_, index) => states[index] === "none").map(({ name }) => name);
    return { review: "none", ...(names.length > 0 && { gap: `No verdict covers ${names.slice(0, 10).join(", ")}` }) };
  }
  const ran = covering.flatMap(({ outcome, assignment }) => (outcome === "passed" ? assignment.tests : []));
  const lost = tests.find((test) => !ran.some((other) => isSameFile(other, test)));
  if (lost) return { review: "unchecked", gap: `The acceptance test ${lost.name} reached no reviewer` };
  return { review: "passed" };
}
