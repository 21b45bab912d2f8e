/** One job for every peer at once. */

import type { Reply } from "../../core/agent/content.ts";
import { hasCode, type TeamError } from "../../core/errors.ts";
import { type Failure, peerError, type RequestContext, type Result } from "./context.ts";
import { send } from "./delegate.ts";
import { merge } from "./merge.ts";
import { withStored } from "./results.ts";
import { vote } from "./vote.ts";

type CallResult = Result | Failure;

/** A rejection says the most, since it comes with a draft and its verdicts. */
function worst(failures: readonly Failure[]): TeamError | undefined {
  return (failures.find(({ error }) => hasCode(error, "review_rejected")) ?? failures[0])?.error;
}

/** Resolves with the first outcome that wins, or with nothing once all have come. */
function race(calls: readonly Promise<CallResult>[], wins: (reply: Reply) => boolean): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    const judged = calls.map(async (call) => {
      const outcome = await call;
      if ("reply" in outcome && wins(outcome.reply)) resolve(outcome);
    });
    Promise.all(judged).then(() => resolve(undefined), reject);
  });
}

function chosen({ task }: RequestContext, { agent, reply }: Result): Reply {
  task.note("chosen", { agent });
  return reply;
}

export async function dispatchToAll(context: RequestContext): Promise<Reply> {
  const { task, request, requirements, settings, say } = context;
  const agents = task.peers.map(({ name }) => name);
  const instruction = request.text;
  task.note("plan", { steps: agents.map((agent) => ({ id: agent, agent, instruction, needs: [] })) });
  const order = { instruction, files: request.files ?? [], requirements };
  const calls = agents.map((agent) =>
    send(context, agent, order).then(
      (reply): CallResult => ({ agent, reply }),
      (error: unknown): CallResult => ({ agent, error: peerError(error) }),
    ),
  );

  if (settings.combine === "first") {
    const reviews = settings.reviewed.size > 0;
    const winner = await race(calls, ({ review, basis }) => review === "passed" || (!reviews && basis !== "none"));
    // The runtime cancels the other calls as this task ends.
    if (winner) return chosen(context, winner);
  }
  const outcomes = await Promise.all(calls);
  const results = outcomes.filter((outcome) => "reply" in outcome);
  const failures = outcomes.filter((outcome) => "error" in outcome);
  const [someResult] = results;
  const error = worst(failures);
  if (!someResult) throw error;
  if (settings.combine === "vote") return vote(context, results, failures);

  const found = results.filter(({ reply }) => reply.basis !== "none");
  if (found.length === 0 && error) throw error;
  for (const failure of failures) task.warn(say.failed(failure.agent, failure.error.message));
  if (settings.combine === "first") {
    const unchecked = found.find(({ reply }) => reply.review === "unchecked");
    if (!unchecked && error?.code === "review_rejected") throw error;
    if (found.length > 0) task.warn(say.nonePassed);
    return chosen(context, unchecked ?? found[0] ?? someResult);
  }
  const merged = withStored(await merge(context, results), results);
  const missing = failures.map((failure) => `- ${failure.agent}: ${failure.error.message.split("\n")[0]}`);
  return missing.length > 0 ? { ...merged, text: `${merged.text}\n\n${[say.missing, ...missing].join("\n")}` } : merged;
}
