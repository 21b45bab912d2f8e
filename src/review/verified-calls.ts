/** The caller's side: it signs each assignment, and believes only what the verdicts that come back prove. */

import { randomUUID } from "node:crypto";
import type { CallOptions, PeerReply, Task, UntypedCall } from "../core/agent/agent.ts";
import { type Content, type Reply, type ReviewState, toContent } from "../core/agent/content.ts";
import { TeamError } from "../core/errors.ts";
import { whenRead } from "../core/task/parts.ts";
import { warnIn } from "../core/text/language.ts";
import { unawaited } from "../core/waiting.ts";
import { type Assignment, assign, assignments, requirementsIn } from "./assignment.ts";
import { named, type ReviewContext } from "./context.ts";
import { coverageOf, type Ruling, rulingsOf } from "./evidence.ts";
import { revealsSecret } from "./secrets.ts";
import { unvouchedCall } from "./unvouched.ts";
import { invalid, openVerdict, type SignedVerdict, shown } from "./verdict.ts";
import { asReceived, digestOf, digestWork } from "./work.ts";

export class VerifiedCalls {
  /** All that this task's calls brought back, oldest first. */
  readonly verdicts: SignedVerdict[] = [];
  readonly rulings: Ruling[] = [];
  readonly #task: Task;
  readonly #context: ReviewContext;
  readonly #trail: string[];

  constructor(task: Task, context: ReviewContext, trail: string[]) {
    this.#task = task;
    this.#context = context;
    this.#trail = trail;
  }

  readonly call: UntypedCall = (peer, input, options = {}) => {
    const { review } = this.#context;
    if (!review.peers.includes(peer)) return unvouchedCall(this.#task, peer, input, options);
    return unawaited(whenRead(toContent(input), (content) => this.#assign(peer, asReceived(content), options)));
  };

  async #assign(peer: string, request: Content, options: CallOptions): Promise<PeerReply> {
    const { slice, grant, review } = this.#context;
    const about = digestOf([peer, options.key ?? [digestWork(request), options.skill, options.attached]]);
    const nonce = await this.#task.step(`assign ${about.slice(0, 32)}`, async () => randomUUID());
    const parties = { by: slice.name, to: peer, nonce, trail: this.#trail, policy: named(review.policies, peer) };
    const fresh = assign(parties, request, requirementsIn(options.attached));
    // Under a key the input may differ in a replay, while the peer works on the first.
    const assigned = options.key ? await this.#task.step(`keep ${nonce}`, async () => fresh) : fresh;
    // A hint, since the signature differs in a replay once the key has been replaced.
    const hints = { ...options.hints, assignment: assignments.sign(assigned, slice.name, grant.privateKey) };
    let reply: Reply;
    try {
      reply = await this.#task.call(peer, request, { ...options, hints });
    } catch (error) {
      if (!(error instanceof TeamError) || !error.partial) throw error;
      throw Object.assign(error, { partial: this.#verify(error.partial, assigned, false) });
    }
    return this.#verify(reply, assigned, true);
  }

  #verify(reply: Reply, assigned: Assignment, completed: boolean): PeerReply {
    const { policies, reviewers } = this.#context.review;
    const given: unknown[] = Array.isArray(reply.verdicts) ? reply.verdicts : [];
    const verdicts = given.map((verdict) => openVerdict(verdict, (name) => named(reviewers, name) ?? []));
    const isOwn = (assignment: Assignment): boolean => digestOf(assignment) === digestOf(assigned);
    const stray = verdicts.find(({ assignment }) => !isOwn(assignment) && !assignment.trail.includes(assigned.nonce));
    if (stray) throw invalid(`the verdict of ${stray.reviewer} is for another task or another request`);
    const rulings = rulingsOf(verdicts, ({ to }) => named(policies, to));
    const own = rulings.find(({ assignment }) => isOwn(assignment));
    const review = assigned.policy ? ownState(reply, assigned, own, completed) : relayedState(reply, assigned, rulings);
    // Rounds build on each other, so none of an answer's verdicts can go on alone.
    if (verdicts.some((verdict) => revealsSecret(verdict, this.#context))) {
      const cause = `The verdicts on the work of ${assigned.to} name a secret of ${assigned.by}`;
      warnIn(this.#task, {
        en: `${cause}, so they are withheld and that work does not count as passed.`,
        ko: `검토 판정을 제외했으며, 이 작업은 통과한 것으로 보지 않습니다: ${cause}.`,
      });
      return { ...reply, review: review === "passed" ? "none" : review, verdicts: [] };
    }
    this.verdicts.push(...verdicts);
    this.rulings.push(...rulings);
    return { ...reply, review, verdicts: verdicts.map(shown) };
  }
}

/** A peer with `review` may complete only with the very work that its reviewers did not reject. */
function ownState(
  reply: Reply,
  { to, policy }: Assignment,
  ruling: Ruling | undefined,
  completed: boolean,
): ReviewState {
  const covers = ruling && digestOf(ruling.work) === digestOf(digestWork(reply));
  if (!completed) return covers ? ruling.outcome : "none";
  if (!ruling) throw invalid(`${to} returned no verdict of ${policy?.by.join(", ")}`);
  if (!covers) throw invalid(`the verdicts are for other work than ${to} delivered`);
  if (ruling.outcome === "passed") return "passed";
  if (ruling.silent.length > 0) throw invalid(`${to} returned no verdict of ${ruling.silent.join(", ")} on this work`);
  const isReviewer = policy?.by.includes(to);
  if (ruling.outcome === "rejected" && !isReviewer) throw invalid(`${to} delivered work that its reviewers rejected`);
  if (reply.review === "passed") throw invalid(`${to} says that its work passed, and its verdicts do not`);
  return ruling.outcome;
}

/** A manager may answer with anything, but may call it passed only if the verdicts from below it prove so. */
function relayedState(reply: Reply, { to, tests }: Assignment, rulings: readonly Ruling[]): ReviewState {
  const { review, gap } = coverageOf(rulings, digestWork(reply), tests);
  if (reply.review === "passed" && review !== "passed") {
    throw invalid(`${to} says that its work passed, and its verdicts do not${gap ? ` (${gap})` : ""}`);
  }
  return review;
}
