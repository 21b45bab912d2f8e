/** An agent that reviews, is reviewed, or manages one that is. */

import type { Agent, Task } from "../core/agent/agent.ts";
import type { Content, Reply } from "../core/agent/content.ts";
import { hasCode, TeamError } from "../core/errors.ts";
import { derivedId } from "../core/ids.ts";
import { withBytes } from "../core/task/parts.ts";
import { OVER_LIMIT } from "../core/task/reached-limit.ts";
import { warnIn } from "../core/text/language.ts";
import { type Assignment, acceptanceTests, assign, assignments, requirementsIn } from "./assignment.ts";
import { named, type ReviewContext } from "./context.ts";
import { type Coverage, coverageOf } from "./evidence.ts";
import { type Output, outputOf } from "./output.ts";
import { ReworkLoop } from "./rework.ts";
import { asDelivered } from "./secrets.ts";
import { reviewRequest, reviewSubmission } from "./sign.ts";
import { throwUnvouched } from "./unvouched.ts";
import { shown } from "./verdict.ts";
import { VerifiedCalls } from "./verified-calls.ts";
import { asReceived, digestWork } from "./work.ts";

/** A person has no key, so an agent that a person asks writes the assignment itself. */
function assignmentOf(task: Task, { slice, grant, review }: ReviewContext): { claims: Assignment; jws: string } {
  const { name } = slice;
  const received = assignments.open(task.attached.assignment, ({ by }) => named(review.assigners, by));
  if (received?.to === name) return { claims: received, jws: String(task.attached.assignment) };
  const parties = { by: name, to: name, nonce: derivedId(task.id), trail: [], policy: named(review.policies, name) };
  const claims = assign(parties, task.input, requirementsIn(task.attached));
  return { claims, jws: assignments.sign(claims, name, grant.privateKey) };
}

/** The task without its reviewers, whom the agent's own code can neither see nor call. */
function visibleTask(task: Task, calls: VerifiedCalls, { slice }: ReviewContext): Task {
  const reviewers = slice.settings.review?.by.map((edge) => edge.agent) ?? [];
  const { assignment, submission, ...attached } = task.attached;
  return {
    ...task,
    attached,
    peers: task.peers.filter((peer) => !reviewers.includes(peer.name)),
    call(peer, input, options) {
      if (!reviewers.includes(peer)) return (calls.call as Task["call"])(peer, input, options);
      const hint = "Return the work, and the runtime sends it for review.";
      return Promise.reject(
        new TeamError("peer_not_allowed", `${slice.name} may not call its reviewer ${peer}.`, { hint }),
      );
    },
  };
}

/** A manager's answer is as reviewed as the verdicts from below it prove. */
async function manage(agent: Agent, task: Task, calls: VerifiedCalls, context: ReviewContext): Promise<Reply> {
  function vouched({ reply, beside }: Output): Reply {
    if (calls.verdicts.length === 0) return { ...reply, review: "none", verdicts: [] };
    const files = [reply, ...beside].flatMap((content) => content.files ?? []);
    const coverage = (work: Content): Coverage =>
      coverageOf(calls.rulings, digestWork(work), acceptanceTests(task.input));
    const { review, gap } = coverage(asDelivered({ ...reply, files }, context));
    const isChanged = review === "none" && coverage(asReceived({ ...reply, files })).review === "passed";
    const why = isChanged ? `A secret of ${context.slice.name} is hidden in the reviewed work` : gap;
    if (why)
      warnIn(task, {
        en: `${why}, so the result does not count as passed.`,
        ko: `검토를 통과한 결과로 보지 않습니다: ${why}.`,
      });
    return { ...reply, review, verdicts: calls.verdicts.map(shown) };
  }
  try {
    return vouched(await outputOf(agent, task, false));
  } catch (error) {
    if (!(error instanceof TeamError)) throw error;
    // Without a partial reply, a run that is out of budget keeps what its peers had answered.
    if (!error.partial && (calls.verdicts.length === 0 || hasCode(error, ...OVER_LIMIT))) throw error;
    const partial = vouched({ reply: await withBytes(error.partial ?? { text: "" }), beside: [] });
    const rejected = error.code === "review_rejected" && calls.verdicts.length > 0;
    throw Object.assign(error, { partial: rejected ? { ...partial, review: "rejected" } : partial });
  }
}

export function reviewedAgent(inner: Agent, context: ReviewContext): Agent {
  const { slice, review } = context;
  const agent: Agent = async (task) => {
    try {
      return await inner(task);
    } catch (error) {
      return throwUnvouched(error);
    }
  };
  return async (task) => {
    const { claims, jws } = assignmentOf(task, context);
    const calls = new VerifiedCalls(task, context, [...claims.trail, claims.nonce]);
    const visible = visibleTask(task, calls, context);
    const policy = named(review.policies, slice.name);
    if (task.attached.submission !== undefined) {
      return reviewSubmission(agent, { ...visible, attached: task.attached }, context);
    }
    if (!policy) return manage(agent, visible, calls, context);
    if (!slice.settings.review) return reviewRequest(agent, visible, claims, context);
    return new ReworkLoop({ task, visible, policy, assignment: jws, verdicts: calls.verdicts }, context).run(agent);
  };
}
