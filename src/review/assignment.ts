/** What a caller asked of a worker, signed so that the worker cannot tell its reviewers otherwise. */

import * as z from "zod";
import type { Content } from "../core/agent/content.ts";
import type { JsonObject } from "../core/json.ts";
import type { Policy } from "./grant.ts";
import { type Statement, statement } from "./jws.ts";
import { isTestFile } from "./test-files.ts";
import { digestFile, digestOf, digestWork, type FileDigest, fileDigest } from "./work.ts";

export const assignmentClaims = z.object({
  by: z.string(),
  to: z.string(),
  nonce: z.string(),
  /** The nonces of the assignments above this one, by which an ancestor knows verdicts of its own task. */
  trail: z.array(z.string()),
  request: z.string(),
  tests: z.array(fileDigest),
  requirements: z.string(),
  policy: z.object({ by: z.array(z.string()), rule: z.enum(["all", "majority"]), reworks: z.int() }).optional(),
});

export type Assignment = z.infer<typeof assignmentClaims>;

export const assignments: Statement<Assignment> = statement("a2a-team-assignment+jws", assignmentClaims);

/** How a worker hands a draft to a reviewer: the request's files come last among the message's. */
export const submission = z.object({
  assignment: z.string(),
  request: z.object({ text: z.string(), data: z.json().optional(), files: z.int().min(0) }),
  requirements: z.array(z.string()),
});

export function requirementsIn(attached: JsonObject | undefined): string[] {
  return z.array(z.string()).catch([]).parse(attached?.requirements);
}

export function acceptanceTests({ files = [] }: Content): FileDigest[] {
  return files.filter(({ name }) => isTestFile(name)).map(digestFile);
}

export function assign(
  parties: Pick<Assignment, "by" | "to" | "nonce" | "trail"> & { policy: Policy | undefined },
  request: Content,
  requirements: readonly string[],
): Assignment {
  const digests = { request: digestOf(digestWork(request)), requirements: digestOf(requirements) };
  return { ...parties, ...digests, tests: acceptanceTests(request) };
}

/** How what a reviewer was sent differs from what was assigned, if it does. */
export function departure(assigned: Assignment, request: Content, requirements: readonly string[]): string | undefined {
  const sent = assign({ ...assigned, policy: undefined }, request, requirements);
  const lost = assigned.tests.find((test) => !sent.tests.some((other) => digestOf(other) === digestOf(test)));
  if (lost) return `the acceptance test ${lost.name} is missing or changed`;
  if (sent.request !== assigned.request) return "the request is not the one that was assigned";
  return sent.requirements === assigned.requirements ? undefined : "the requirements are not those that were assigned";
}
