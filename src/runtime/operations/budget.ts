/**
 * Every model call is reserved with the task that makes it and then with each ancestor, and is settled by
 * the usage that travels up the timeline. Nothing is set aside in advance, so one busy branch can use a
 * whole budget and many together cannot exceed it.
 */

import { errorInfo, hasCode, TeamError } from "../../core/errors.ts";
import type { CallTokens } from "../../core/model/model.ts";
import type { Spending } from "../../core/task/events.ts";
import {
  type BudgetDecision,
  type BudgetGrant,
  type BudgetRequest,
  callerData,
  LIMIT_NAMES,
  type LimitName,
  type Limits,
} from "../../core/task/extension.ts";
import { addSpending, type Ledger } from "../../core/task/ledger.ts";
import type { TaskView } from "../../core/task/task-view.ts";
import type { Attempt } from "../attempt/attempt.ts";

const UNITS: Record<LimitName, (max: number) => string> = {
  modelCalls: (max) => `${max} model call${max === 1 ? "" : "s"}`,
  tokens: (max) => `${max} tokens`,
  costUsd: (max) => `$${max}`,
  depth: (max) => `${max} hop${max === 1 ? "" : "s"} between agents`,
  timeMs: (max) => `${max / 1000} s of work`,
};

export function limitReached(name: LimitName, { max, setting }: NonNullable<Limits[LimitName]>): TeamError {
  return new TeamError("budget_exceeded", `The limit of ${UNITS[name](max)} (${setting}) was reached.`, {
    hint: `Raise ${setting}, or set it to 0 to lift it.`,
  });
}

export function costOf(tokens: CallTokens, price: BudgetRequest["price"]): number | undefined {
  if (!price) return undefined;
  const { inputTokens, outputTokens, cacheReadTokens: read = 0, cacheWriteTokens: written = 0 } = tokens;
  const { input, output, cache_read = input, cache_write = input } = price;
  const uncached = Math.max(0, inputTokens - read - written);
  return (uncached * input + read * cache_read + written * cache_write + outputTokens * output) / 1e6;
}

/** How many output tokens fit after `used`, and the limit that says so. */
function room(limits: Limits, used: Spending, request: BudgetRequest): { tokens: number; name?: LimitName } {
  const { promptTokens, price } = request;
  if (limits.modelCalls && used.modelCalls >= limits.modelCalls.max) return { tokens: 0, name: "modelCalls" };
  const byTokens = (limits.tokens?.max ?? Infinity) - used.tokens - promptTokens;
  const promptCost = costOf({ inputTokens: promptTokens, outputTokens: 0 }, price) ?? 0;
  const costLeft = (limits.costUsd?.max ?? Infinity) - used.costUsd - promptCost;
  const byCost = costLeft < 0 ? 0 : price?.output ? Math.floor((costLeft * 1e6) / price.output) : Infinity;
  return byTokens <= byCost ? { tokens: byTokens, name: "tokens" } : { tokens: byCost, name: "costUsd" };
}

/** The limits for a peer, `depth` hops down, that reserves nothing here: what this task has not spent or reserved. */
export function limitsLeft({ submission, ledger }: TaskView, depth: number): Limits {
  const used = { ...committed(ledger), depth, timeMs: 0 };
  const left = LIMIT_NAMES.flatMap((name) => {
    const bound = submission?.limits[name];
    return bound ? [[name, { ...bound, max: Math.max(0, bound.max - used[name]) }]] : [];
  });
  return Object.fromEntries(left);
}

/** What is spent or reserved, but for the reservation `except`. */
function committed({ spent, holds }: Ledger, except?: string): Spending {
  const used = { ...spent };
  for (const [id, { amount }] of holds) if (id !== except) addSpending(used, amount);
  return used;
}

/** Reserves with this task alone. It waits while other reservations, which may end up unused, are in the way. */
async function hold(attempt: Attempt, request: BudgetRequest, call: string | undefined): Promise<BudgetGrant> {
  const { ledger, submission } = attempt.view;
  const limits = submission?.limits ?? {};
  const fitting = (): ReturnType<typeof room> | undefined => {
    const alone = room(limits, ledger.spent, request);
    const shared = room(limits, committed(ledger, request.id), request);
    return shared.tokens >= Math.min(request.outputTokens, alone.tokens) || alone.tokens < 1 ? shared : undefined;
  };
  let fit = fitting();
  // Checked again after each wait, since another branch may have been woken by the same event.
  while (!fit) fit = (await attempt.until(fitting)) && fitting();
  const bound = fit.name && limits[fit.name];
  if (fit.tokens < 1 && fit.name && bound) throw limitReached(fit.name, bound);
  const outputTokens = Math.min(request.outputTokens, fit.tokens);
  const costUsd = costOf({ inputTokens: request.promptTokens, outputTokens }, request.price) ?? 0;
  const amount = { modelCalls: 1, tokens: request.promptTokens + outputTokens, costUsd };
  if (!ledger.settled.has(request.id)) attempt.append({ type: "budget_held", id: request.id, amount, call });
  if (fit.tokens === Infinity) return {};
  return { outputTokens, cappedBy: outputTokens < request.outputTokens ? bound?.setting : undefined };
}

/** Reserves with this task and all its ancestors. `call` is set when a descendant is asking. */
export async function reserve(attempt: Attempt, request: BudgetRequest, call?: string): Promise<BudgetGrant> {
  const { view } = attempt;
  try {
    const own = await hold(attempt, request, call);
    if (!view.submission || !callerData(view.submission.message).parent) return own;
    if (!view.requests.has(request.id) && !view.decisions.has(request.id)) {
      const outputTokens = own.outputTokens ?? request.outputTokens;
      attempt.append({ type: "budget_requested", request: { ...request, outputTokens } });
    }
    const { grant, error } = await attempt.until(() => view.decisions.get(request.id));
    if (error) throw TeamError.from(error);
    // A caller can only lower this task's own limits.
    const isLower = grant?.outputTokens !== undefined && grant.outputTokens <= (own.outputTokens ?? Infinity);
    return isLower ? { outputTokens: grant.outputTokens, cappedBy: grant.cappedBy ?? own.cappedBy } : own;
  } catch (error) {
    if (error instanceof TeamError && error.code === "budget_exceeded") attempt.exhausted ??= error;
    throw error;
  }
}

/** Answers a descendant's request. The answer is durable before it is given. */
export async function decide(attempt: Attempt, request: BudgetRequest, call: string): Promise<BudgetDecision> {
  try {
    const grant = await reserve(attempt, request, call);
    await attempt.commit();
    return { id: request.id, grant };
  } catch (error) {
    if (!(error instanceof TeamError) || !hasCode(error, "budget_exceeded")) throw error;
    return { id: request.id, error: errorInfo(error) };
  }
}

/** Settles this task's own model calls that were cut off. One that was sent counts at all that it reserved. */
export function settleCutOff(attempt: Attempt): void {
  const { holds, inFlight } = attempt.view.ledger;
  for (const [id, { call }] of holds) {
    if (!call) attempt.report({ type: "model_finished", id, charged: inFlight.has(id) });
  }
}
