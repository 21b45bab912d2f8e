/**
 * Every model call is reserved with the task that makes it and then with each ancestor, and is settled by
 * the usage that travels up the timeline. Nothing is set aside in advance, so one busy branch can use a
 * whole budget and many together cannot exceed it.
 */

import { errorInfo, hasCode, TeamError } from "../../core/errors.ts";
import type { Spending } from "../../core/task/events.ts";
import {
  type BudgetDecision,
  type BudgetGrant,
  type BudgetRequest,
  callerData,
  LIMIT_NAMES,
  type LimitName,
  type Limits,
  type ModelSpend,
} from "../../core/task/extension.ts";
import { addSpending, type Ledger } from "../../core/task/ledger.ts";
import { OVER_LIMIT } from "../../core/task/reached-limit.ts";
import type { TaskView } from "../../core/task/task-view.ts";
import type { Attempt } from "../attempt/attempt.ts";
import { costOf, outputWithin } from "../spending/cost.ts";

const UNITS: Record<LimitName, (max: number) => string> = {
  modelCalls: (max) => `${max} model call${max === 1 ? "" : "s"}`,
  tokens: (max) => `${max} tokens`,
  costUsd: (max) => `$${max}`,
  depth: (max) => `${max} hop${max === 1 ? "" : "s"} between agents`,
  timeMs: (max) => `${max / 1000} s of work`,
};

type Bound = NonNullable<Limits[LimitName]>;

export function limitReached(name: LimitName, { max, setting }: Bound, how = "was reached"): TeamError {
  return new TeamError("budget_exceeded", `The limit of ${UNITS[name](max)} (${setting}) ${how}.`, {
    hint: `Raise ${setting}, or set it to 0 to lift it.`,
  });
}

/** A call is refused before it is sent, so the limit may be far from spent. */
function noRoom(name: LimitName, bound: Bound, spent: Spending, { promptTokens, price }: BudgetRequest): TeamError {
  if ((name !== "tokens" && name !== "costUsd") || spent[name] >= bound.max) return limitReached(name, bound);
  const prompt =
    name === "tokens" ? promptTokens : (costOf({ inputTokens: promptTokens, outputTokens: 0 }, price) ?? 0);
  const about = (amount: number): string => UNITS[name](name === "tokens" ? amount : Number(amount.toPrecision(2)));
  const figures = `its prompt takes about ${about(prompt)}, with ${about(bound.max - spent[name])} left`;
  return limitReached(name, bound, `leaves no room for the next model call: ${figures}`);
}

/** How many output tokens fit after `used`, and the limit that says so. */
function room(limits: Limits, used: Spending, request: BudgetRequest): { tokens: number; name?: LimitName } {
  if (limits.modelCalls && used.modelCalls >= limits.modelCalls.max) return { tokens: 0, name: "modelCalls" };
  const byTokens = (limits.tokens?.max ?? Infinity) - used.tokens - request.promptTokens;
  const byCost = outputWithin((limits.costUsd?.max ?? Infinity) - used.costUsd, request);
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

/** A later record of the same call replaces the earlier. */
function recordHold(attempt: Attempt, { id, promptTokens, outputTokens, price }: BudgetRequest, call?: string): void {
  const costUsd = costOf({ inputTokens: promptTokens, outputTokens }, price) ?? 0;
  const amount = { modelCalls: 1, tokens: promptTokens + outputTokens, costUsd };
  if (!attempt.view.ledger.settled.has(id))
    attempt.append({ type: "budget_held", id, amount, call, ...(!price && { unpriced: true }) });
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
  if (!fit) {
    const { name = "tokens" } = room(limits, committed(ledger, request.id), request);
    attempt.report({ type: "budget_awaited", id: request.id, call, setting: limits[name]?.setting ?? "" });
  }
  // Checked again after each wait, since another branch may have been woken by the same event.
  while (!fit) fit = (await attempt.until(fitting)) && fitting();
  const bound = fit.name && limits[fit.name];
  if (fit.tokens < 1 && fit.name && bound) throw noRoom(fit.name, bound, ledger.spent, request);
  const outputTokens = Math.min(request.outputTokens, fit.tokens);
  recordHold(attempt, { ...request, outputTokens }, call);
  if (fit.tokens === Infinity) return {};
  return { outputTokens, cappedBy: outputTokens < request.outputTokens ? bound?.setting : undefined };
}

/** The task's caller decides, or where the run began, the person's quota. */
async function reserveAbove(attempt: Attempt, request: BudgetRequest): Promise<BudgetGrant> {
  const { view, account } = attempt;
  if (!view.submission || !callerData(view.submission.message).parent) return account?.reserve(request) ?? {};
  if (!view.requests.has(request.id) && !view.decisions.has(request.id))
    attempt.append({ type: "budget_requested", request });
  const { grant = {}, error } = await attempt.until(() => view.decisions.get(request.id));
  if (error) throw TeamError.from(error);
  return grant;
}

/** Reserves with this task and all its ancestors. `call` is set when a descendant is asking. */
export async function reserve(attempt: Attempt, request: BudgetRequest, call?: string): Promise<BudgetGrant> {
  try {
    const own = await hold(attempt, request, call);
    const held = own.outputTokens ?? request.outputTokens;
    const grant = await reserveAbove(attempt, { ...request, outputTokens: held });
    const { outputTokens, cappedBy = own.cappedBy } = grant;
    // A caller can only lower this task's own limits.
    if (outputTokens === undefined || outputTokens > (own.outputTokens ?? Infinity)) return own;
    if (outputTokens < held) recordHold(attempt, { ...request, outputTokens }, call);
    return { ...grant, cappedBy };
  } catch (error) {
    if (error instanceof TeamError && hasCode(error, ...OVER_LIMIT)) attempt.exhausted ??= error;
    throw error;
  }
}

/** Answers a descendant's request. The answer is durable before it is given. */
export async function decide(attempt: Attempt, request: BudgetRequest, call: string): Promise<BudgetDecision> {
  try {
    const grant = await reserve(attempt, request, call);
    // The call may have ended while this waited for room, and then nobody else gives that back.
    if (!attempt.view.children.has(call)) settle(attempt, request.id, { charged: false });
    await attempt.commit();
    return { id: request.id, grant };
  } catch (error) {
    if (!(error instanceof TeamError) || !hasCode(error, ...OVER_LIMIT)) throw error;
    return { id: request.id, error: errorInfo(error) };
  }
}

/** Ends a reservation. A call that was sent, and whose usage never came back, costs all that it reserved. */
export function settle(attempt: Attempt, id: string, spend: ModelSpend): void {
  const { holds, settled } = attempt.view.ledger;
  const hold = spend.charged && !spend.tokens ? holds.get(id) : undefined;
  const reserved = hold && !hold.unpriced && { costUsd: hold.amount.costUsd };
  if (!settled.has(id)) attempt.report({ type: "model_finished", id, ...spend, ...reserved });
}

/** Settles the model calls of which nobody is left to report: the task's own, and those under calls that have ended. */
export function settleCutOff(attempt: Attempt): void {
  const { ledger, children } = attempt.view;
  for (const [id, { call = "" }] of ledger.holds) {
    const sent = ledger.inFlight.get(id);
    if (!children.has(call)) settle(attempt, id, { charged: !!sent, model: sent?.model });
  }
}
