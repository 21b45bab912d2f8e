import { hasCode, TeamError } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import type { Json, JsonObject } from "../../core/json.ts";
import type { CallTokens, Completion, Generation, Model, ModelChoice, Prompt } from "../../core/model/model.ts";
import { ModelError, withRetries } from "../../core/model/model-error.ts";
import { estimatePromptTokens } from "../../core/model/prompt.ts";
import { DEFAULT_MODELS, keyVariablesOf } from "../../core/model/providers.ts";
import { parseWith } from "../../core/schema/standard-schema.ts";
import type { BudgetGrant } from "../../core/task/extension.ts";
import type { Bilingual } from "../../core/text/language.ts";
import type { TextStream } from "../attempt/answer-text.ts";
import type { Attempt } from "../attempt/attempt.ts";
import { costOf } from "../spending/cost.ts";
import { reserve, settle } from "./budget.ts";
import { answerChunks, withoutThinking } from "./think-tags.ts";

/** What a call reserves for its output when neither the prompt nor the model says. */
const DEFAULT_OUTPUT_TOKENS = 16_000;

/** How long a model may take to send anything, by what comes after it in the list. */
const TIMEOUT_MS = { model: 30_000, none: 120_000, nothing: 300_000 };
/** A model that was silent is passed over for this long, so that not every turn of a loop waits for it. */
const SILENT_FOR_MS = 60_000;

interface Request {
  prompt: Prompt;
  schema: Prompt["schema"];
  /** The operation's key in the journal. It is absent if the team keeps no prompts. */
  keepAs: string | undefined;
}

const silentUntil = new WeakMap<Model, number>();

export function noModel(agent: string, reasons: readonly string[]): TeamError {
  const why = reasons.length > 0 ? `: ${reasons.join(" ")}` : ".";
  const [model] = DEFAULT_MODELS;
  return new TeamError("no_model", `${agent} needs a model for this, and has none${why}`, {
    hint: `Set \`model\` in the team file, such as ${model}, and its key, such as ${keyVariablesOf(model)[0]}, in .env.`,
  });
}

export function fellBack(cause: string, next?: Model): Bilingual {
  return {
    en: `${cause} Fell back to ${next?.name ?? "no model"}.`,
    ko: `${next ? `대신 ${next.name} 모델을 사용합니다` : "모델 없이 진행합니다"}: ${cause}`,
  };
}

function timeoutOf(attempt: Attempt, next: Model | undefined, optional: boolean): number {
  const allowedMs = attempt.view.submission?.limits?.timeMs?.max;
  if (!next && !optional) return Math.max(TIMEOUT_MS.nothing, (allowedMs ?? 0) / 2);
  return Math.min(next ? TIMEOUT_MS.model : TIMEOUT_MS.none, (allowedMs ?? Infinity) / 3);
}

/** Tries the agent's models in order, each within the run's budget. `schema` checks the answer. */
export async function generate(
  attempt: Attempt,
  choice: ModelChoice,
  { prompt, schema, keepAs }: Request,
  stream: () => TextStream | undefined,
): Promise<Generation> {
  const failures = [...choice.skipped];
  for (const [index, model] of choice.models.entries()) {
    const next = choice.models[index + 1];
    try {
      if (next && Date.now() < (silentUntil.get(model) ?? 0))
        throw new TeamError("model_unavailable", `${model.name} was silent a moment ago.`);
      const timeoutMs = timeoutOf(attempt, next, choice.optional);
      const once = (): Promise<Completion> => complete(attempt, model, prompt, { stream: stream(), timeoutMs, keepAs });
      const { tokens, warnings = [], ...reply } = await withRetries(once, attempt.signal, model.retries);
      for (const warning of warnings) attempt.tell("warning", warning);
      const isAnswer = reply.toolCalls.length === 0 && !reply.invalidToolCalls;
      if (!schema || !isAnswer) return { ...reply, model: model.name };
      const data = await answerData(reply.text, schema).catch((error: unknown) => {
        if (keepAs && !attempt.stopped) attempt.append({ type: "reply_refused", key: keepAs, text: reply.text });
        throw error;
      });
      return { ...reply, model: model.name, data };
    } catch (error) {
      if (hasCode(error, "model_timeout")) silentUntil.set(model, Date.now() + SILENT_FOR_MS);
      if (!(next || choice.optional) || !(error instanceof TeamError) || !error.code.startsWith("model_")) throw error;
      failures.push(error.message);
      attempt.tell("warning", fellBack(error.message, next));
    }
  }
  throw noModel(attempt.view.identity.agent, failures);
}

async function complete(
  attempt: Attempt,
  model: Model,
  prompt: Prompt,
  { stream, timeoutMs, keepAs }: { stream: TextStream | undefined; timeoutMs: number } & Pick<Request, "keepAs">,
): Promise<Completion> {
  const id = newId();
  const promptTokens = estimatePromptTokens(prompt);
  const price = await model.price(promptTokens);
  const wanted = prompt.maxOutputTokens ?? model.maxOutputTokens;
  const finish = async (charged: boolean, tokens: CallTokens | undefined): Promise<void> => {
    const costUsd = tokens && costOf(tokens, await model.price(tokens.inputTokens));
    if (!attempt.stopped) settle(attempt, id, { charged, model: model.name, tokens, costUsd });
  };
  let completion: Completion;
  let grant: BudgetGrant;
  try {
    const outputTokens = wanted ?? DEFAULT_OUTPUT_TOKENS;
    grant = await reserve(attempt, { id, model: model.name, promptTokens, outputTokens, price });
    if (keepAs) attempt.append({ ...attempt.prompts.record(id, prompt), key: keepAs });
    attempt.report({ type: "model_started", id, model: model.name });
    await attempt.commit();
    completion = await model.complete(
      { ...prompt, maxOutputTokens: grant.outputTokens ?? wanted },
      { signal: attempt.signal, timeoutMs, onText: answerChunks((chunk) => stream?.append(chunk)) },
    );
  } catch (error) {
    const charged = error instanceof ModelError ? error.charged : undefined;
    await finish(!!charged, charged?.tokens);
    throw error;
  }
  await finish(true, completion.tokens);
  const { truncated, toolCalls, invalidToolCalls } = completion;
  const text = withoutThinking(completion.text);
  const { cappedBy, ifCut } = grant;
  if (truncated && (cappedBy || ifCut)) {
    const hint = `Raise ${cappedBy}, or set it to 0 to lift it.`;
    const cut = ifCut ?? { code: "budget_exceeded", message: `${cappedBy} cut the model's answer short.`, hint };
    attempt.exhausted ??= TeamError.from(cut, prompt.schema ? undefined : { text });
    throw attempt.exhausted;
  }
  if (truncated && (prompt.schema || toolCalls.length > 0 || invalidToolCalls)) {
    const what = prompt.schema ? "structured answer" : "tool call";
    throw new TeamError("output_truncated", `The output token limit cut ${model.name}'s ${what} short.`, {
      hint: "Raise the model's max_output_tokens, or ask for less at once.",
    });
  }
  return { ...completion, text };
}

/** Models wrap JSON in a Markdown fence, or put reasoning or a sentence before it. */
export async function answerData(text: string, schema: JsonObject): Promise<Json> {
  const answer = text.replace(/^[\s\S]*?<\/think(?:ing)?>/, "");
  const candidates = [text, /```(?:json)?\s*([\s\S]*)```/i.exec(answer)?.[1], /[{[][\s\S]*[}\]]/.exec(answer)?.[0]];
  let problem: string | undefined = "it is not JSON";
  for (const candidate of candidates) {
    let data: Json;
    try {
      data = JSON.parse(candidate ?? "");
    } catch {
      continue;
    }
    ({ problem } = await parseWith(schema, data));
    if (!problem) return data;
  }
  throw new TeamError("output_invalid", `The model's answer does not fit the schema: ${problem}`, {
    hint: "Try again, or use a model that supports structured output.",
  });
}
