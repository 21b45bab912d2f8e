/** One step: what its agent is sent, and who is asked next if it finds nothing. */

import type { CallOptions } from "../../core/agent/agent.ts";
import type { Content } from "../../core/agent/content.ts";
import { hasCode, type TeamError } from "../../core/errors.ts";
import { type Job, peerError, type Result } from "./job.ts";
import type { Step } from "./plan.ts";
import { numbered } from "./requirements.ts";
import { briefing, dataOf, filesOf, latestFiles } from "./results.ts";

/** No other agent or plan can make up for these. */
export function endsRun(error: unknown): boolean {
  return hasCode(error, "budget_exceeded", "verdict_invalid", "replay_diverged");
}

/** The roles that may search outside, or pass a request on to one that does. */
const SEARCHING = new Set(["web", "report", "orchestrator"]);

type Order = Pick<Step, "instruction" | "files" | "requirements">;

/** Earlier results go in the text, which any agent reads, and apart from it for those that keep their sources. */
export function messageFor(job: Job, agent: string, order: Order, inputs: readonly Result[]): [Content, CallOptions] {
  const { request, settings, background, searchConsent } = job;
  const role = settings.roles.get(agent) ?? "";
  const files = order.files.filter(({ name }) => role !== "files" || !background.includes(name));
  const { instruction, requirements } = order;
  const listed = requirements.every((item) => instruction.includes(item));
  const parts = [instruction, listed ? "" : `Requirements:\n${numbered(requirements)}`, briefing(inputs)];
  const text = parts.filter(Boolean).join("\n\n");
  const data = dataOf(inputs.map(({ reply }) => reply)) ?? request.data;
  const findings = inputs.map(({ agent, reply: { text, basis, sources = [] } }) => ({ agent, text, basis, sources }));
  const attached = {
    ...(requirements.length > 0 && { requirements }),
    ...(text !== request.text && { instruction, request: request.text }),
    ...(findings.length > 0 && { findings }),
  };
  const hints = {
    // A question may be about an earlier attachment, so this role reads them, and is told not to keep them.
    ...(role === "docs" && background.length > 0 && { background }),
    ...(SEARCHING.has(role) && { searchConsent }),
  };
  return [
    { text, data, files: latestFiles([...files, ...filesOf(inputs)]) },
    { attached, hints },
  ];
}

export async function delegate(job: Job, step: Step, inputs: readonly Result[], stream: boolean): Promise<Result> {
  const { task, say, settings } = job;
  const chain = [...new Set([step.agent, ...step.fallback])];
  let failure: TeamError | undefined;
  let empty: Result | undefined;
  for (const [index, agent] of chain.entries()) {
    const next = chain[index + 1];
    const [content, options] = messageFor(job, agent, step, inputs);
    try {
      const reply = await task.call(agent, content, { ...options, stream });
      if (reply.basis !== "none") return { agent, reply };
      empty ??= { agent, reply };
      if (next) task.progress(say.nothingFrom(agent, next));
    } catch (thrown) {
      const error = peerError(thrown);
      // A specialist's failure is the answer: its job is not one for the fallback to attempt.
      const replaceable = settings.fallback.includes(agent) || hasCode(error, "declined", "file_not_found");
      if (!replaceable || endsRun(error) || error.code === "review_rejected") throw error;
      failure ??= error;
      if (next) task.warn(say.failedAt(agent, next, error.message));
    }
  }
  // "Nothing found" would be untrue while a place could not be searched.
  if (!empty || (failure && failure.code !== "declined")) throw failure;
  if (chain.length === 1) return empty;
  return { agent: empty.agent, reply: { text: say.notFound(chain.join(", ")), basis: "none" } };
}
