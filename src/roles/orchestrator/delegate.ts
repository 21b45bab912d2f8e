/** One step: what its agent is sent, and who is asked next if it finds nothing. */

import type { PeerReply } from "../../core/agent/agent.ts";
import { hasCode, type TeamError } from "../../core/errors.ts";
import { OVER_LIMIT } from "../../core/task/reached-limit.ts";
import { can } from "../peers/abilities.ts";
import { asksAgain } from "../peers/ask-again.ts";
import { handedData } from "../peers/handed-data.ts";
import { clausesOf, ordersReport, partsOf } from "../wording/reports.ts";
import { HEAD_CHARS } from "../wording/sentences.ts";
import { cardOf, peerError, type RequestContext, type Result } from "./context.ts";
import type { PlanStep } from "./plan.ts";
import { numbered } from "./requirements.ts";
import { briefing, dataOf, filesOf, latestFiles } from "./results.ts";

/** No other agent or plan can make up for these. */
export function endsRun(error: unknown): boolean {
  return hasCode(error, ...OVER_LIMIT, "verdict_invalid", "replay_diverged");
}

type Order = Pick<PlanStep, "instruction" | "files" | "requirements">;

/**
 * The earlier attachments that an agent does not get. Those that nothing calls for go only to the agent that did the
 * work, or where the team file fixes who gets what. A card can add to this list, and never shorten it.
 */
function withheldFrom(context: RequestContext, agent: string): string[] {
  const { settings, worker, background = [], unneeded = [] } = context;
  if (can(cardOf(context, agent), "files")) return background;
  return agent === worker || settings.steps || settings.dispatch === "all" ? [] : unneeded;
}

/** Earlier results go in the text, which any agent reads, and apart from it for those that keep their sources. */
export async function send(
  context: RequestContext,
  agent: string,
  order: Order,
  { inputs = [], stream = false }: { inputs?: readonly Result[]; stream?: boolean } = {},
): Promise<PeerReply> {
  const { task, request, guessed, background = [] } = context;
  const withheld = withheldFrom(context, agent);
  const files = order.files.filter(({ name }) => !withheld.includes(name));
  const { instruction, requirements } = order;
  const listed = requirements.every((item) => instruction.includes(item));
  const parts = [instruction, listed ? "" : `Requirements:\n${numbered(requirements)}`, briefing(inputs)];
  const text = parts.filter(Boolean).join("\n\n");
  const data = handedData(dataOf(inputs.map(({ reply }) => reply)), request.data) ?? request.data;
  const findings = inputs.map(({ agent, reply: { text, basis, sources = [] } }) => ({ agent, text, basis, sources }));
  const attached = {
    ...(requirements.length > 0 && { requirements }),
    ...(text !== request.text && { instruction, request: request.text }),
    ...(findings.length > 0 && { findings }),
  };
  const searchConsent = await context.consentFor(cardOf(context, agent));
  // A report wants every passage on its subject, where a question wants the best.
  const gather = clausesOf(partsOf(request.text.slice(0, HEAD_CHARS)).head).some(ordersReport);
  const hints = {
    searchConsent,
    ...(gather && { gather }),
    ...(background.length > 0 && { background }),
    ...(guessed && { guessed }),
  };
  const content = { text, data, files: latestFiles([...files, ...filesOf(inputs)]) };
  return task.call(agent, content, { attached, hints, stream });
}

export async function delegate(
  context: RequestContext,
  step: PlanStep,
  inputs: readonly Result[],
  stream: boolean,
): Promise<Result> {
  const { task, say, settings } = context;
  const chain = [...new Set([step.agent, ...step.fallback])];
  let failure: TeamError | undefined;
  let empty: Result | undefined;
  for (const [index, agent] of chain.entries()) {
    const next = chain[index + 1];
    try {
      const reply = await send(context, agent, step, { inputs, stream });
      if (reply.basis !== "none" || asksAgain(reply)) return { agent, reply };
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
