import { hasCode, TeamError } from "../core/errors.ts";
import { newId } from "../core/ids.ts";
import type { Json, JsonObject } from "../core/json.ts";
import { schemaProblem } from "../core/json-schema.ts";
import type { Completion, Generation, Model, ModelChoice, Prompt } from "../core/model.ts";
import type { TextStream } from "./answer-text.ts";
import type { Attempt } from "./attempt.ts";
import { costOf, estimateTokens, reserve } from "./budget.ts";

/** What a call reserves for its output when neither the prompt nor the model says. */
const DEFAULT_OUTPUT_TOKENS = 16_000;

export function noModel(agent: string, reasons: readonly string[]): TeamError {
  const why = reasons.length > 0 ? `: ${reasons.join(" ")}` : ".";
  return new TeamError("no_model", `${agent} needs a model for this, and has none${why}`, {
    hint: "Set `model` in the team file, such as openai/gpt-5-mini, and its key, such as OPENAI_API_KEY, in .env.",
  });
}

/** Tries the agent's models in order, each within the run's budget. */
export async function generate(
  attempt: Attempt,
  choice: ModelChoice,
  prompt: Prompt,
  stream: () => TextStream | undefined,
): Promise<Generation> {
  const failures = [...choice.skipped];
  for (const [index, model] of choice.models.entries()) {
    try {
      const completion = await complete(attempt, model, prompt, stream());
      const data = prompt.schema && completion.toolCalls.length === 0 && (await dataOf(completion, prompt.schema));
      const { text, toolCalls, truncated } = completion;
      return { text, toolCalls, truncated, model: model.name, ...(data !== false && { data }) };
    } catch (error) {
      const mayMoveOn = index < choice.models.length - 1 || choice.optional;
      if (!mayMoveOn || !(error instanceof TeamError) || !error.code.startsWith("model_")) throw error;
      failures.push(error.message);
      const next = choice.models[index + 1]?.name ?? "no model";
      attempt.report({ type: "warning", text: `${error.message} Fell back to ${next}.` });
    }
  }
  throw noModel(attempt.view.identity.agent, failures);
}

async function complete(
  attempt: Attempt,
  model: Model,
  prompt: Prompt,
  stream: TextStream | undefined,
): Promise<Completion> {
  const id = newId();
  const price = await model.price();
  const wanted = prompt.maxOutputTokens ?? model.maxOutputTokens;
  const promptTokens = estimateTokens(JSON.stringify(prompt));
  let completion: Completion;
  let cappedBy: string | undefined;
  try {
    const grant = await reserve(attempt, { id, promptTokens, outputTokens: wanted ?? DEFAULT_OUTPUT_TOKENS, price });
    cappedBy = grant.cappedBy;
    attempt.report({ type: "model_started", id, model: model.name });
    await attempt.commit();
    completion = await model.complete(
      { ...prompt, maxOutputTokens: grant.outputTokens ?? wanted },
      { signal: attempt.signal, onText: (chunk) => stream?.append(chunk) },
    );
  } catch (error) {
    const charged = hasCode(error, "model_interrupted");
    if (!attempt.stopped) attempt.report({ type: "model_finished", id, charged, model: model.name });
    throw error;
  }
  const { tokens, truncated, text } = completion;
  const costUsd = tokens && costOf(tokens, price);
  attempt.report({ type: "model_finished", id, charged: true, model: model.name, tokens, costUsd });
  if (truncated && cappedBy) {
    attempt.exhausted ??= new TeamError("budget_exceeded", `${cappedBy} cut the model's answer short.`, {
      hint: `Raise ${cappedBy}, or set it to 0 to lift it.`,
      partial: prompt.schema ? undefined : { text },
    });
    throw attempt.exhausted;
  }
  if (truncated && (prompt.schema || completion.toolCalls.length > 0)) {
    const what = prompt.schema ? "structured answer" : "tool call";
    throw new TeamError("output_truncated", `The output token limit cut ${model.name}'s ${what} short.`, {
      hint: "Raise the model's max_output_tokens, or ask for less at once.",
    });
  }
  return completion;
}

/** Models wrap JSON in a Markdown fence, or put a reasoning block or a sentence before it. */
async function dataOf({ text }: Completion, schema: JsonObject): Promise<Json> {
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
    problem = await schemaProblem(schema, data);
    if (!problem) return data;
  }
  throw new TeamError("output_invalid", `The model's answer does not fit the schema: ${problem}`, {
    hint: "Try again, or use a model that supports structured output.",
  });
}
