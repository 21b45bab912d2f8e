import type { Spending } from "./events.ts";
import type { ModelSpend, Usage } from "./extension.ts";

interface Hold {
  amount: Spending;
  /** The call under which a descendant spends it; absent for the task's own. */
  call: string | undefined;
}

export function addSpending(total: Spending, amount: Spending): void {
  total.modelCalls += amount.modelCalls;
  total.tokens += amount.tokens;
  total.costUsd += amount.costUsd;
}

/** What a task and its descendants have spent, and what model calls in flight may still spend. */
export class Ledger {
  /** Counts a call whose usage never came back at all that it had reserved. */
  readonly spent: Spending = { modelCalls: 0, tokens: 0, costUsd: 0 };
  readonly holds: Map<string, Hold> = new Map();
  readonly inFlight: Set<string> = new Set();
  readonly settled: Set<string> = new Set();
  readonly models: Set<string> = new Set();
  readonly #reported: Usage = { modelCalls: 0, inputTokens: 0, outputTokens: 0, costUsd: 0, complete: true };

  get usage(): Usage {
    const { modelCalls, complete } = this.#reported;
    return {
      ...this.#reported,
      modelCalls: modelCalls + this.inFlight.size,
      complete: complete && this.inFlight.size === 0,
    };
  }

  settle(id: string, { charged, model, tokens, costUsd }: ModelSpend): void {
    if (this.settled.has(id)) return;
    const reserved = this.holds.get(id)?.amount;
    this.settled.add(id);
    this.holds.delete(id);
    this.inFlight.delete(id);
    if (!charged) return;
    if (model) this.models.add(model);
    const usage = this.#reported;
    usage.modelCalls += 1;
    if (!tokens) {
      usage.complete = false;
      addSpending(this.spent, reserved ?? { modelCalls: 1, tokens: 0, costUsd: 0 });
      return;
    }
    usage.inputTokens += tokens.inputTokens;
    usage.outputTokens += tokens.outputTokens;
    usage.costUsd = usage.costUsd === null || costUsd === undefined ? null : usage.costUsd + costUsd;
    addSpending(this.spent, { modelCalls: 1, tokens: tokens.inputTokens + tokens.outputTokens, costUsd: costUsd ?? 0 });
  }

  /** Nothing more will be heard of this call, so what it still holds counts as spent. */
  closeCall(call: string, metered: boolean): void {
    if (!metered) this.#reported.complete = false;
    for (const [id, hold] of this.holds) {
      if (hold.call === call) this.settle(id, { charged: !metered || this.inFlight.has(id) });
    }
  }
}
