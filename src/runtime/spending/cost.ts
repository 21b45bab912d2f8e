import type { CallTokens } from "../../core/model/model.ts";
import type { BudgetRequest } from "../../core/task/extension.ts";

export function costOf(tokens: CallTokens, price: BudgetRequest["price"]): number | undefined {
  if (!price) return undefined;
  const { inputTokens, outputTokens, cacheReadTokens: read = 0, cacheWriteTokens: written = 0 } = tokens;
  const { input, output, cache_read = input, cache_write = input } = price;
  const uncached = Math.max(0, inputTokens - read - written);
  return (uncached * input + read * cache_read + written * cache_write + outputTokens * output) / 1e6;
}

/** How many output tokens this much money buys, after the call's prompt. */
export function outputWithin(leftUsd: number, { promptTokens, price }: BudgetRequest): number {
  const afterPrompt = leftUsd - (costOf({ inputTokens: promptTokens, outputTokens: 0 }, price) ?? 0);
  if (afterPrompt < 0) return 0;
  return price?.output ? Math.floor((afterPrompt * 1e6) / price.output) : Infinity;
}
