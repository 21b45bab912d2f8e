import { newId } from "../../core/ids.ts";
import type { CallTokens, Price } from "../../core/model/model.ts";
import { estimateTokens } from "../../core/model/prompt.ts";
import type { Attempt } from "../attempt/attempt.ts";
import { costOf } from "../spending/cost.ts";
import { reserve, settle } from "./budget.ts";

/** The output of a call that is not ours to cap is guessed at, and corrected when its usage is known. */
const GUESSED_OUTPUT_TOKENS = 1000;

/** Reserves a model call that the agent makes with a client of its own. The result settles it. */
export async function meter(
  attempt: Attempt,
  { model, prompt, price }: { model: string; prompt: string; price: Price | undefined },
): Promise<(tokens?: CallTokens) => void> {
  const { pace } = attempt;
  const id = newId();
  const branch = { waits: false };
  const finish = (charged: boolean, tokens?: CallTokens): void => {
    pace.leave(branch);
    if (!attempt.stopped) settle(attempt, id, { charged, model, tokens, costUsd: tokens && costOf(tokens, price) });
  };
  attempt.signal.throwIfAborted();
  pace.enter(branch);
  try {
    const promptTokens = estimateTokens(prompt);
    await reserve(attempt, { id, model, promptTokens, outputTokens: GUESSED_OUTPUT_TOKENS, price });
    attempt.report({ type: "model_started", id, model });
    await attempt.commit();
  } catch (error) {
    finish(false);
    throw error;
  }
  return (tokens) => finish(true, tokens);
}
