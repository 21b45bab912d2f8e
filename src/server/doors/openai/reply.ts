/** A run as a completion, whole or in chunks. */

import type { ErrorInfo, TeamError } from "../../../core/errors.ts";
import type { Visit } from "../core/entrance.ts";
import { type Outcome, outcomeOf, type Run, settle } from "../core/run.ts";
import { detailsText, noticeText, paragraphs, phrasesFor } from "../core/wording.ts";
import { writing } from "../core/writing.ts";
import { askingLine } from "./request.ts";

/** Clients send a request again after a 408, 409, 429 or 5xx, which would start a run that has failed afresh. */
const RUN_FAILED = 422;

export const NO_RETRY = { "x-should-retry": "false" };

/** OpenAI itself answers 429 when a quota is used up. */
function statusOf({ code }: ErrorInfo): number {
  return code === "quota_exceeded" ? 429 : RUN_FAILED;
}

const ERROR_TYPES: Record<number, string> = {
  401: "authentication_error",
  403: "permission_error",
  [RUN_FAILED]: "run_failed",
  429: "rate_limit_error",
};

export function errorBody({ code, message, hint }: ErrorInfo | TeamError, status: number, run?: string): object {
  const usual = ERROR_TYPES[status] ?? (status >= 500 ? "server_error" : "invalid_request_error");
  const type = code === "quota_exceeded" ? "insufficient_quota" : usual;
  return { error: { message: [message, hint].filter(Boolean).join(" "), type, param: null, code, run } };
}

function afterText(outcome: Outcome, { view }: Run): string {
  const say = phrasesFor(view);
  const { question, handle } = outcome;
  const asking = question && `${question.kind === "approval" ? `${say.yesOrNo} ` : ""}${askingLine(handle)}`;
  return paragraphs(detailsText(outcome, say, true), asking);
}

export function contentOf(outcome: Outcome, run: Run): string {
  return paragraphs(noticeText(run), outcome.text, afterText(outcome, run));
}

function usageOf({ usage: { inputTokens, outputTokens } }: Outcome): object {
  return { prompt_tokens: inputTokens, completion_tokens: outputTokens, total_tokens: inputTokens + outputTokens };
}

/** What the protocol has no place for. */
function extrasOf({ run, state, basis, sources, data, files, review, question, waiting, usage }: Outcome): object {
  return { run, state, basis, sources, data, files, review, question, waiting, costUsd: usage.costUsd };
}

function headOf({ view }: Run, object: string): object {
  const { id, agent } = view.identity;
  return { id: `chatcmpl-${id}`, object, created: Math.floor(view.createdAt / 1000), model: agent };
}

/** With `asJson`, the content of a run that has data is that data alone. */
export async function completion(visit: Visit, run: Run, asJson: boolean): Promise<Response> {
  await settle(visit, run);
  const outcome = outcomeOf(run.view);
  run.release?.(true);
  if (outcome.error) {
    const status = statusOf(outcome.error);
    const body = {
      ...errorBody(outcome.error, status, outcome.run),
      a2a_team: { ...extrasOf(outcome), text: outcome.text },
    };
    return Response.json(body, { status, headers: NO_RETRY });
  }
  const content = asJson && outcome.data !== null ? JSON.stringify(outcome.data) : contentOf(outcome, run);
  const message = { role: "assistant", content, refusal: null };
  const body = Object.assign(headOf(run, "chat.completion"), {
    choices: [{ index: 0, message, logprobs: null, finish_reason: "stop" }],
    usage: usageOf(outcome),
    a2a_team: extrasOf(outcome),
  });
  return new Response(JSON.stringify(body), { headers: { "content-type": "application/json" } });
}

export async function* chunks(
  visit: Visit,
  run: Run,
  { asJson, withUsage }: { asJson: boolean; withUsage: boolean },
): AsyncGenerator<object[], void, void> {
  const head = { ...headOf(run, "chat.completion.chunk"), ...(withUsage && { usage: null }) };
  const chunk = (delta: object, finish: "stop" | null = null): object => ({
    ...head,
    choices: [{ index: 0, delta, logprobs: null, finish_reason: finish }],
  });

  function ending(outcome: Outcome): object[] {
    if (outcome.error) return [errorBody(outcome.error, statusOf(outcome.error), outcome.run)];
    const after = afterText(outcome, run);
    const whole = outcome.data === null ? contentOf(outcome, run) : JSON.stringify(outcome.data);
    const content = asJson ? whole : after && `${outcome.text ? "\n\n" : ""}${after}`;
    return [
      ...(content ? [chunk({ content })] : []),
      { ...chunk({}, "stop"), a2a_team: extrasOf(outcome) },
      ...(withUsage ? [{ ...head, choices: [], usage: usageOf(outcome) }] : []),
    ];
  }

  yield [chunk({ role: "assistant", content: "" })];
  for await (const pieces of writing(visit, run)) {
    const batch = pieces.flatMap((piece) => {
      if ("outcome" in piece) return ending(piece.outcome);
      return "text" in piece && !asJson ? chunk({ content: piece.text }) : [];
    });
    if (batch.length > 0) yield batch;
  }
}
