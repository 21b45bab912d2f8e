/** Enters an agent's runs in the team's spending store, and holds each person to their quota. */

import { errorInfo } from "../../core/errors.ts";
import type { Logger } from "../../core/redaction/logger.ts";
import type { BudgetGrant, BudgetRequest } from "../../core/task/extension.ts";
import {
  periodOf,
  priceUnknown,
  type Quota,
  type QuotaState,
  quotaExceeded,
  quotaState,
} from "../../core/task/quota.ts";
import { abortable, backoffMs, ignore, sleep, Turns } from "../../core/waiting.ts";
import { enterPast, isPastEntered } from "../../store/spending/entries.ts";
import type { Entry, Spending } from "../../store/spending/spending.ts";
import type { Store } from "../../store/store.ts";
import type { Clock } from "../clock.ts";
import { costOf, outputWithin } from "./cost.ts";

/** How long another call's reservation is waited for. After that, its process may well be dead. */
const RESERVATION_WAIT_MS = 120_000;

interface AccountsOptions {
  agent: string;
  store: Store;
  open(): Promise<Spending>;
  quotaOf(person: string): Quota | undefined;
  clock: Clock;
  logger: Logger;
}

/** A prompt's size is an estimate until the provider counts it, with its own framing. A quota errs on the safe side. */
function withMargin(promptTokens: number): number {
  return Math.ceil(promptTokens * 1.5) + 16;
}

/** Runs `work` on first use, and again after a failure. */
function untilDone<T>(work: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => {
    result ??= work().catch((error: unknown) => {
      result = undefined;
      throw error;
    });
    return result;
  };
}

export class Accounts {
  readonly quotaOf: AccountsOptions["quotaOf"];
  readonly #caughtUp: () => Promise<void>;
  readonly #options: AccountsOptions;
  readonly #spending: () => Promise<Spending>;
  readonly #closing = new AbortController();
  /** Each person's calls take their turn, so that only the first of them looks at the store while they wait. */
  readonly #turns = new Turns();
  #opening: Promise<Spending> | undefined;
  #isCaughtUp = false;

  constructor(options: AccountsOptions) {
    this.#options = options;
    this.quotaOf = options.quotaOf;
    this.#spending = untilDone(async () => {
      this.#closing.signal.throwIfAborted();
      this.#opening = options.open();
      return this.#opening;
    });
    this.#caughtUp = untilDone(() => enterPast(options.store, options.agent, this.#spending, this.#closing.signal));
  }

  /** Whether what the runs of an earlier release spent is entered, so that they may be pruned. If not, it begins that. */
  async isCaughtUp(): Promise<boolean> {
    this.#isCaughtUp ||= await isPastEntered(this.#options.store);
    if (this.#isCaughtUp) return true;
    this.#caughtUp().catch((error: unknown) => {
      if (!this.#closing.signal.aborted) this.#options.logger("warn", "Past spending is not entered yet.", { error });
    });
    return false;
  }

  /** False if the store could not be written. */
  async enter(entries: readonly Entry[]): Promise<boolean> {
    const { clock, logger } = this.#options;
    // A test's clock may be ahead of the one that stamps events.
    const aheadMs = Math.max(0, clock.now() - Date.now());
    try {
      const spending = await this.#spending();
      await Promise.all(entries.map((entry) => spending.enter({ ...entry, at: entry.at + aheadMs })));
      return true;
    } catch (error) {
      logger("warn", "Spending could not be entered yet.", { error });
      return false;
    }
  }

  /** Null for a person who has no quota. */
  async stateOf(person: string): Promise<QuotaState | null> {
    const [quota, now] = [this.quotaOf(person), this.#options.clock.now()];
    if (!quota) return null;
    await this.#caughtUp();
    const { spentUsd } = await (await this.#spending()).balance(person, periodOf(quota, now).firstDay, now);
    return quotaState(quota, spentUsd, now);
  }

  /** Throws if nothing is left of the person's quota. */
  async admit(person: string, quota: Quota): Promise<void> {
    if ((await this.stateOf(person))?.leftUsd === 0) throw quotaExceeded(person, quota, this.#options.clock.now());
  }

  /** Asking again for the same call gives the same room. */
  reserve(person: string, quota: Quota, request: BudgetRequest, signal: AbortSignal): Promise<BudgetGrant> {
    const grant = this.#turns.take(person, () => this.#reserve(person, quota, request, signal));
    return abortable(grant, signal);
  }

  async #reserve(person: string, quota: Quota, request: BudgetRequest, signal: AbortSignal): Promise<BudgetGrant> {
    const { id, price, model = "unknown" } = request;
    const promptTokens = withMargin(request.promptTokens);
    const { agent, clock } = this.#options;
    if (!price) throw priceUnknown(quota, request.model);
    await this.#caughtUp();
    const spending = await this.#spending();
    const fitting = (usedUsd: number): number =>
      Math.min(request.outputTokens, outputWithin(quota.costUsd - usedUsd, { ...request, promptTokens }));
    for (let looks = 0; ; looks += 1) {
      signal.throwIfAborted();
      const at = clock.now();
      const { firstDay } = periodOf(quota, at);
      const { spentUsd, heldUsd, heldAt, granted } = await spending.balance(person, firstDay, at, id);
      // Only this read tells whether the last round's reservation went in, since another replica may have been first.
      if (granted !== null) {
        const ifCut = granted < request.outputTokens ? errorInfo(quotaExceeded(person, quota, at)) : undefined;
        return { outputTokens: granted, ifCut };
      }
      const outputTokens = fitting(spentUsd + heldUsd);
      // What others have reserved may end up unused.
      if (outputTokens < fitting(spentUsd) && at < heldAt + RESERVATION_WAIT_MS)
        await sleep(backoffMs(looks, 10, 200), signal);
      else if (outputTokens < 1) throw quotaExceeded(person, quota, at);
      else {
        const costUsd = costOf({ inputTokens: promptTokens, outputTokens }, price) ?? 0;
        await spending.reserve({ id, person, at, agent, model, outputTokens, costUsd }, firstDay, quota.costUsd);
      }
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await (await this.#opening?.catch(ignore))?.close();
  }
}
