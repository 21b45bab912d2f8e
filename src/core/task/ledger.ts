import type { TokenCount } from "../model/model.ts";
import type { EventOf, Spending } from "./events.ts";
import type { ModelSpend, TimelineEntry, Usage } from "./extension.ts";

/** `call` is the one under which a descendant spends it, and is absent for the task's own. */
type Hold = Pick<EventOf<"budget_held">, "amount" | "call" | "unpriced">;

/** Who made a model call, and when. */
type Origin = Pick<TimelineEntry, "agent" | "at" | "outside"> & Pick<ModelSpend, "model">;

export interface SettledCall extends Origin {
  id: string;
  charged: boolean;
  /** Absent if its usage never came back. Its cost is then all that it had reserved. */
  tokens: TokenCount | undefined;
  /** Null if the price is unknown. */
  costUsd: number | null;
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
  readonly inFlight: Map<string, Origin> = new Map();
  readonly settled: Set<string> = new Set();
  /** In the order in which they were settled. */
  readonly calls: SettledCall[] = [];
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

  settle(id: string, spend: ModelSpend & Origin): void {
    if (this.settled.has(id)) return;
    const { charged, tokens } = spend;
    const { agent, at, outside, model = spend.model } = this.inFlight.get(id) ?? spend;
    const hold = this.holds.get(id);
    const reservedUsd = hold?.unpriced ? null : (hold?.amount.costUsd ?? spend.costUsd ?? 0);
    const costUsd = tokens ? (spend.costUsd ?? null) : reservedUsd;
    this.settled.add(id);
    this.holds.delete(id);
    this.inFlight.delete(id);
    this.calls.push({ id, agent, at, outside, model, charged, tokens, costUsd });
    if (!charged) return;
    if (model) this.models.add(model);
    const usage = this.#reported;
    usage.modelCalls += 1;
    usage.inputTokens += tokens?.inputTokens ?? 0;
    usage.outputTokens += tokens?.outputTokens ?? 0;
    usage.costUsd = usage.costUsd === null || costUsd === null ? null : usage.costUsd + costUsd;
    if (!tokens) usage.complete = false;
    if (!tokens && costUsd) usage.estimatedUsd = (usage.estimatedUsd ?? 0) + costUsd;
    const total = tokens ? tokens.inputTokens + tokens.outputTokens : (hold?.amount.tokens ?? 0);
    addSpending(this.spent, { modelCalls: 1, tokens: total, costUsd: costUsd ?? 0 });
  }

  /** Nothing more will be heard of this call, so what it still holds counts as spent. */
  closeCall({ call, metered, peer, at }: TimelineEntry & { type: "call_ended" }): void {
    if (!metered) this.#reported.complete = false;
    for (const [id, hold] of this.holds) {
      if (hold.call === call) this.settle(id, { charged: !metered || this.inFlight.has(id), agent: peer, at });
    }
  }
}
