/** A reviewer's signed statement about one draft of one assignment. */

import * as z from "zod";
import type { Verdict } from "../core/agent/content.ts";
import { TeamError } from "../core/errors.ts";
import { isObject, stableJson } from "../core/json.ts";
import { assignmentClaims } from "./assignment.ts";
import { type Statement, statement } from "./jws.ts";
import { checkResult, outcome } from "./report.ts";
import { digestOf, workDigest } from "./work.ts";

export const changeClaim = z.object({ base: z.string(), tree: z.string() });

const verdictClaims = z.object({
  version: z.literal(1),
  reviewer: z.string(),
  assignment: assignmentClaims,
  work: workDigest,
  change: changeClaim.optional(),
  /** The digest covers all of the reviewer's check settings, and the sandbox's. */
  settings: z.object({ digest: z.string(), sandboxed: z.boolean() }),
  round: z.int().min(1),
  /** The `linkOf` this reviewer's verdict of the round before. */
  previous: z.string().nullable(),
  outcome,
  checks: z.array(checkResult),
});

export type VerdictClaims = z.infer<typeof verdictClaims>;
export type SignedVerdict = VerdictClaims & { jws: string };

const verdicts: Statement<VerdictClaims> = statement("a2a-team-verdict+jws", verdictClaims);

export function invalid(reason: string): TeamError {
  return new TeamError("verdict_invalid", `The review cannot be trusted: ${reason}.`, {
    hint: "Do not use this work. If nothing was tampered with, make sure that every agent and command has the same team file and keys.",
  });
}

/** The findings are left out, so that a review which is repeated after a lost answer has the same link. */
export function linkOf(claims: Omit<VerdictClaims, "checks">): string {
  const { reviewer, assignment, work, round, previous, outcome } = claims;
  return digestOf([reviewer, assignment, work, round, previous, outcome]);
}

export function signVerdict(claims: VerdictClaims, privateKey: string): SignedVerdict {
  return { ...claims, jws: verdicts.sign(claims, claims.reviewer, privateKey) };
}

/** The form in which a verdict travels and is shown. */
export function shown({ reviewer, assignment, outcome, round, change, checks, jws }: SignedVerdict): Verdict {
  return { reviewer, worker: assignment.to, outcome, verified: true, round, ...(change && { change }), checks, jws };
}

/** Throws unless its reviewer signed the verdict, and its readable fields agree with the signed ones. */
export function openVerdict(
  given: unknown,
  keysOf: (reviewer: string) => readonly string[],
): SignedVerdict & { key: string } {
  const fields: Record<string, unknown> = isObject(given) ? given : {};
  const { jws, reviewer, worker, outcome, round, change, checks } = fields;
  const name = JSON.stringify(String(reviewer).slice(0, 64));
  const [opened] = keysOf(String(reviewer)).flatMap((key) => {
    const claims = verdicts.open(jws, () => [key]);
    return claims ? [{ claims, key }] : [];
  });
  if (!opened) throw invalid(`the verdict of ${name} is unsigned, edited, or signed with another key`);
  const { claims, key } = opened;
  const plain = stableJson(checks) ?? "";
  // An agent on the way strikes its own secrets from the plain copy.
  const sameChecks = plain === stableJson(claims.checks) || plain.includes("[secret]");
  const sameFacts =
    stableJson([reviewer, worker, outcome, round, change]) ===
    stableJson([claims.reviewer, claims.assignment.to, claims.outcome, claims.round, claims.change]);
  if (!sameChecks || !sameFacts) throw invalid(`the verdict of ${name} was edited`);
  return { ...claims, jws: String(jws), key };
}
