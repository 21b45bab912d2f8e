/**
 * What an agent remembers of its triggers. A message id makes one run of a repeat for as long as that run is stored,
 * and a receipt does so once `keep` has removed it.
 */

import type { CronTrigger, Trigger, WebhookTrigger } from "../../config/triggers.ts";
import type { Agent } from "../../core/agent/agent.ts";
import { derivedId } from "../../core/ids.ts";
import type { Records } from "../../store/store.ts";

/** For each cron trigger, the time after which it fires, under a key that also holds a digest of its settings. */
const STARTS = "trigger-starts";
/** Under NAME/TIME. With a key for each time, a replica that is behind cannot move the last one back. */
const TICKS = "trigger-ticks";
/** For each webhook, the time and run of its latest delivery. */
const LATEST = "trigger-latest";
const DELIVERIES = "trigger-deliveries";

/** Standard Webhooks has senders try again for about three days. */
const REDELIVERY_MS = 30 * 86_400_000;

function startKeyOf({ name, cron, timezone, person, text, data }: CronTrigger): string {
  return `${name}/${derivedId(cron, timezone, person, text, { data })}`;
}

export class Receipts {
  readonly #records: Records;

  constructor(records: Records) {
    this.#records = records;
  }

  /** Gives each trigger the time after which it fires. For one that is new, edited or put back, that is now. */
  async declare(triggers: readonly CronTrigger[], nowMs: number): Promise<{ trigger: CronTrigger; startMs: number }[]> {
    const known = new Map((await this.#records.list(STARTS)).map(({ key, value }) => [key, Number(value)]));
    const keys = triggers.map(startKeyOf);
    for (const key of keys) if (!known.has(key)) await this.#records.put(STARTS, key, String(nowMs));
    for (const key of known.keys()) if (!keys.includes(key)) await this.#records.delete(STARTS, key);
    return triggers.map((trigger) => ({ trigger, startMs: known.get(startKeyOf(trigger)) ?? nowMs }));
  }

  /** The latest time for which the trigger has a run, or 0. The receipts before it are dropped. */
  async lastTick({ name }: CronTrigger): Promise<number> {
    const ticks = await this.#records.list(TICKS, `${name}/`);
    const last = ticks.pop();
    for (const { key } of ticks) await this.#records.delete(TICKS, key);
    return last ? Date.parse(last.key.slice(name.length + 1)) : 0;
  }

  putTick({ name }: CronTrigger, time: string, run: string): Promise<void> {
    return this.#records.put(TICKS, `${name}/${time}`, run);
  }

  putLatest({ name }: WebhookTrigger, time: string, run: string): Promise<void> {
    return this.#records.put(LATEST, name, JSON.stringify({ time, run }));
  }

  async latest(trigger: Trigger): Promise<{ time: string; run: string } | undefined> {
    const { name } = trigger;
    if ("webhook" in trigger) return JSON.parse((await this.#records.get(LATEST, name)) ?? "null") ?? undefined;
    const tick = (await this.#records.list(TICKS, `${name}/`)).pop();
    return tick && { time: tick.key.slice(name.length + 1), run: tick.value };
  }

  runOfDelivery(messageId: string): Promise<string | undefined> {
    return this.#records.get(DELIVERIES, messageId);
  }

  /** GitHub signs no time, so its signatures never go stale, and their receipts stay. */
  putDelivery({ webhook }: WebhookTrigger, messageId: string, run: string): Promise<void> {
    if (webhook.signature === "github") return this.#records.put(DELIVERIES, messageId, run);
    return this.#records.share(DELIVERIES, messageId, run, Date.now() + REDELIVERY_MS);
  }
}

/**
 * A run writes its own receipt before it does anything. So when a process dies between a run and its receipt,
 * the run cannot end, and be removed, with no trace of it left.
 */
export function withReceipts(agent: Agent, triggers: readonly Trigger[], receipts: Receipts): Agent {
  if (triggers.length === 0) return agent;
  return async (task) => {
    const trigger = task.id === task.origin ? triggers.find(({ name }) => name === task.trigger?.name) : undefined;
    const time = task.trigger?.time;
    if (trigger && "webhook" in trigger) await receipts.putDelivery(trigger, task.messageId, task.id);
    else if (trigger && time) await receipts.putTick(trigger, time, task.id);
    return agent(task);
  };
}
