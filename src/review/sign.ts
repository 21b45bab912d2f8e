/** The reviewer's side: it checks what it was sent against the assignment, and signs what its agent finds. */

import * as z from "zod";
import type { Agent, Task } from "../core/agent/agent.ts";
import type { Content, Reply, TaskFile } from "../core/agent/content.ts";
import { isObject, type Json } from "../core/json.ts";
import { redactor } from "../core/redaction/logger.ts";
import { withReaders } from "../core/task/parts.ts";
import { concurrencyLimit } from "../core/waiting.ts";
import { relativeName } from "../sandbox/file-names.ts";
import { type Assignment, assignments, departure, requirementsIn, submission } from "./assignment.ts";
import { named, type ReviewContext } from "./context.ts";
import { outputOf } from "./output.ts";
import { bounded, type CheckResult, checkResult, checkText, outcome, outcomeOf } from "./report.ts";
import { asDelivered } from "./secrets.ts";
import { isTestFile } from "./test-files.ts";
import { changeClaim, invalid, linkOf, shown, signVerdict, type VerdictClaims } from "./verdict.ts";
import { digestFile, digestOf, digestWork } from "./work.ts";

const ROUNDS = "review-rounds";
const MAX_CHECKS = 50;

/** What a reviewer's code finds in `task.attached`. The files of `task.input` are the work, and those named in `given`. */
export type Brief = {
  request: string;
  /** The request's data, which a worker cannot alter. */
  data: Json;
  /** Whether a worker sent the work, and not whoever asked for it. */
  isDraft: boolean;
  requirements: string[];
  /** The person's tests, which must be run. */
  acceptance: string[];
  /** The files that came with the request, and are not the worker's doing. */
  given: string[];
};

/** A verdict before its round has been counted. */
type Unplaced = Omit<VerdictClaims, "round" | "previous">;
type Judgement = Pick<VerdictClaims, "checks" | "change">;
type Place = Pick<VerdictClaims, "round" | "previous">;

/** A reviewer of the user's own may answer with a list of checks, or with just an outcome and its text. */
function checksIn({ text, data }: Reply): CheckResult[] {
  const listed = z.object({ checks: z.array(checkResult).min(1).max(MAX_CHECKS) }).safeParse(data);
  if (listed.success) return listed.data.checks;
  const said = outcome.safeParse(isObject(data) && data.outcome);
  if (said.success) return [{ name: "review", outcome: said.data, summary: text, findings: [] }];
  const hint = 'A reviewer is `role: reviewer`, or returns { text, data: { outcome: "passed" | "rejected" } }.';
  return [{ name: "review", outcome: "unchecked", summary: "The reviewer gave no outcome.", hint, findings: [] }];
}

async function judge(
  agent: Agent,
  task: Task,
  input: Content,
  brief: Brief,
  { slice }: ReviewContext,
): Promise<Judgement> {
  const { reply } = await outputOf(agent, { ...task, input: withReaders(input), attached: brief }, true);
  const change = changeClaim.safeParse(isObject(reply.data) && reply.data.change).data;
  return { checks: redactor(slice.secrets)(checksIn(reply)).map(bounded), change };
}

function claimsOf(assignment: Assignment, work: Content, judged: Judgement, { slice }: ReviewContext): Unplaced {
  const { checks, require_tests, setup, test_files, run, with: options } = slice.settings as Record<string, unknown>;
  const { sandbox } = slice.shared;
  const digest = digestOf({ checks, require_tests, setup, test_files, run, options, sandbox });
  const settings = { digest, sandboxed: sandbox.isolated };
  const facts = { reviewer: slice.name, assignment, work: digestWork(work), settings };
  return { version: 1, ...facts, outcome: outcomeOf(judged.checks), ...judged };
}

const inTurn = concurrencyLimit(1);

/** Rounds are counted in the reviewer's own store, where a worker cannot reset them. A mere repeat keeps its round. */
function placeInChain(claims: Unplaced, taskId: string, { records }: ReviewContext): Promise<Place> {
  const key = digestOf(claims.assignment);
  return inTurn(async (): Promise<Place> => {
    const stored = await records.get(ROUNDS, key);
    const { link, ...last }: Place & { link: string | null } = stored
      ? JSON.parse(stored)
      : { round: 0, previous: null, link: null };
    if (link === linkOf({ ...claims, ...last })) return last;
    const place = { round: last.round + 1, previous: link };
    await records.put(ROUNDS, key, JSON.stringify({ ...place, link: linkOf({ ...claims, ...place }) }), taskId);
    return place;
  });
}

function reportText(checks: readonly CheckResult[]): string {
  return checks.map(checkText).join("\n");
}

/** The request's files that the work does not replace. Its tests cannot be replaced. */
function givenBeside(work: readonly TaskFile[], attached: readonly TaskFile[]): TaskFile[] {
  return attached.filter((file) => {
    const twin = work.find(({ name }) => relativeName(name) === relativeName(file.name));
    if (twin && isTestFile(file.name) && digestFile(twin).sha256 !== digestFile(file).sha256) {
      throw invalid(`the work replaces the acceptance test ${file.name}`);
    }
    return !twin;
  });
}

/** A worker's draft. */
export async function reviewSubmission(agent: Agent, task: Task, context: ReviewContext): Promise<Reply> {
  const sent = submission.safeParse(task.attached.submission).data;
  const assignment = assignments.open(sent?.assignment, ({ by }) => named(context.review.assigners, by));
  if (!sent || !assignment) throw invalid("the draft came without a signed assignment");
  const all = task.input.files ?? [];
  const split = Math.max(0, all.length - sent.request.files);
  const work = { ...task.input, files: all.slice(0, split) };
  const request = { ...sent.request, files: all.slice(split) };
  const departed = departure(assignment, request, sent.requirements);
  if (departed) throw invalid(departed);

  const given = givenBeside(work.files, request.files);
  const brief = {
    request: request.text,
    data: request.data ?? null,
    isDraft: true,
    requirements: sent.requirements,
    acceptance: assignment.tests.map(({ name }) => name),
    given: given.map(({ name }) => name),
  };
  const judged = await judge(agent, task, { ...work, files: [...work.files, ...given] }, brief, context);
  const claims = claimsOf(assignment, work, judged, context);
  const place = await task.step("round", () => placeInChain(claims, task.id, context));
  const verdict = signVerdict({ ...claims, ...place }, context.grant.privateKey);
  return { text: reportText(judged.checks), review: verdict.outcome, verdicts: [shown(verdict)] };
}

/** Files that are attached directly. They go back with the report, as the work that the verdict covers. */
export async function reviewRequest(
  agent: Agent,
  task: Task,
  assignment: Assignment,
  context: ReviewContext,
): Promise<Reply> {
  const requirements = requirementsIn(task.attached);
  const { text, data = null } = task.input;
  const brief = { request: text, data, isDraft: false, requirements, acceptance: [], given: [] };
  const judged = await judge(agent, task, task.input, brief, context);
  const work = asDelivered({ text: reportText(judged.checks), files: task.input.files }, context);
  const claims = { ...claimsOf(assignment, work, judged, context), round: 1, previous: null };
  const verdict = shown(signVerdict(claims, context.grant.privateKey));
  task.note("verdict", { ...verdict, jws: undefined });
  return { ...work, review: verdict.outcome, verdicts: [verdict] };
}
